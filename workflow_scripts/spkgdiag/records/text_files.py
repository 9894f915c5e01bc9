"""Text files, in whatever encoding they were saved."""

import gzip
import zlib
from pathlib import Path
from typing import NamedTuple

import chardet

from spkgdiag.common.errors import InputError
from spkgdiag.records import limits
from spkgdiag.records.misreading import first_misreading
from spkgdiag.records.sources import unpacked

# Those that English, Chinese and Vietnamese are saved in. Among all there are, a short file is
# often taken for another.
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_ENCODINGS = ("ascii", *_UNICODE, "gb18030", "cp1252", "cp1258")


class Decoded(NamedTuple):
    text: str
    """Without a byte order mark, and with every line ending in a line feed."""
    notes: list[str]
    """Any encoding but UTF-8."""


def read_text(path: Path, encoding: str | None = None) -> Decoded:
    data = read_bytes(path)
    name = (encoding or _guess(data)).lower()
    try:
        text = data.decode(name)
    except LookupError as error:
        raise InputError(f"'{name}' is no encoding. Name one such as gbk or cp1252.") from error
    except UnicodeDecodeError as error:
        raise _unclear(path, data.count(b"\n", 0, error.start), name) from error
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if encoding:
        return Decoded(text, [] if name.startswith("utf") else [f"read as {name}, as asked"])
    if name == "windows-1252":  # Its other rows may be UTF-8.
        from ftfy import fix_encoding

        text = "\n".join(
            line if line.isascii() else fix_encoding(line) for line in text.split("\n")
        )
    if odd := first_misreading(data, text, name):
        raise _unclear(path, text.count("\n", 0, odd.start()), name)
    return Decoded(text, [] if name.startswith(("utf-8", "ascii")) else [f"read as {name}"])


def _guess(data: bytearray) -> str:
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    return found["encoding"] or "utf-8"


def read_bytes(path: Path) -> bytearray:
    try:
        with path.open("rb") if unpacked(path) == path else gzip.open(path) as file:
            data = bytearray()
            while chunk := file.read(2**24):
                data += chunk
                limits.refuse_large_file(path, len(data))
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path} cannot be read ({cause}). Check the file.") from error
    return data


def _unclear(path: Path, lines_before: int, encoding: str) -> InputError:
    return InputError(
        f"{path}, row {lines_before + 1}: this does not read as {encoding}. Save the file as "
        "UTF-8, or name its encoding with --encoding, such as mac_roman, gbk or big5."
    )
