import tomllib

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.cohorts import ROOT

LINES = (ROOT / "requirements.lock").read_text().splitlines()
PINS = dict(line.split("==") for line in LINES if not line.startswith("#"))
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def test_the_lock_meets_every_requirement():
    for needed in map(
        Requirement, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"]
    ):
        assert PINS[canonicalize_name(needed.name)] in needed.specifier


@pytest.mark.parametrize("kind", ["cpu", "gpu"])
def test_a_conda_environment_has_the_locked_versions(kind):
    names = [canonicalize_name(Requirement(line).name) for line in PROJECT["dependencies"]]
    *from_conda, from_pip = yaml.safe_load((ROOT / f"envs/{kind}.yaml").read_text())["dependencies"]
    torch = [f"torch=={line.split('=')[1]}" for line in from_conda if line.startswith("pytorch=")]
    expected = [f"{name}=={PINS[name]}" for name in names if name != "snakemake"]
    assert sorted(from_pip["pip"] + torch) == sorted(expected)
