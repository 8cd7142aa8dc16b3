"""A throw-away user with the real clients on the path, and the ways to drive each of them."""

import contextlib
import json
import shlex
import socket
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from model import Model, Plan

NAME = "lightrag-memory"
ROOT = Path(__file__).parents[3]
OPENCODE_PORT = 9734


@dataclass
class Lab:
    binary: Path
    tools: Path
    url: str
    key: str


class User:
    def __init__(self, lab: Lab, home: Path) -> None:
        self.lab, self.home = lab, home
        self.project = home / "project"
        self.program = home / 'мои "программы" it\'s' / NAME
        self.transcript = home / "transcript"
        for folder in (self.project, self.program.parent, home / "tmp"):
            folder.mkdir(parents=True)
        self.program.symlink_to(lab.binary)
        folders = [self.program.parent, lab.tools / "node_modules/.bin", lab.tools / "hermes/bin", "/usr/bin", "/bin"]
        self.environment = {
            "HOME": str(home),
            "PATH": ":".join(map(str, folders)),
            "TMPDIR": str(home / "tmp"),
            "LANG": "C.UTF-8",
            "LIGHTRAG_MCP_MODEL": "off",
            # OpenCode would try for minutes to fetch its list of models and its plugins' types.
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "npm_config_offline": "true",
        }
        self.run("git", "init", "--quiet")

    def run(self, *command: str | Path, given: str = "", **variables: str) -> str:
        done = subprocess.run(
            command,
            input=given,
            cwd=self.project,
            env=self.environment | variables,
            capture_output=True,
            encoding="utf-8",
            timeout=180,
        )
        assert done.returncode == 0, f"{command} exited with {done.returncode}:\n{done.stdout}\n{done.stderr}"
        return done.stdout

    @contextlib.contextmanager
    def serving(self, port: int, *command: str | Path, **variables: str) -> Iterator[None]:
        environment = self.environment | variables
        with subprocess.Popen(command, cwd=self.project, env=environment, stdout=subprocess.DEVNULL) as server:
            try:
                while server.poll() is None:
                    with contextlib.suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                        break
                    time.sleep(0.05)
                yield
            finally:
                server.terminate()

    def list_servers(self, client: str) -> str:
        """Some print the list on stderr."""
        return self.run("sh", "-c", f"{client} mcp list 2>&1")

    def write(self, file: str, text: str) -> None:
        (self.home / file).parent.mkdir(parents=True, exist_ok=True)
        (self.home / file).write_text(text, encoding="utf-8")

    def trust_project(self) -> None:
        """What each client stores when its user answers the question about a new folder."""
        answer = {"hasTrustDialogAccepted": True, "enabledMcpjsonServers": [NAME]}
        self.write(".claude.json", json.dumps({"projects": {str(self.project): answer}}))
        self.write(".codex/config.toml", f'[projects."{self.project}"]\ntrust_level = "trusted"\n')
        self.write(".copilot/config.json", json.dumps({"trustedFolders": [str(self.project)]}))
        self.write(".gemini/trustedFolders.json", json.dumps({str(self.project): "TRUST_FOLDER"}))
        self.write(".gemini/settings.json", json.dumps({"security": {"auth": {"selectedType": "gemini-api-key"}}}))

    def record_replies(self) -> None:
        """Puts a script in the program's place that keeps a copy of all that it prints."""
        self.program.unlink()
        binary, transcript = shlex.quote(str(self.lab.binary)), shlex.quote(str(self.transcript))
        self.program.write_text(f'#!/bin/sh\n{binary} "$@" | tee -a {transcript}\n')
        self.program.chmod(0o755)

    def last_reply(self) -> str:
        lines = self.transcript.read_text(encoding="utf-8").split("\n")
        results = [json.loads(line).get("result", {}) for line in lines if line.startswith('{"jsonrpc"')]
        return str([result for result in results if "content" in result][-1]["content"][0]["text"])

    def converse(self, client: str, prompt: str, plan: Plan, model_name: str = "", *options: str) -> Model:
        """One unattended conversation."""
        model = Model(plan)
        match client:
            case "claude":
                self.run(
                    *("claude", "--print", prompt, *options, "--allowedTools", f"mcp__{NAME},Read,Write"),
                    ANTHROPIC_BASE_URL=model.url,
                    ANTHROPIC_API_KEY="none",
                )
            case "codex":
                provider = f'model_providers.lab={{name="lab",base_url="{model.url}/v1",wire_api="responses"}}'
                # The flag stands in for approving our hook in /hooks, which needs a terminal.
                options += ("--sandbox", "workspace-write")
                options += ("-c", "model_provider=lab", "-c", provider, "--dangerously-bypass-hook-trust")
                self.run("codex", "exec", *options, *(["--model", model_name] if model_name else []), prompt)
            case "copilot":
                self.run(
                    *("copilot", "--prompt", prompt, *options, "--allow-tool", NAME, "--allow-tool", "write"),
                    COPILOT_OFFLINE="true",
                    COPILOT_PROVIDER_BASE_URL=f"{model.url}/v1",
                    COPILOT_MODEL=model_name or "gpt-4.1",
                )
            case "hermes":
                config = self.home / ".hermes/config.yaml"
                rest = config.read_text(encoding="utf-8").partition("\nmodel: ")[0]
                lab = {"provider": "custom", "base_url": f"{model.url}/v1", "default": "lab"}
                config.write_text(f"{rest}\nmodel: {json.dumps(lab)}\n", encoding="utf-8")
                self.run("hermes", "chat", "--accept-hooks", *options, "--query", prompt, OPENAI_API_KEY="none")
            case "gemini":
                options += ("--allowed-tools", f"mcp_{NAME}_memory_search,mcp_{NAME}_memory_save")
                self.run(
                    *("gemini", "--model", "gemini-2.5-flash", "--approval-mode", "auto_edit", *options, "-p", prompt),
                    GOOGLE_GEMINI_BASE_URL=model.url,
                    GEMINI_API_KEY="none",
                )
            case "opencode":
                provider_entry = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{model.url}/v1"}}
                # By itself, `run` exits when a turn ends, before a plugin can ask for another.
                with self.serving(
                    OPENCODE_PORT,
                    *("opencode", "serve", "--port", str(OPENCODE_PORT)),
                    OPENCODE_CONFIG_CONTENT=json.dumps({"provider": {"lab": provider_entry | {"models": {"lab": {}}}}}),
                ):
                    address = f"http://127.0.0.1:{OPENCODE_PORT}"
                    self.run("opencode", "run", "--attach", address, "--model", "lab/lab", *options, prompt)
                    time.sleep(5)
        model.shutdown()
        return model
