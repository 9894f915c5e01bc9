"""`spkgdiag train` on a CSV of `hospital.py`, with default settings: each stage's time and memory.

python benchmarks/scale.py FOLDER [--records 230000] [--repeats few|many]
"""

import argparse
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import psutil
from tabulate import tabulate

from hospital import DISTINCT, RECORDS, Hospital


def memory_of_all(process: psutil.Process) -> int:
    """Of the process and its descendants, with shared libraries counted in each."""
    try:
        return sum(each.memory_info().rss for each in [process, *process.children(recursive=True)])
    except psutil.NoSuchProcess:
        return 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new one, so that every cache is cold")
    parser.add_argument("--records", type=int, default=RECORDS)
    parser.add_argument("--repeats", choices=DISTINCT, default="few")
    options = parser.parse_args()
    options.folder.mkdir(parents=True)
    os.chdir(options.folder)
    Hospital.draw(options.records, DISTINCT[options.repeats]).write(Path("hospital.csv"))
    command = [Path(sys.executable).with_name("spkgdiag"), "train", "hospital.csv"]
    started, peak = time.perf_counter(), 0
    with subprocess.Popen(list(map(str, command))) as workflow:
        while workflow.poll() is None:
            peak = max(peak, memory_of_all(psutil.Process(workflow.pid)))
            time.sleep(0.2)
    if workflow.returncode:
        sys.exit("The workflow failed.")
    rows = [
        [log.stem, *re.findall(r"done in (\S+) s and (\S+) GB", log.read_text())[0]]
        for log in sorted(Path("results/logs/hospital").iterdir(), key=os.path.getmtime)
    ]
    rows.append(["In all", f"{time.perf_counter() - started:.0f}", f"{peak / 1e9:.2f}"])
    print(tabulate(rows, ["Stage", "Seconds", "GB"], "pipe"))


if __name__ == "__main__":
    main()
