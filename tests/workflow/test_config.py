import json
import re

import pytest
import yaml
from snakemake.utils import update_config

from spkgdiag.common.errors import InputError
from spkgdiag.workflow.config import SCHEMA, parse_config
from tests.cohorts import ROOT

DEFAULTS = (ROOT / "config/config.yaml").read_text()


def parse(overrides):
    config = yaml.safe_load(DEFAULTS)
    update_config(config, yaml.safe_load(overrides))
    return parse_config(config)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ("seed: [1]", "no key 'seed'. Did you mean 'seeds'?"),
        ("recipes: {paper: {learning_rat: 1}}", "Did you mean 'learning_rate'?"),
        ("datasets: {a: {fiel: x}}", "no key 'datasets.a.fiel'. Did you mean 'file'?"),
        ("sampling: {zzz: 1}", "Choose from: k, hops."),
        ("methods: [papre]", "'methods' can't be 'papre'. Did you mean 'paper'?"),
        ("benchmarks: {names: [MZ-10]}", "Did you mean 'mz10'?"),
        ("extraction: {llm: {modle: x}}", "Did you mean 'model'?"),
        ("recipes: {tuned: {folds: 1}}", "set folds to 2 or more"),
        ("seeds: 3", "Did you mean [3]?"),
        ("seeds: []", "'seeds' is wrong"),
        ("sampling: {k: 0}", "'sampling.k' is wrong: Input should be greater than or equal to 1"),
        ("recipes: {paper: {dropout: 1}}", "'recipes.paper.dropout' is wrong"),
        ("datasets: {Dxy: {file: a, test_file: b}}", "the name 'Dxy' is taken"),
        ("datasets: {../x: {file: a, test_file: b}}", "only letters, digits"),
    ],
)
def test_a_mistake_is_named_with_its_remedy(overrides, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse(overrides)


def test_numbers_may_come_as_text_as_they_do_from_the_command_line():
    config = parse("{seeds: ['2', '1', '2'], recipes: {paper: {learning_rate: 1e-3}}}")
    assert (config.seeds, config.recipes.paper.learning_rate) == ([2, 1], 0.001)


def test_every_key_has_a_comment():
    lines = DEFAULTS.splitlines()
    for above, line in zip(["", *lines], lines, strict=False):
        assert not line or "#" in line or above.lstrip().startswith("#"), line


def test_the_schema_file_is_current():
    stored = json.loads((ROOT / "config/config.schema.json").read_text())
    assert stored == SCHEMA.json_schema(), "see 'After a change' in docs/development.md"


@pytest.mark.parametrize("overlay", ["example", "paper"])
def test_the_overlays_are_valid(overlay):
    assert parse((ROOT / f"config/{overlay}.yaml").read_text()) != parse("{}")
