"""The one kind of error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """A fault the user can mend. The message names the cause and the remedy."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A hint to end a message with: the closest choice, or else all of them."""
    by_folded = {choice.casefold(): choice for choice in choices}
    if close := get_close_matches(word.casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[close[0]]}'?"
    return f"Choose from: {', '.join(by_folded.values())}."
