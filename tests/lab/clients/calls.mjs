// Makes the calls that checks.py lists through the official TypeScript client, and prints the replies.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [command, calls] = process.argv.slice(2);
const client = new Client({ name: "typescript", version: "1" });
await client.connect(new StdioClientTransport({ command }));
const replies = [];
for (const [name, given] of JSON.parse(calls)) {
  const id = replies.join("").match(/(?<=Saved, id: )\w{10}/)?.[0] ?? "ID";
  const result = await client.callTool({ name, arguments: JSON.parse(JSON.stringify(given).replace("ID", id)) });
  if (result.isError) throw new Error(JSON.stringify(result));
  replies.push(result.content[0].text);
}
const { tools } = await client.listTools();
await client.close();
console.log(JSON.stringify([tools.map((tool) => tool.name), replies]));
