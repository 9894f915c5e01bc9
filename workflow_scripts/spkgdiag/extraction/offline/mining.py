"""Recurring phrases in training text that the lexicon doesn't know. No label is looked at."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice

from spkgdiag.common.privacy import MIN_PATIENTS
from spkgdiag.extraction.lexicon import lexicon_with
from spkgdiag.extraction.offline.matcher import Matcher
from spkgdiag.extraction.offline.passages import split_passages
from spkgdiag.extraction.offline.scanner import Scanner
from spkgdiag.extraction.wordlist import is_content
from spkgdiag.extraction.words import Words, is_han, spell, words_of

_LONGEST = 6
_ENOUGH_SYMPTOMS_A_RECORD = 6
_ENOUGH_SHARE_OF_WORDS = 0.7
_LEAST_LIFT = 20
"""The words of a phrase meet this many times more often than chance would have them."""


class _Runs:
    """The stretches of content words that the lexicon leaves unread, and how much it does read."""

    def __init__(self, names: Sequence[str]) -> None:
        self._scanner = Scanner(lexicon_with(names))
        self.counts: Counter[Words] = Counter()
        self.patients: defaultdict[Words, set[int]] = defaultdict(set)
        self.records = self.symptoms = self.words = self._covered = 0

    def add(self, text: str, patient: int) -> None:
        symptoms: set[str] = set()
        for passage in split_passages(text):
            words = words_of(passage.text)
            self.words += len(words)
            for clause in self._scanner.clauses(words, {}):
                symptoms.update(mention.name for mention in clause.mentions)
                self._covered += sum(mention.end - mention.start for mention in clause.mentions)
                for start, end in clause.unread_spans():
                    self._add_span(words[start:end], patient)
        self.records += 1
        self.symptoms += len(symptoms)

    def well_covered(self) -> bool:
        unread = sum(len(run) * count for run, count in self.counts.items())
        return (
            self.symptoms >= _ENOUGH_SYMPTOMS_A_RECORD * self.records
            or self._covered >= _ENOUGH_SHARE_OF_WORDS * (self._covered + unread)
        )

    def _add_span(self, words: Words, patient: int) -> None:
        for content, group in groupby(words, is_content):
            if content:
                run = tuple(group)
                self.counts[run] += 1
                _add_patients(self.patients[run], [patient])


def mine_phrases(texts: Sequence[str], patients: Sequence[int], names: Sequence[str]) -> list[str]:
    """Phrases that `MIN_PATIENTS` patients used, sorted; none where the lexicon covers well."""
    runs = _Runs(names)
    for text, patient in zip(texts, patients, strict=True):
        runs.add(text or "", patient)
    if runs.well_covered():
        return []
    counts = _frequent_ngrams(runs.counts)
    candidates = {gram: gram for gram in counts if _holds_together(gram, counts, runs.words)}
    # Count patients as extraction will find the phrases, so that mere fragments drop out.
    matcher = Matcher(candidates)
    users: defaultdict[Words, set[int]] = defaultdict(set)
    for run, run_patients in runs.patients.items():
        for _, _, phrase in matcher.find(run):
            _add_patients(users[phrase], run_patients)
    return sorted(spell(phrase) for phrase, used in users.items() if len(used) >= MIN_PATIENTS)


def _add_patients(known: set[int], more: Iterable[int]) -> None:
    if len(known) < MIN_PATIENTS:
        known.update(more)


def _frequent_ngrams(runs: Counter[Words]) -> dict[Words, int]:
    frequent: dict[Words, int] = {}
    for length in range(1, _LONGEST + 1):
        counts: Counter[Words] = Counter()
        for run, count in runs.items():
            for gram in _ngrams(run, length) if len(run) >= length else ():
                if length == 1 or (gram[1:] in frequent and gram[:-1] in frequent):
                    counts[gram] += count
        frequent |= {gram: count for gram, count in counts.items() if count >= MIN_PATIENTS}
    return frequent


def _ngrams(run: Words, length: int) -> Iterator[Words]:
    return zip(*(islice(run, skip, None) for skip in range(length)), strict=False)


def _holds_together(gram: Words, counts: dict[Words, int], total: int) -> bool:
    """At every cut, the halves mostly come together, or far more often than by chance."""
    if len(gram) == 1:
        return len(gram[0]) > 1 and not is_han(gram[0])
    count = counts[gram]
    halves = ((counts[gram[:cut]], counts[gram[cut:]]) for cut in range(1, len(gram)))
    return all(
        2 * count > max(left, right) or count * total >= _LEAST_LIFT * left * right
        for left, right in halves
    )
