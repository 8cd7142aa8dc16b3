"""Claims that a script prints as it goes. The first that fails ends it."""

import time
from collections.abc import Callable


def check(claim: str, holds: object) -> None:
    if not holds:
        raise SystemExit(f"FAILED: {claim}")
    print(f"ok: {claim}", flush=True)


def wait(claim: str, holds: Callable[[], object]) -> None:
    for _ in range(120):
        try:
            if holds():
                return check(claim, True)
        except OSError:
            pass
        time.sleep(0.5)
    check(claim, False)
