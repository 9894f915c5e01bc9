import hashlib
from functools import partial
from http.server import SimpleHTTPRequestHandler

import pytest

from spkgdiag.common.errors import InputError
from spkgdiag.records.benchmarks.base import BenchmarkFile
from spkgdiag.records.fetch import Sources
from tests.loopback import LoopbackServer

FILE = BenchmarkFile("set/data.p", "origin.p", hashlib.sha256(b"right").hexdigest())


@pytest.fixture
def fetch(tmp_path):
    """Fetches FILE, given what the mirror and a loopback host hold."""

    def fetch(mirrored=None, hosted=None):
        for path, content in ((f"mirror/{FILE.path}", mirrored), (FILE.origin, hosted)):
            if content:
                (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
                (tmp_path / path).write_bytes(content)
        sources = Sources(tmp_path / "mirror", server.url, tmp_path / "cache")
        sources.fetch(FILE, tmp_path / "out" / FILE.path, [FILE])
        return (tmp_path / "out" / FILE.path).read_bytes()

    with LoopbackServer(partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        yield fetch


@pytest.mark.parametrize(
    ("mirrored", "hosted"), [(b"right", None), (None, b"right"), (b"wrong", b"right")]
)
def test_the_right_file_is_found(fetch, mirrored, hosted):
    assert fetch(mirrored, hosted) == b"right"


@pytest.mark.parametrize(("mirrored", "hosted"), [(None, None), (None, b"bad"), (b"bad", None)])
def test_otherwise_the_error_says_what_to_put_where(fetch, tmp_path, mirrored, hosted):
    with pytest.raises(InputError) as error:
        fetch(mirrored, hosted)
    message = str(error.value)
    assert all(part in message for part in ("/origin.p", f"mirror/{FILE.path}", FILE.sha256))
    assert ("wrong hash" in message) == bool(mirrored)
    assert not (tmp_path / "out").exists()
