"""How a rule calls its entry script."""

import json
import shlex
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from spkgdiag.workflow.forks import LAUNCHER
from spkgdiag.workflow.staleness import code_digest


@dataclass(frozen=True)
class Jobs:
    python: str
    scripts: Path
    untracked: dict[str, Any]
    """Settings that change no result, and so rerun nothing."""

    def params(
        self, step: str, uses: Callable[[Any], Iterable[Path]] = lambda _: (), **settings: Any
    ) -> dict[str, Callable[..., str]]:
        """A rule's params. The job reruns when its `settings` or its `code` change.

        `step` is "script.function", or "script" for its `main`. The function is passed, by name,
        those of the settings, inputs, outputs and wildcards that it asks for. A setting may be a
        function of the wildcards. `uses` gives the files of the methods, layers, extractors or
        benchmarks that the job looks up by key.
        """
        script, _, function = step.partition(".")
        path = self.scripts / f"{script}.py"

        def code(wildcards: Any) -> str:
            return code_digest(path, *uses(wildcards))

        def chosen(wildcards: Any) -> dict[str, Any]:
            return {k: v(wildcards) if callable(v) else v for k, v in settings.items()}

        def tracked(wildcards: Any) -> str:
            return _json({name: _compared(value) for name, value in chosen(wildcards).items()})

        # Snakemake doesn't track a param that takes `input`, so moving the checkout is free.
        def command(wildcards: Any, input: Any, output: Any, threads: int) -> str:
            named = {**dict(wildcards.items()), **dict(input.items()), **dict(output.items())}
            named |= {"step": function or "main", "plugins": uses(wildcards), "threads": threads}
            arguments = _json({**self.untracked, **named, **chosen(wildcards)})
            return shlex.join([self.python, str(LAUNCHER), str(path), arguments])

        return {"settings": tracked, "code": code, "command": command}


def _compared(value: Any) -> Any:
    """Without the dataclass fields that are marked as changing no result."""
    if not is_dataclass(value):
        return value
    return {f.name: _compared(getattr(value, f.name)) for f in fields(value) if f.compare}


def _json(values: dict[str, Any]) -> str:
    return json.dumps(to_jsonable_python(values), sort_keys=True, ensure_ascii=False)
