"""Sites and qualities that carry over a comma."""

from itertools import pairwise

from spkgdiag.extraction.concepts import Wordings
from spkgdiag.extraction.offline.clauses import Clause
from spkgdiag.extraction.offline.pairing import Mention, Piece, Topics

_MOST_WORDS_OF_SITES = 4


def share_qualities(clauses: list[Clause], known: Wordings) -> None:
    """A site on its own takes the quality before the comma: "pain, chest", as triage desks write
    it, and "changes in vision, hearing or smell"."""
    quality: Piece | None = None
    for before, clause in pairwise(clauses):
        is_bare = (
            clause.kinds <= {"or", "and"} and clause.end - clause.start <= _MOST_WORDS_OF_SITES
        )
        may_share = is_bare and clause.pieces and not clause.mentions and before.ending == "comma"
        if not (quality := _leading_quality(before, quality) if may_share else None):
            continue
        for site in clause.pieces:
            if name := known.pairs.get((site.words, quality.words)):
                first = quality if site.start - quality.end <= _MOST_WORDS_OF_SITES else site
                clause.mentions.append(Mention(first.start, site.end, name, site.start, site.words))
        if clause.mentions and before.mentions and not before.mentions[-1].site:
            before.mentions.pop()


def _leading_quality(clause: Clause, shared: Piece | None) -> Piece | None:
    """The one that opens its last mention, or stands alone. A site passes on the `shared` one."""
    if not clause.mentions:
        return clause.pieces[0] if clause.pieces and clause.end - clause.start <= 2 else None
    last = clause.mentions[-1]
    if last.end < clause.end:
        return None
    own = (
        piece for piece in clause.pieces if piece.start == last.start and piece.words != last.site
    )
    return next(own, shared if len(clause.pieces) == 1 else None)


def open_sites(clause: Clause) -> Topics:
    """The site that the next clause goes on about: "my eyes are red, itchy and watery"."""
    return {m.site: None for m in clause.mentions if m.site and m.end == clause.end}
