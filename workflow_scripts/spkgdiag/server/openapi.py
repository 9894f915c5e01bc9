"""The API's description, from the types that requests are checked against."""

from importlib.metadata import version
from inspect import cleandoc
from typing import Any

from msgspec.json import schema_components

from spkgdiag.server.endpoints import ENDPOINTS, Endpoint
from spkgdiag.server.messages import Refusal

Json = dict[str, Any]


def openapi(needs_token: bool) -> Json:
    types = [Refusal, *(t for each in ENDPOINTS for t in (each.gives, each.takes, each.options))]
    found, components = schema_components(types, ref_template="#/components/schemas/{name}")
    schemas = dict(zip(types, found, strict=True))
    queries = {each.options: components[each.options.__name__]["properties"] for each in ENDPOINTS}
    for options in queries:
        del components[options.__name__]
    for component in (each for each in components.values() if "description" in each):
        component["description"] = cleandoc(component["description"]).partition("\n\n")[0]

    def operation(endpoint: Endpoint) -> Json:
        def content(kind: Any) -> Json:
            return {"content": {"application/json": {"schema": schemas[kind]}}}

        query = queries[endpoint.options].items()
        return {
            "operationId": endpoint.name,
            "summary": endpoint.summary,
            "security": [{"token": []}] if needs_token and not endpoint.is_public else [],
            "parameters": [{"name": name, "in": "query", "schema": kind} for name, kind in query],
            "responses": {
                "200": {"description": "The answer", **content(endpoint.gives)},
                "default": {"description": "A refusal", **content(Refusal)},
            },
        } | (
            {"requestBody": {"required": True, **content(endpoint.takes)}} if endpoint.takes else {}
        )

    about = "Research software, not a medical device."
    return {
        "openapi": "3.1.0",
        "info": {"title": "spkgdiag", "version": version("spkgdiag"), "description": about},
        "paths": {f"/{each.name}": {each.method.lower(): operation(each)} for each in ENDPOINTS},
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }
