"""Text files, in whatever encoding they were saved."""

from pathlib import Path

from charset_normalizer import from_bytes

from spkgdiag.common.errors import InputError

# Those that English, Chinese and Vietnamese are saved in. Among all there are, a short file is
# often taken for another.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp1252"]


def read_text(path: Path, encoding: str | None = None) -> str:
    """The file's text without a byte order mark, and with every line ending in a line feed."""
    try:
        match = from_bytes(path.read_bytes(), cp_isolation=[encoding] if encoding else _ENCODINGS)
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}). Check the path.") from error
    if (best := match.best()) is None:
        raise InputError(
            f"{path} is not text in {encoding or 'a known encoding'}. Save it as UTF-8."
        )
    return str(best).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
