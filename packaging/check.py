#!/usr/bin/env python3
"""Tries the packages in a folder (target/packages) as a new user would: on an empty home, with no Rust on the path.

It downloads the English model.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from uv import find_uv_bin

NOTE, QUESTION = "The staging database is wiped every Sunday night.", "when does our test data get erased?"
# What Windows, a proxy or a mirror needs.
PASSED_ON = ("SYSTEMROOT", "HTTPS_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR", "HF_ENDPOINT")


def main() -> None:
    folder = Path(sys.argv[1] if sys.argv[1:] else Path(__file__).parents[1] / "target/packages").resolve()
    [wheel], [archive] = folder.glob("*.whl"), [*folder.glob("*.tar.gz"), *folder.glob("*.zip")]
    for file in (wheel, archive):
        stated = file.with_name(f"{file.name}.sha256").read_text().split()
        require(stated == [hashlib.sha256(file.read_bytes()).hexdigest(), file.name], f"{file.name}: wrong checksum")
    with tempfile.TemporaryDirectory() as scratch:
        home, started = Path(scratch), time.monotonic()
        run(home, find_uv_bin(), "tool", "install", "--quiet", "--offline", "--python", sys.executable, wheel)
        [installed] = (home / "bin").iterdir()
        run(home, installed, "model", "pull", "english")
        run(home, installed, "save", NOTE)
        require(NOTE in run(home, installed, "search", QUESTION), "the note was not found in other words")
        print(f"{wheel.name}: from nothing to a note found in other words in {time.monotonic() - started:.0f} s")

        shutil.unpack_archive(archive, home / "unpacked")
        [unpacked] = home.glob("unpacked/*/bin/*")
        run(home, unpacked, "demo")
        [page] = home.glob("unpacked/*/share/man/man1/*.1")
        require(".SH SEARCH" in page.read_text(encoding="utf-8"), "the man page lacks the commands")
        print(f"{archive.name}: the demo ran")


def run(home: Path, *command: str | Path) -> str:
    environment = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
    environment |= dict.fromkeys(["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP"], str(home))
    environment |= dict.fromkeys(["PATH", "UV_TOOL_BIN_DIR"], str(home / "bin")) | {"LIGHTRAG_URL": "off"}
    return subprocess.check_output(command, cwd=home, env=environment, encoding="utf-8")


def require(condition: bool, problem: str) -> None:
    if not condition:
        sys.exit(problem)


if __name__ == "__main__":
    main()
