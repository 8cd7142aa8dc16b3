"""The results as Markdown and as JSON, with the machine that they came from."""

import json
import os
import platform
import re
import subprocess
from dataclasses import asdict, dataclass, field
from pathlib import Path

import psutil

from .figures import Figure


@dataclass
class Machine:
    version: str
    processor: str
    cores: int | None
    memory_gib: int
    system: str
    load_before: float


@dataclass
class Outcome:
    case: str
    figures: list[Figure] = field(default_factory=list)
    seconds: float = 0
    load: float = 0
    error: str | None = None


@dataclass
class Results:
    machine: Machine
    quick: bool
    cases: list[Outcome]


def describe_machine(binary: Path) -> Machine:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return Machine(
        version=subprocess.check_output([binary, "--version"], text=True).strip(),
        processor=model[1] if model else platform.processor() or platform.machine(),
        cores=os.cpu_count(),
        memory_gib=round(psutil.virtual_memory().total / 2**30),
        system=f"{platform.system()} {platform.machine()}",
        load_before=round(os.getloadavg()[0], 1),
    )


def as_json(results: Results) -> str:
    data = asdict(results)
    for outcome, entry in zip(results.cases, data["cases"], strict=True):
        entry["figures"] = [asdict(figure) | {"met": figure.met} for figure in outcome.figures]
    return json.dumps(data, indent=1, ensure_ascii=False) + "\n"


def as_markdown(results: Results) -> str:
    lines = ["| Case | Figure | Measured | Target | |", "|---|---|---|---|---|"]
    verdicts = {True: "met", False: "**MISSED**", None: ""}
    for outcome in results.cases:
        rows = [[figure.name, figure.shown, figure.target, verdicts[figure.met]] for figure in outcome.figures]
        if outcome.error:
            rows.append(["Not measured", outcome.error.replace("|", "\\|"), "", "**FAILED**"])
        lines += [f"| {'' if at else outcome.case} | {' | '.join(row)} |" for at, row in enumerate(rows)]
    met = [figure.met for outcome in results.cases for figure in outcome.figures if figure.met is not None]
    machine = results.machine
    durations = ", ".join(f"{outcome.case} {outcome.seconds:.0f} s ({outcome.load})" for outcome in results.cases)
    lines += [
        "",
        f"Targets met: {sum(met)} of {len(met)}." + (" **A quick run, with small counts.**" if results.quick else ""),
        f"{machine.version} on {machine.processor}, {machine.cores} cores, {machine.memory_gib} GiB, {machine.system}.",
        f"Load before: {machine.load_before}. Duration of each case, and the load after it: {durations}.",
    ]
    return "\n".join(lines) + "\n"
