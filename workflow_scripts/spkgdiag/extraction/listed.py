"""Listed symptoms, from a table's cells or typed, as findings under the model's own names."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

import polars as pl

from spkgdiag.extraction.denials import Said, read_item
from spkgdiag.extraction.lexicon import Lexicon, built_in_lexicon, lexicon_with
from spkgdiag.extraction.rarity import shareable_symptoms
from spkgdiag.extraction.words import normalise
from spkgdiag.records.cell_kinds import ITEM, ITEM_PADDING
from spkgdiag.records.findings import flatten, regroup, vocabulary
from spkgdiag.records.spelling import PLACEHOLDERS

_READINGS = dict.fromkeys(["symptom", "name", "said"], pl.String)
_MOST_PARTS = 12


class ListReader:
    def __init__(self, names: Sequence[str]) -> None:
        self._names = dict.fromkeys(names)

    def name_for(self, wording: str) -> str:
        return wording if wording in self._names else self._lexicon.name_for(wording)

    def read(self, wording: str) -> Said:
        if wording in self._names:
            return [(wording, "present")]
        said = read_item(wording.replace("_", " "), self._is_symptom)
        return [(self.name_for(name), status) for name, status in said]

    def read_all(self, findings: pl.Series, curated: bool) -> pl.Series:
        if curated:
            return findings
        readings = {
            wording: [said for item in self.items(wording) for said in self.read(item)]
            for wording in vocabulary(findings)
        }
        return _respelt(findings, readings)

    def items(self, wording: str) -> Iterator[str]:
        """Those of a list. A comma inside one of the model's own names divides nothing."""
        parts = [wording] if wording in self._names else _parts(wording)
        while parts:
            runs = (", ".join(parts[:size]) for size in range(min(len(parts), _MOST_PARTS), 1, -1))
            item = next((run for run in runs if run.lower() in self._with_commas), parts[0])
            yield self._with_commas.get(item.lower(), item)
            del parts[: max(1, len(_parts(item)))]

    @cached_property
    def _with_commas(self) -> dict[str, str]:
        return {", ".join(_parts(name)).lower(): name for name in self._names if "," in name}

    def _is_symptom(self, wording: str) -> bool:
        return bool(self._lexicon.given_name(wording)) or self._lexicon.knows(wording)

    @cached_property
    def _lexicon(self) -> Lexicon:
        return lexicon_with(list(self._names))


def listed_names(training: pl.DataFrame, lexicon: Sequence[str]) -> list[str]:
    """The symptoms that the training records list, or deny, and that a model may keep."""
    wordings = vocabulary(training["findings"])
    if not wordings or training["curated"].any():
        return wordings
    given, listed = {normalise(name): name for name in lexicon}, set(wordings)

    def knowing(whole: str) -> Callable[[str], bool]:
        """That "no fever" is listed does not make it a symptom. That "fever" is, does."""
        return lambda name: (
            name in given or (name != whole and name in listed) or built_in_lexicon().knows(name)
        )

    def read(items: list[str]) -> Said:
        said = (each for item in items for each in read_item(item, knowing(item)))
        return [(given.get(name, name), status) for name, status in said]

    def shareable(readings: Mapping[str, Said]) -> list[str]:
        respelt = training.with_columns(_respelt(training["findings"], readings))
        return shareable_symptoms(respelt, lexicon)

    whole = {wording: read([wording]) for wording in wordings}
    if not (divided := {w: read(_parts(w)) for w in wordings if len(_parts(w)) > 1}):
        return shareable(whole)
    # Commas divide where the parts are mostly symptoms, and in wordings too rare to be names.
    are_lists = [all(knowing(w)(name) for name, _ in said) for w, said in divided.items()]
    names = {*given} if 2 * sum(are_lists) > len(divided) else {*given, *shareable(whole)}
    return shareable(whole | {w: said for w, said in divided.items() if w not in names})


def _parts(wording: str) -> list[str]:
    parts = (part.strip(ITEM_PADDING) for part in re.findall(ITEM, wording))
    return [part for part in parts if part.lower() not in PLACEHOLDERS]


def _respelt(findings: pl.Series, readings: Mapping[str, Said]) -> pl.Series:
    """A status that was stated beside the wording stands."""
    rows = [
        (wording, *reading)
        for wording, said in readings.items()
        if said != [(wording, "present")]
        for reading in said
    ]
    if not rows:
        return findings
    changes = pl.DataFrame(rows, _READINGS, orient="row")
    stated = flatten(findings).join(changes, "symptom", "left", maintain_order="left_right")
    is_bare = pl.col("status") == "present"
    stated = stated.with_columns(
        symptom=pl.coalesce("name", "symptom"),
        status=pl.when(is_bare).then(pl.coalesce("said", "status")).otherwise("status"),
        quote=pl.coalesce("quote", pl.when(pl.col("name").is_not_null()).then("symptom")),
        cue=pl.coalesce("cue", pl.when(is_bare & (pl.col("said") != "present")).then("symptom")),
    )
    return regroup(stated, len(findings))
