"""The browser, a user for each test, and a real LightRAG for those that ask for one."""

import os
import socket
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest
from owner import Owner
from playwright.sync_api import Browser, ConsoleMessage, Request, sync_playwright

LAB = Path(__file__).resolve().parents[1] / "server/lab"


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=os.environ["CHROMIUM"])


@pytest.fixture
def owner(browser: Browser, tmp_path: Path) -> Iterator[Owner]:
    """Any test fails if the page asks another host, opens a dialog, throws, or breaks its own policy."""
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    owner = Owner(tmp_path, context.new_page())
    faults: list[str] = []

    def check_request(request: Request) -> None:
        if not request.url.startswith("http://127.0.0.1:"):
            faults.append(request.url)

    def check_message(message: ConsoleMessage) -> None:
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    owner.page.on("request", check_request)
    owner.page.on("console", check_message)
    owner.page.on("pageerror", lambda error: faults.append(error.message))
    owner.page.on("dialog", lambda dialog: faults.append(dialog.message))
    yield owner
    context.close()
    owner.close()
    assert not faults


@pytest.fixture(scope="session")
def lightrag() -> Iterator[str]:
    port = os.environ.get("LAB_PORT") or free_port()
    try:
        subprocess.run([LAB, "up", port], check=True)
        yield f"http://127.0.0.1:{port}"
    finally:
        subprocess.run([LAB, "wipe", port], check=True)


def free_port() -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return str(listener.getsockname()[1])
