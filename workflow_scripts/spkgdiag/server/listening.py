"""Running the server, until it is interrupted."""

import gc
import signal
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import uvicorn

from spkgdiag.common.errors import InputError
from spkgdiag.server.access import TOKEN_VARIABLE, Access
from spkgdiag.server.app import application
from spkgdiag.server.pool import Pool
from spkgdiag.server.source import ModelSource

SECONDS_TO_FINISH = 5
USUAL_SWEEPS = 700
"""A command sweeps for garbage rarely, but this one goes on for weeks."""


def listen(source: ModelSource, host: str, port: int, workers: int) -> None:
    host = host.strip("[]")
    name = f"[{host}]" if ":" in host else host
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        access = Access.at(str(address[0]), name)
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        why = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise InputError(
            f"Can't listen at {name}:{port} ({why}). Give another --port or --host."
        ) from None
    # Otherwise a body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    @asynccontextmanager
    async def announcing(_: object) -> AsyncIterator[None]:
        print(f"Serving at http://{name}:{listener.getsockname()[1]}/ until Ctrl-C.", flush=True)
        if not access.names:
            print(f"Clients need {TOKEN_VARIABLE}. The traffic is not encrypted.", file=sys.stderr)
        yield

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with listener, suppress(KeyboardInterrupt):
        config = uvicorn.Config(
            application(Pool(source, workers), access, announcing),
            log_level="critical",  # Its other lines have the URL, which a client may misuse.
            access_log=False,
            server_header=False,
            proxy_headers=False,
            http="h11",  # It limits the headers' size.
            ws="none",
            timeout_graceful_shutdown=SECONDS_TO_FINISH,
        )
        gc.set_threshold(USUAL_SWEEPS)
        uvicorn.Server(config).run([listener])
