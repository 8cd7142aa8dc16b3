"""A throw-away user, with the command line and the page."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

from playwright.sync_api import Page


class Owner:
    def __init__(self, home: Path, page: Page) -> None:
        self.home, self.page, self.url = home, page, ""
        self.settings = {"LIGHTRAG_URL": "off", "LIGHTRAG_MCP_MODEL": "off"}
        self.servers: list[subprocess.Popen[str]] = []

    def spawn(self, *arguments: str) -> subprocess.Popen[str]:
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.home), **self.settings}
        command = [os.environ["BINARY"], *arguments, "--json"]
        return subprocess.Popen(command, cwd=self.home, env=environment, text=True, stdout=subprocess.PIPE)

    def run(self, *arguments: str) -> Any:
        process = self.spawn(*arguments)
        output, _ = process.communicate(timeout=180)
        assert process.returncode == 0, output
        return json.loads(output)

    def save(self, text: str, *flags: str) -> str:
        return self.run("save", text, *flags)["id"]

    def notes(self, state: str = "current") -> list[str]:
        """The openings of the notes that an agent would be given."""
        return sorted(note["opening"] for note in self.run("list", "--state", state)["notes"])

    def serve(self, *command: str) -> None:
        server = self.spawn(*command, "--no-open")
        self.servers.append(server)
        assert server.stdout
        self.url = json.loads(server.stdout.readline())["url"]

    def open(self, address: str = "") -> Page:
        if not self.url:
            self.serve("ui")
        self.page.goto(self.url + address)
        return self.page

    def press(self, name: str) -> None:
        """The last button or link with this text, so one in the view rather than in the sidebar."""
        named = self.page.get_by_role("button", name=name, exact=True)
        named.or_(self.page.get_by_role("link", name=name, exact=True)).locator("visible=true").last.click()
        self.page.wait_for_load_state()

    def close(self) -> None:
        for server in self.servers:
            server.terminate()
            server.communicate(timeout=30)
