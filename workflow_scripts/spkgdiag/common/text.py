"""Text files, in whatever encoding they were saved."""

from pathlib import Path

import chardet

from spkgdiag.common.errors import InputError

# Those that English, Chinese and Vietnamese are saved in. Among all there are, a short file is
# often taken for another.
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_ENCODINGS = (*_UNICODE, "gb18030", "cp1252", "cp1258")


def read_text(path: Path, encoding: str | None = None) -> str:
    """The file's text without a byte order mark, and with every line ending in a line feed."""
    try:
        data = path.read_bytes()
        text = data.decode(encoding or _encoding_of(data))
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}). Check the path.") from error
    except (UnicodeError, LookupError) as error:
        raise InputError(f"{path} cannot be read as text ({error}). Save it as UTF-8.") from error
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _encoding_of(data: bytes) -> str:
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    return found["encoding"] or "utf-8"
