"""A throw-away user with the real clients on the path, and the ways to drive each of them."""

import json
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from model import Model

NAME = "lightrag-memory"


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

    def write(self, file: str, text: str) -> None:
        (self.home / file).parent.mkdir(parents=True, exist_ok=True)
        (self.home / file).write_text(text, encoding="utf-8")

    def trust_project(self) -> None:
        """What each client stores when its user answers the question about a new folder."""
        answer = {"hasTrustDialogAccepted": True, "enabledMcpjsonServers": [NAME]}
        self.write(".claude.json", json.dumps({"projects": {str(self.project): answer}}))
        self.write(".codex/config.toml", f'[projects."{self.project}"]\ntrust_level = "trusted"\n')
        self.write(".copilot/config.json", json.dumps({"trustedFolders": [str(self.project)]}))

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

    def converse(self, client: str, model_name: str, prompt: str, search: dict[str, Any]) -> Model:
        """One unattended conversation in which the model calls memory_search."""
        model = Model(search)
        match client:
            case "claude":
                self.run(
                    *("claude", "--print", prompt, "--allowedTools", f"mcp__{NAME}"),
                    ANTHROPIC_BASE_URL=model.url,
                    ANTHROPIC_API_KEY="none",
                )
            case "codex":
                provider = f'model_providers.lab={{name="lab",base_url="{model.url}/v1",wire_api="responses"}}'
                # The flag stands in for approving our hook in /hooks, which needs a terminal.
                options = ["-c", "model_provider=lab", "-c", provider, "--dangerously-bypass-hook-trust"]
                self.run("codex", "exec", *options, *(["--model", model_name] if model_name else []), prompt)
            case "copilot":
                self.run(
                    *("copilot", "--prompt", prompt, "--allow-tool", NAME),
                    COPILOT_OFFLINE="true",
                    COPILOT_PROVIDER_BASE_URL=f"{model.url}/v1",
                    COPILOT_MODEL=model_name,
                )
        model.shutdown()
        return model
