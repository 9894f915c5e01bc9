"""The routes: the page's files, and the API."""

from asyncio import CancelledError
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from pathlib import Path

from msgspec.json import encode
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Lifespan

from spkgdiag.common.terminal import show_error
from spkgdiag.server import limits
from spkgdiag.server.access import Access
from spkgdiag.server.endpoints import ENDPOINTS, Endpoint
from spkgdiag.server.messages import Health, NoOptions
from spkgdiag.server.openapi import openapi
from spkgdiag.server.outcomes import Outcome, refusal, unexpected
from spkgdiag.server.pool import Pool
from spkgdiag.server.requests import body_of, decoded, options_of

PAGE = Path(__file__).with_name("page")
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
HEADERS_BY_STATUS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}
ROUTING_FAULTS = {
    404: "There is nothing at this path, and /openapi.json lists what there is.",
    405: "This path takes another method, as /openapi.json shows.",
}

Handler = Callable[[Request], Awaitable[Response]]


def application(pool: Pool, access: Access, lifespan: Lifespan[Starlette]) -> Starlette:
    def route(path: str, handler: Handler, method: str = "GET", is_public: bool = True) -> Route:
        async def guarded(request: Request) -> Response:
            if refused := access.refuses(request, is_public):
                return _response(refused)
            try:
                return await handler(request)
            except HTTPException as error:
                return _response(refusal(error.status_code, error.detail))
            except CancelledError:
                return _response(refusal(503, "The server is stopping, so send this again later."))
            except Exception as error:
                return _response(unexpected(error))

        return Route(path, guarded, methods=[method])

    fixed = {"model": pool.description.json, "health": encode(Health("ok"))}
    routes = [route("/openapi.json", _always(encode(openapi(bool(access.token)))))]
    for each in ENDPOINTS:
        handler = partial(_by_a_worker, pool, each) if each.takes else _always(fixed[each.name])
        routes.append(route(f"/{each.name}", handler, each.method, each.is_public))
    for file in (file for file in PAGE.iterdir() if file.suffix in MEDIA_TYPES):
        path = "/" + file.name.removesuffix("index.html")
        routes.append(route(path, _always(file.read_bytes(), MEDIA_TYPES[file.suffix])))
    app = Starlette(routes=routes, exception_handlers={HTTPException: _unrouted}, lifespan=lifespan)
    app.router.redirect_slashes = False
    return app


async def _by_a_worker(pool: Pool, endpoint: Endpoint, request: Request) -> Response:
    options, body = options_of(request, endpoint.options), await body_of(request)
    given, is_large = decoded(body, endpoint.takes), len(body) > limits.SMALL_BYTES
    job, arguments = endpoint.name, [given] if endpoint.options is NoOptions else [given, options]
    if isinstance(given, list):
        if len(given) > limits.PATIENTS:
            raise HTTPException(413, f"A list may have {limits.PATIENTS:,} patients, so send less.")
        job, is_large = "predict_batch", is_large or len(given) > limits.SMALL_PATIENTS
    return _response(await pool.run(job, *arguments, is_large=is_large))


def _always(content: bytes, media_type: str = "application/json") -> Handler:
    async def answer(_: Request) -> Response:
        return Response(content, 200, HEADERS, media_type)

    return answer


async def _unrouted(_: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    return _response(refusal(error.status_code, ROUTING_FAULTS[error.status_code]), error.headers)


def _response(outcome: Outcome, headers: Mapping[str, str] | None = None) -> Response:
    if outcome.log:
        show_error(outcome.log)
    headers = {**HEADERS, **HEADERS_BY_STATUS.get(outcome.status, {}), **(headers or {})}
    return Response(outcome.json, outcome.status, headers, "application/json")
