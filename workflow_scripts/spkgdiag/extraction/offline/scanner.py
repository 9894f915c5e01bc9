"""From words to clauses of symptom mentions and the cues around them."""

from collections.abc import Iterator, Sequence
from functools import cache
from operator import attrgetter

from spkgdiag.extraction.concepts import Wordings
from spkgdiag.extraction.lexicon import Lexicon
from spkgdiag.extraction.offline.clauses import Clause, Cue
from spkgdiag.extraction.offline.matcher import Matcher
from spkgdiag.extraction.offline.pairing import Mention, Piece, Topics, pair_up
from spkgdiag.extraction.offline.sharing import open_sites, share_qualities
from spkgdiag.extraction.offline.signs import orient_signs
from spkgdiag.extraction.offline.subjects import discount_informants
from spkgdiag.extraction.wordlist import cue_kinds, shorthand
from spkgdiag.extraction.words import Words, spell, words_of

Match = tuple[int, int, tuple[str, Words]]
"""Where it starts and ends, the kind of cue that it is, and the piece of a symptom."""

_CLAUSE_ENDS = {"stop", "question", "comma", "but"}
_CLAUSE_OPENERS = {"me", "self", "child", "pronoun", "has", "reports", "statement", "denies"}
"""After "and", these start a new clause."""
_TWO_WAY = {"minus", "plus", "colon", "should", "other"}
"""What these cues mean depends on their neighbours."""
_MOST_WORDS_BEFORE_QUALITY = 4
_ORDER = attrgetter("anchor", "start")


class Scanner:
    def __init__(self, lexicon: Lexicon, phrases: Sequence[str] = ()) -> None:
        mined = {words: phrase for phrase in phrases if (words := words_of(phrase))}
        self._mined = Matcher(mined) if mined else None
        known, parts = lexicon.wordings, lexicon.wordings.parts()
        cues, terms = _cues(), _whole_terms(lexicon, parts)
        # A saved model's phrase may since have become a term.
        terms |= {words: phrase for words, phrase in mined.items() if words in terms}
        self._wordings = Wordings(terms, known.pairs, known.ordered)
        sites = (site for site, _ in known.pairs)
        self._subjects = {*terms, *sites, *(last for _, last in known.ordered)}
        meanings = {words: ("", words) for words in parts}
        for words, kind in cues.items():
            meanings[words] = kind, words if words in parts else ()
        meanings |= {words: ("shorthand", meaning) for words, meaning in shorthand().items()}
        self._known = Matcher(meanings | {words: ("", words) for words in terms})

    def clauses(self, words: Words, topics: Topics, *, always: bool = True) -> list[Clause]:
        """`topics` are the sites just asked about, which a reply need not repeat.

        Unless `always`, words that can hold no symptom give no clauses, which is quicker.
        """
        matches = self._known.find(words)
        if not (always or self._mined or self._may_mention(matches, topics)):
            return []
        clauses = self._split(words, matches)
        carried: Topics = {}
        for clause in clauses:
            if not clause.pieces:
                carried = {}
                continue
            sites = carried | topics if carried else topics
            if sites and clause.pieces[0].start - clause.start > _MOST_WORDS_BEFORE_QUALITY:
                sites = {}
            clause.mentions = pair_up(clause.pieces, self._wordings, sites)
            carried = open_sites(clause) if clause.ending == "comma" else {}
        if "," in words:
            share_qualities(clauses, self._wordings)
        for clause in clauses:
            if self._mined:
                clause.mentions += _mined_in(clause, words, self._mined)
            if len(clause.mentions) > 1:
                clause.mentions.sort(key=_ORDER)
            if not clause.kinds.isdisjoint(_TWO_WAY):
                orient_signs(clause)
                _mark_inverted_condition(clause)
                discount_informants(clause, words)
        return clauses

    def _may_mention(self, matches: list[Match], topics: Topics) -> bool:
        """A quality such as "can't" is nothing without a site."""
        for _, _, (kind, piece) in matches:
            if piece and (topics or piece in self._subjects or kind == "shorthand"):
                return True
        return False

    def _split(self, words: Words, matches: list[Match]) -> list[Clause]:
        clause = Clause(0, len(words), "stop", [], [], [], set())
        clauses = [clause]
        for start, end, (kind, piece) in matches:
            if kind in _CLAUSE_ENDS:
                clause.end, clause.ending, clause.after = start, kind, end
                if end == len(words):
                    break
                clauses.append(clause := Clause(end, len(words), "stop", [], [], [], set()))
            elif kind == "shorthand":
                self._spell_out(clause, start, end, piece)
                continue
            elif kind:
                if "and" in clause.kinds and kind in _CLAUSE_OPENERS and _cut_at_and(clause, start):
                    clauses.append(clause := Clause(start, len(words), "stop", [], [], [], set()))
                # Chinese asks by repeating a word around its denial: 疼不疼.
                if kind == "not" and words[start - 1 : start] == words[end : end + 1] != ():
                    kind = "ask"
                elif kind == "ask" and "denies" in clause.kinds and words[start] == "any":
                    continue
                clause.cues.append(Cue(start, end, kind))
                clause.kinds.add(kind)
            if piece:
                clause.pieces.append(Piece(start, end, piece))
        return clauses if words else []

    def _spell_out(self, clause: Clause, start: int, end: int, meaning: Words) -> None:
        """As `n/v` is two symptoms, and `afebrile` is one with its own denial."""
        for _, _, (kind, piece) in self._known.find(meaning):
            if piece:
                clause.pieces.append(Piece(start, end, piece))
            elif kind == "denies":
                clause.cues.append(Cue(start, end, "built in"))
                clause.kinds.add("built in")


def _mark_inverted_condition(clause: Clause) -> None:
    """As in "should a fever develop"."""
    for cue in clause.cues:
        is_next = any(mention.start == cue.end for mention in clause.mentions[:3])
        if cue.kind == "should" and (is_next or cue.start == clause.start):
            cue.kind = "if"
            clause.kinds.add("if")


def _whole_terms(lexicon: Lexicon, parts: set[Words]) -> dict[Words, str]:
    """A term that is only its two parts is left to pairing, which reads "back and chest pain"."""
    known, cues, openers = lexicon.wordings, _cues(), {part[0] for part in parts}

    def is_a_pair(words: Words, name: str) -> bool:
        halves = ((words[:at], words[at + (words[at] == "of") :]) for at in range(1, len(words)))
        return any(known.joined(*two) == name for two in halves if two[0] in parts)

    return {
        words: name
        for words, name in known.terms.items()
        if words in parts or words[0] not in openers or not is_a_pair(words, name)
        if cues.get(words) != "ignore" or lexicon.given_name(spell(words))
    }


def _mined_in(clause: Clause, words: Words, mined: Matcher[str]) -> Iterator[Mention]:
    for start, end in list(clause.unread_spans()):
        for first, last, phrase in mined.find(words[start:end]):
            yield Mention(start + first, start + last, phrase, start + first)


def _cut_at_and(clause: Clause, position: int) -> bool:
    """Ends the clause if "and" comes just before `position`."""
    if (clause.cues[-1].kind, clause.cues[-1].end) != ("and", position):
        return False
    clause.end, clause.ending = clause.cues.pop().start, "but"
    clause.kinds = {cue.kind for cue in clause.cues}
    return True


@cache
def _cues() -> dict[Words, str]:
    cues = {words: kind for words, kind in cue_kinds().items() if kind != "vague"}
    return cues | {("\n",): "stop"}
