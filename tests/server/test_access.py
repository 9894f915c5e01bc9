"""Other addresses, which no test listens at."""

import pytest
from starlette.requests import Request

from spkgdiag.common.errors import InputError
from spkgdiag.server.access import TOKEN_VARIABLE, Access

TOKEN = "0123456789abcdef"


@pytest.mark.parametrize("address", ["0.0.0.0", "::", "192.0.2.1"])
@pytest.mark.parametrize("token", ["", "tiny", "ü" * 16])
def test_another_address_needs_a_strong_token(monkeypatch, address, token):
    monkeypatch.setenv(TOKEN_VARIABLE, token)
    with pytest.raises(InputError, match=f"Set {TOKEN_VARIABLE} to a secret") as raised:
        Access.at(address, address)
    assert not token or token not in str(raised.value)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"authorization": f"Bearer {TOKEN}"}, None),
        ({"authorization": f"bearer {TOKEN}", "origin": "http://ward.example:8000"}, None),
        ({"authorization": f"Bearer {TOKEN}", "origin": "http://other.example"}, 403),
        ({"authorization": f"Bearer {TOKEN[:-1]}"}, 401),
        ({"authorization": "Bearer ü"}, 401),
        ({}, 401),
    ],
)
def test_there_it_takes_any_name_with_the_token(monkeypatch, headers, status):
    monkeypatch.setenv(TOKEN_VARIABLE, TOKEN)
    access, named = Access.at("0.0.0.0", "0.0.0.0"), {"host": "ward.example:8000"} | headers
    raw = [(name.encode(), value.encode()) for name, value in named.items()]
    refused = access.refuses(Request({"type": "http", "headers": raw}), is_public=False)
    assert (refused and refused.status) == status
    assert TOKEN not in repr(access)
