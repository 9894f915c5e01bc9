"""Whether a sentence gives a diagnosis or a prescription."""

import re
from collections.abc import Callable, Iterator, Sequence

from spkgdiag.extraction.verdict.phrases import built_in_search
from spkgdiag.extraction.verdict.search import Hit

CUES = ("verdict", "spoken", "guess", "drug", "dose", "disease")
"""With the classes' names, the kinds of phrase that make a sentence worth reading."""

_CONTEXT = ("asks", "asked", "recap", "personal", "hedge", "lead", "order", "harmless")
_ILLNESSES = ("name", "disease")
_REMEDIES = ("drug", "dose")
_LEADS = ("hedge", "lead", "guess")
_SENTENCE_END = re.compile(r"[.!](?=\s|$)|[。！？?\n]")
_CLAUSE_END = re.compile(r"[,;，；]|$")
_DETERMINER = re.compile(
    r"^(?:(?:an?|the|some|just|only|really|very|high|slight|terrible|bad|mild|nasty|bit of) )+",
    re.I,
)
_WORD = re.compile(r"[^\s,;.!?]+")
_LONGEST_SYMPTOM = 5
_REACH = 30
"""How many characters may lie between `it is` and the name it announces."""
_NEXT_TO = 6
"""The same for a class that is also a symptom, which doctors mention all the time."""


def sentences(text: str, span: range) -> Iterator[range]:
    start = span.start
    for end in _SENTENCE_END.finditer(text, span.start, span.stop):
        yield range(start, end.end())
        start = end.end()
    yield range(start, span.stop)


class Statements:
    """Each method takes a sentence, and its hits with offsets into it."""

    def __init__(self, is_symptom: Callable[[str], bool]) -> None:
        self._is_symptom = is_symptom
        self._context = built_in_search(*_CONTEXT)

    def doctor_concludes(self, sentence: str, cues: Sequence[Hit], has_listened: bool) -> bool:
        hits = sorted([*cues, *self._context.find_unmasked(sentence)])
        kinds = {hit.kind for hit in hits}
        is_statement = not kinds & {"asks", "asked", "recap"}
        # Before the patient speaks, a bare name is a greeting: "Welcome to the asthma clinic".
        if has_listened and is_statement and kinds & {*_ILLNESSES, "drug"}:
            return True
        if is_statement and _follows(hits, _LEADS, ("symptom",), _NEXT_TO):
            return True
        return any(self._announces(sentence, clause) for clause in _stated(sentence, hits))

    def note_concludes(self, sentence: str, cues: Sequence[Hit]) -> bool:
        """With no speaker named the writer may be the patient, so it takes clinical wording."""
        hits = sorted([*cues, *self._context.find_unmasked(sentence)])
        kinds = {hit.kind for hit in hits}
        if kinds & {"asks", "asked", "recap"}:
            return False
        if "verdict" in kinds:
            return True
        clinical = _follows(hits, ("hedge",), _ILLNESSES) or _follows(hits, ("order",), _REMEDIES)
        return clinical and "personal" not in kinds

    def _announces(self, sentence: str, clause: list[Hit]) -> bool:
        return (
            any(hit.kind in ("verdict", "spoken") for hit in clause)
            or _follows(clause, _LEADS, _ILLNESSES)
            or _follows(clause, ("order",), _REMEDIES)
            or any(hit.kind == "guess" and not self._echoes(sentence, hit) for hit in clause)
        )

    def _echoes(self, sentence: str, guess: Hit) -> bool:
        """`Sounds like a cough` only repeats the complaint."""
        rest = sentence[guess.end : guess.end + 2 * _REACH].strip()
        words = _WORD.findall(_DETERMINER.sub("", rest))[:_LONGEST_SYMPTOM]
        return any(self._is_symptom(" ".join(words[:end])) for end in range(len(words), 0, -1))


def _stated(sentence: str, hits: list[Hit]) -> Iterator[list[Hit]]:
    """Each clause's hits, up to where it turns into a question or into the patient's story."""
    position = 0
    for end in _CLAUSE_END.finditer(sentence):
        first = position
        while position < len(hits) and hits[position].start < end.end():
            position += 1
        clause = hits[first:position]
        turn = min((hit.start for hit in clause if hit.kind in ("asks", "recap")), default=None)
        if turn is not None:
            yield [hit for hit in clause if hit.end <= turn]
        elif all(hit.kind != "asked" for hit in clause):
            yield clause


def _follows(
    hits: Sequence[Hit], leads: tuple[str, ...], subjects: tuple[str, ...], gap: int = _REACH
) -> bool:
    reach = -1
    for hit in hits:
        if hit.kind in leads:
            reach = hit.end + gap
        elif hit.kind in subjects and hit.start <= reach:
            return True
    return False
