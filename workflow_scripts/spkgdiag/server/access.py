"""Who may use the server."""

import os
import re
from dataclasses import dataclass, field
from hmac import compare_digest
from ipaddress import ip_address

from starlette.requests import Request

from spkgdiag.common.errors import InputError
from spkgdiag.server.outcomes import Outcome, refusal

TOKEN_VARIABLE = "SPKGDIAG_TOKEN"
SHORTEST_TOKEN = 16
_LOOPBACK_NAMES = "localhost", "127.0.0.1", "[::1]"


@dataclass(frozen=True)
class Access:
    names: tuple[str, ...] | None
    """On loopback, those that a request may call the server by. Another site can point its own
    name at this machine, and its pages would then count as ours. Elsewhere the token stops them."""
    token: str = field(repr=False)

    @classmethod
    def at(cls, address: str, name: str) -> "Access":
        """`name` is how the user wrote the `address`, as it stands in a URL."""
        token = os.environ.get(TOKEN_VARIABLE, "").strip()
        is_loopback = ip_address(address).is_loopback
        if (token or not is_loopback) and not re.fullmatch(f"[!-~]{{{SHORTEST_TOKEN},}}", token):
            why = "The token is too weak" if token else f"Other machines can reach {name}"
            raise InputError(
                f"{why}. Set {TOKEN_VARIABLE} to a secret of at least {SHORTEST_TOKEN} ASCII "
                "characters, such as the output of: openssl rand -hex 16"
            )
        return cls((*_LOOPBACK_NAMES, name.lower()) if is_loopback else None, token)

    def refuses(self, request: Request, is_public: bool) -> Outcome | None:
        """What `is_public` needs no token, and holds nothing of the model."""
        headers = request.headers
        if self.names and re.sub(r":\d+$", "", headers.get("host", "")).lower() not in self.names:
            return refusal(400, "This server answers only to the name localhost or its address.")
        is_visit = is_public and headers.get("sec-fetch-dest") == "document"
        if _is_from_another_site(request) and not is_visit:
            return refusal(403, "Another site's page may not use this server.")
        if self.token and not (is_public or self._is_token(headers.get("authorization", ""))):
            return refusal(401, "Send the server's token in the header 'Authorization: Bearer'.")
        return None

    def _is_token(self, authorization: str) -> bool:
        scheme, _, given = authorization.partition(" ")
        return scheme.lower() == "bearer" and compare_digest(given.encode(), self.token.encode())


def _is_from_another_site(request: Request) -> bool:
    """A browser says so over HTTPS and on loopback. Elsewhere it names the page's origin."""
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("host")
