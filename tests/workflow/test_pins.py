import tomllib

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


def test_the_conda_environment_has_the_locked_versions():
    names = [canonicalize_name(Requirement(line).name) for line in PROJECT["dependencies"]]
    environment = yaml.safe_load((ROOT / "envs/cpu.yaml").read_text())
    expected = {f"{name}=={PINS[name]}" for name in names if name != "snakemake"}
    assert set(environment["dependencies"][-1]["pip"]) == expected
