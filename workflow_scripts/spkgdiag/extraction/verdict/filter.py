"""What an extractor or a model may read of a consultation."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby, zip_longest

from spkgdiag.extraction.headings import VERDICT_SECTIONS
from spkgdiag.extraction.lexicon import is_symptom
from spkgdiag.extraction.lines import flowing, with_signs
from spkgdiag.extraction.offline.claims import Setting
from spkgdiag.extraction.offline.extractor import OfflineExtractor
from spkgdiag.extraction.offline.passages import Passage
from spkgdiag.extraction.search import Hit, fold
from spkgdiag.extraction.verdict.locate import mark_verdict
from spkgdiag.extraction.verdict.names import DiseaseNames
from spkgdiag.extraction.verdict.phrases import built_in_search, wordings
from spkgdiag.extraction.verdict.reports import reported_lines
from spkgdiag.extraction.verdict.statements import CUES, Force
from spkgdiag.extraction.verdict.stretches import Stretch, weigh
from spkgdiag.extraction.wordlist import cue_kinds
from spkgdiag.extraction.words import words_of


class VerdictFilter:
    """Knows every class and no record's label, so training and prediction clean alike."""

    def __init__(
        self,
        disease_names: Sequence[str],
        symptom_names: Sequence[str] = (),
        extractor: Callable[[], OfflineExtractor] = OfflineExtractor,
    ) -> None:
        """`extractor` gives the one that finds the patient's reports, once one is needed."""
        listed = {fold(name).strip() for name in symptom_names}
        self._names = DiseaseNames(
            disease_names,
            lambda name: (
                name in listed or (is_symptom(name) and name not in wordings("diagnostic"))
            ),
        )
        self._cues = built_in_search(*CUES, "harmless")
        self._extractor = cache(extractor)

    def without_names(self, text: str) -> str:
        """Less the disease names that aren't also symptoms."""
        return self._names.remove(text, self._names.find(text))

    def cut(self, text: str) -> str:
        """The text before the verdict, names and all, and then only the symptoms reported."""
        flowed, hits, stretches = self._marked(text)
        if not any(stretch.withheld for stretch in stretches):
            return text
        dialogue, pieces = any(stretch.voice != "note" for stretch in stretches), []
        for withheld, group in groupby(stretches, lambda stretch: stretch.withheld):
            run = list(group)
            if withheld:
                passages = list(_passages(text, flowed, run, hits))
                lines = "\n".join(reported_lines(passages, self._extractor(), dialogue))
                # The empty line ends whatever section a note was in.
                pieces.append(lines if dialogue or not lines else f"\n{lines}")
            else:
                pieces.append(text[run[0].opening : run[-1].end].strip())
        return "\n".join(filter(None, pieces)).strip()

    def withheld(self, text: str) -> list[range]:
        """What `cut` and `without_names` take out. The spans may overlap."""
        stretches = self._marked(text)[2]
        cut = [range(stretch.opening, stretch.end) for stretch in stretches if stretch.withheld]
        if cut:  # A heading with nothing under it goes too.
            cut.append(range(stretches[-1].end, len(text)))
        return cut + self._names.spans(text, self._names.find(text))

    def _marked(self, text: str) -> tuple[str, list[Hit], list[Stretch]]:
        flowed = flowing(text)
        hits = sorted([*self._cues.find_unmasked(flowed), *self._names.find(flowed)])
        may_have_verdict = hits or any(mark in text for mark in ":：]】\n")
        return flowed, hits, mark_verdict(flowed, hits) if may_have_verdict else []

    def names_in(self, text: str) -> list[str]:
        """The given disease names that the text uses, those that are also symptoms included."""
        return self._names.named(text)

    def is_symptom(self, disease_name: str) -> bool:
        """Whether this name is also a symptom's, and so stays in the text."""
        return self._names.is_symptom(disease_name)


def _passages(
    text: str, flowed: str, withheld: Sequence[Stretch], hits: Sequence[Hit]
) -> Iterator[Passage]:
    """From its verdict on, whatever the clinician says of a symptom is advice."""

    def passage(start: int, end: int, doctor: bool, setting: Setting) -> Passage:
        return Passage(text[start:end], with_signs(flowed[start:end]), doctor, setting)

    clinician, has_concluded = "doctor", False
    for stretch, reply in zip_longest(withheld, withheld[1:]):
        if stretch.verdict is None and not (has_concluded and stretch.voice != "note"):
            weigh(flowed, stretch, hits)
        if stretch.voice == "patient" and stretch.force == Force.FINAL:
            clinician = "patient"  # The transcript has the speakers the wrong way round.
        doctor, start = stretch.voice == clinician, stretch.start
        if stretch.force == Force.RECAP and reply and _agrees(text[reply.start : reply.end]):
            yield passage(start, stretch.end, doctor, "today")
        elif stretch.section in VERDICT_SECTIONS or (doctor and has_concluded):
            yield passage(start, stretch.end, doctor, "advice")
        elif stretch.verdict is not None:
            yield passage(start, stretch.verdict, doctor, "closing")
            yield passage(stretch.verdict, stretch.end, doctor, "advice")
            has_concluded = True
        else:
            is_past = stretch.section == "background"
            yield passage(start, stretch.end, doctor, "background" if is_past else "closing")


def _agrees(reply: str) -> bool:
    return any(cue_kinds().get((word,)) == "yes" for word in words_of(reply[:30])[:2])
