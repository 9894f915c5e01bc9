import os
import subprocess
import sys

import torch

from tests.cohorts import ROOT

WITHOUT_THE_REST = """
import runpy, sys
for name in "snakemake polars pydantic numba sklearn safetensors sentence_transformers".split():
    sys.modules[name] = None
runpy.run_path("gpu_check.py", run_name="__main__")
"""


def test_the_gpu_check_runs_on_a_bare_machine():
    device = "cuda" if torch.cuda.is_available() else "cpu"
    options = ["--records", "200", "--epochs", "1", "--device", device]
    result = subprocess.run(
        [sys.executable, "-c", WITHOUT_THE_REST, *options],
        cwd=ROOT / "benchmarks",
        env=os.environ | {"PYTHONPATH": str(ROOT / "workflow_scripts")},
        capture_output=True,
        text=True,
        check=False,
    )
    assert "Passed on" in result.stdout, result.stderr
