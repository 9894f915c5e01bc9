"""Lines for a terminal. Users' text stays text: no control character gets through."""

import logging
import sys

ERROR_MARK = "error: "
LINE_START = "\r\x1b[K" if sys.stderr and sys.stderr.isatty() else ""
"""Clears a terminal's line of progress, so that a message can take its place."""


def printable(text: str) -> str:
    """As one line."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def show_error(message: object) -> None:
    print(printable_lines(f"{ERROR_MARK}{message}"), file=sys.stderr, flush=True)


class PrintableFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        return printable_lines(super().formatMessage(record))
