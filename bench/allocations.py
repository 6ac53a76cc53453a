#!/usr/bin/env python3
"""What the log of allocations costs programs that allocate all the time: docs/verified.md."""
import os
import subprocess
import tempfile
from pathlib import Path

REPO = Path(__file__).resolve().parent.parent
LIBRARY = Path(os.environ.get("CYCLEBOOK_BUILD", REPO / "build")) / "lib/cyclebook/libpa-wait.so"
RUNS = 3


def seconds(program: Path, work: str, is_logged: bool) -> float:
    settings = {"LD_PRELOAD": str(LIBRARY),
                **({} if is_logged else {"PA_COLLECT_NO_ARRAYS": "1"})}
    return float(subprocess.check_output([program, work], env=settings))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "allocations"
        subprocess.run(["cc", "-O2", REPO / "bench/allocations.c", "-o", program], check=True)
        for work in ("pairs", "trees", "strings", "buffers"):
            runs = [(seconds(program, work, False), seconds(program, work, True))
                    for _ in range(RUNS)]
            plain, logged = (min(times) for times in zip(*runs))
            print(f"{work:8} {1e3 * plain:.3f} ms, logged {100 * (logged / plain - 1):+.1f}%")


if __name__ == "__main__":
    main()
