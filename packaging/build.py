#!/usr/bin/env python3
"""Makes this machine's wheel and archive, and their checksums. It publishes nothing.

pip install -r packaging/requirements.txt
python packaging/build.py                  builds the binary first; on Linux, for glibc 2.17
python packaging/build.py --binary FILE    packs one that is built already
"""

import argparse
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
PACKAGE = tomllib.loads((PROJECT / "Cargo.toml").read_text(encoding="utf-8"))["package"]
NAME, VERSION = PACKAGE["name"], PACKAGE["version"]
PROGRAM = NAME + (".exe" if os.name == "nt" else "")
OLDEST_GLIBC, OLDEST_MACOS = "2.17", "11.0"
# Where each shell looks, under a prefix such as ~/.local.
COMPLETIONS = {
    "bash": f"share/bash-completion/completions/{NAME}",
    "zsh": f"share/zsh/site-functions/_{NAME}",
    "fish": f"share/fish/vendor_completions.d/{NAME}.fish",
    "powershell": f"share/powershell/{NAME}.ps1",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--binary", type=Path, help="pack this, and build nothing")
    parser.add_argument("--out", type=Path, default=PROJECT / "target/packages", help="(target/packages)")
    options = parser.parse_args()
    if options.binary and not options.binary.is_file():
        parser.error(f"there is no file {options.binary}")
    target = output("rustc", "--print", "host-tuple").strip()
    binary = options.binary.resolve() if options.binary else build(target)
    if (found := output(binary, "--version").strip()) != f"{NAME} {VERSION}":
        parser.error(f"the binary is {found}, not {NAME} {VERSION}")
    options.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch) / f"{NAME}-{VERSION}-{target}"
        lay_out(binary, prefix)
        made = [archive(prefix, options.out), wheel(prefix, platform_tag(target, binary), options.out)]
    for file in made:
        write(file.with_name(f"{file.name}.sha256"), f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n")
        print(file)


def build(target: str) -> Path:
    command, flags = "build", []
    if "linux-gnu" in target:
        command, target = "zigbuild", f"{target}.{OLDEST_GLIBC}"
    elif "msvc" in target:
        # Or it would need Visual C++'s runtime.
        flags = ["--config", 'build.rustflags=["-Ctarget-feature=+crt-static"]']
    os.environ["MACOSX_DEPLOYMENT_TARGET"] = OLDEST_MACOS
    flags += ["--locked", "--profile=dist", f"--target={target}", "--message-format=json-render-diagnostics"]
    messages = map(json.loads, output("cargo", command, *flags).splitlines())
    return Path(next(message["executable"] for message in messages if message.get("executable")))


def platform_tag(target: str, binary: Path) -> str:
    machine = target.split("-")[0]
    if "windows" in target:
        return {"x86_64": "win_amd64", "aarch64": "win_arm64"}[machine]
    if "darwin" in target:
        return f"macosx_{OLDEST_MACOS.replace('.', '_')}_{machine.replace('aarch64', 'arm64')}"
    # The binary names the versions of glibc that it needs.
    minor = max(17, *map(int, re.findall(rb"\0GLIBC_2\.(\d+)", binary.read_bytes())))
    return f"manylinux_2_{minor}_{machine}"


def lay_out(binary: Path, prefix: Path) -> None:
    (prefix / "bin").mkdir(parents=True)
    shutil.copy(binary, prefix / "bin" / PROGRAM)
    for shell, place in COMPLETIONS.items():
        write(prefix / place, output(binary, "completions", shell, "--lang=en"))
    for language, folder in [("en", "man1"), ("ru", "ru/man1")]:
        write(prefix / f"share/man/{folder}/{NAME}.1", man_page(binary, language))
    documents = prefix / "share/doc" / NAME
    shutil.copytree(PROJECT / "docs", documents / "docs")
    for name in ["LICENSE", "README.md", "README.ru.md"]:
        shutil.copy(PROJECT / name, documents)


def man_page(binary: Path, language: str) -> str:
    """The program's own help and each command's, so that the two cannot differ."""

    def verbatim(text: str) -> str:
        lines = text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq").splitlines()
        return ".nf\n" + "".join(f"\\&{line}\n" for line in lines) + ".fi\n"

    about, _, usage = output(binary, "--help", f"--lang={language}").partition("\n\n")
    page = f'.TH {NAME.upper()} 1 "" "{NAME} {VERSION}"\n.SH NAME\n{NAME} \\- {" ".join(about.split())}\n'
    page += f".SH SYNOPSIS\n{verbatim(usage)}"
    # The commands are the help's first list.
    for command in re.findall(r"^  ([a-z-]+) ", usage.split("\n\n")[1], re.MULTILINE):
        page += f".SH {command.upper()}\n{verbatim(output(binary, 'help', command, f'--lang={language}'))}"
    return page


def archive(prefix: Path, out: Path) -> Path:
    kind = "zip" if os.name == "nt" else "gztar"
    return Path(shutil.make_archive(str(out / prefix.name), kind, prefix.parent, prefix.name))


def wheel(prefix: Path, platform: str, out: Path) -> Path:
    """It holds no Python: an installer puts the binary on the path as it is."""
    stem, tag, root = f"{NAME.replace('-', '_')}-{VERSION}", f"py3-none-{platform}", prefix.with_name("wheel")
    shutil.copytree(prefix / "bin", root / f"{stem}.data/scripts")
    shutil.copytree(prefix / "share", root / f"{stem}.data/data/share", ignore=shutil.ignore_patterns("doc"))
    info = root / f"{stem}.dist-info"
    write(info / "licenses/LICENSE", (PROJECT / "LICENSE").read_text(encoding="utf-8"))
    write(info / "WHEEL", f"Wheel-Version: 1.0\nGenerator: {NAME}\nRoot-Is-Purelib: false\nTag: {tag}\n")
    fields = {
        "Metadata-Version": "2.4",
        "Name": NAME,
        "Version": VERSION,
        "Summary": PACKAGE["description"],
        "License-Expression": PACKAGE["license"],
        "License-File": "LICENSE",
        "Description-Content-Type": "text/markdown",
    }
    readme = (PROJECT / "README.md").read_text(encoding="utf-8")
    write(info / "METADATA", "".join(f"{name}: {value}\n" for name, value in fields.items()) + f"\n{readme}")
    output(sys.executable, "-m", "wheel", "pack", root, "--dest-dir", out.resolve())
    return out / f"{stem}-{tag}.whl"


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, cwd=PROJECT, encoding="utf-8")


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
