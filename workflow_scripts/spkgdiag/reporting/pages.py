"""Pages that stand alone and need no network. Users' text in them stays text."""

import base64
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from spkgdiag.common.terminal import printable_lines


def render(template: str, **values: object) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        finalize=_shown,
    )
    environment.filters |= {"cell": _cell, "embedded": _embedded}
    return environment.get_template(template).render(values)


def _shown(value: object) -> object:
    return printable_lines(value) if type(value) is str else value


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:z.3f}"
    return "" if value is None else f"{value:,}" if isinstance(value, int) else str(value)


def _embedded(svg: Path | bytes) -> str:
    content = svg if isinstance(svg, bytes) else svg.read_bytes()
    return f"data:image/svg+xml;base64,{base64.b64encode(content).decode()}"
