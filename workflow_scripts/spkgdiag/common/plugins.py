"""Methods, layers, extractors and benchmarks by key. Each is registered by the file that defines
it, whether that is one of ours or is named under `plugins` in the config."""

import importlib
import importlib.util
import inspect
import pkgutil
import sys
import traceback
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from re import fullmatch
from typing import TypeVar

from spkgdiag.common.errors import InputError, did_you_mean

T = TypeVar("T")
PACKAGE = Path(__file__).resolve().parents[1]


class Registry(Mapping[str, T]):
    """Things of one `kind`. Ours are the modules of `package`, which load when first needed."""

    def __init__(self, kind: str, package: str) -> None:
        self._kind, self._package = kind, package
        self._things: dict[str, T] = {}
        self.files: dict[str, Path] = {}
        """The file that registered each key. A job that uses the key depends on it."""

    def add(self, key: str, thing: T) -> None:
        frame = inspect.currentframe()
        while frame and frame.f_back and frame.f_code.co_name != "<module>":
            frame = frame.f_back
        file = Path(frame.f_code.co_filename if frame else "").resolve()
        if not fullmatch(r"[a-z0-9][a-z0-9_]*", key):
            raise InputError(f"The key '{key}' may have only small letters, digits and '_'.")
        if not file.is_relative_to(PACKAGE):
            self._load_ours()
        # A notebook's cell has no file, and may be run again.
        if (first := self.files.get(key, file)) != file and first.exists():
            raise InputError(f"The {self._kind} '{key}' is already in {first}. Choose another key.")
        self._things[key], self.files[key] = thing, file

    def named(self, key: str) -> T:
        if key not in self:
            hint = f"{did_you_mean(key, self)} One of your own needs its file under 'plugins'."
            raise InputError(f"There is no {self._kind} '{key}'. {hint}")
        return self[key]

    def added_by(self, plugins: Iterable[Path]) -> list[str]:
        files = {plugin.resolve() for plugin in plugins}
        return [key for key, file in self.files.items() if file in files]

    def __getitem__(self, key: str) -> T:
        if key not in self._things:
            self._load_ours()
        return self._things[key]

    def __iter__(self) -> Iterator[str]:
        self._load_ours()
        return iter(list(self._things))

    def __len__(self) -> int:
        return len(list(iter(self)))

    def _load_ours(self) -> None:
        for module in pkgutil.iter_modules(importlib.import_module(self._package).__path__):
            importlib.import_module(f"{self._package}.{module.name}")


def load_plugins(files: Iterable[Path]) -> None:
    """Run each file, so that it registers what it has."""
    for file in map(Path.resolve, files):
        if file.is_relative_to(PACKAGE):
            importlib.import_module(
                ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts)
            )
            continue
        spec = importlib.util.spec_from_file_location(f"spkgdiag_plugin_{file.stem}", file)
        if not (spec and file.is_file()):
            raise InputError(f"The plugin {file} is no Python file. Check 'plugins' in the config.")
        if str(file.parent) not in sys.path:
            sys.path.append(str(file.parent))  # Last, so that its helpers hide no library.
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        try:
            # Not through the loader, whose bytecode misses an edit within the same second.
            exec(compile(file.read_bytes(), file, "exec"), vars(module))
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(file)]
            cause = f"{type(error).__name__}: {error}".removeprefix("InputError: ")
            raise InputError(f"The plugin {file}{''.join(lines[-1:])} fails: {cause}") from error
