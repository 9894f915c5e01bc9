"""`spkgdiag train FILE` with default settings and empty caches, beside another version's.

python benchmarks/whole_run.py FILE OTHER/.venv/bin/spkgdiag [--runs 3]
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def seconds(command: Path, file: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        subprocess.run([command, "train", file], cwd=folder, capture_output=True, check=True)
        return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("other", type=Path, help="the other version's command")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    commands = options.other.absolute(), Path(sys.executable).with_name("spkgdiag")
    runs = [[seconds(c, options.file.resolve()) for c in commands] for _ in range(options.runs)]
    other, ours = map(statistics.median, zip(*runs, strict=True))
    print(f"The other takes {other:.1f} s, and ours {ours:.1f} s: a ratio of {other / ours:.2f}.")


if __name__ == "__main__":
    main()
