"""A user's Python file as data, with the modules that it imports from its folder. Nothing here runs it."""

import ast
import hashlib
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Self

import msgspec

from mcts.system.inputs import Input

_OURS = ("mcts", "desktop")  # in a clone, these lie beside the user's files
_IMPORTS_BY_NAME = re.compile(rb"import_module|__import__")
_READS_VARIABLES, _VARIABLE = re.compile(rb"environ|getenv"), re.compile(r"[A-Z][A-Z0-9_]*")
_NAMED_VARIABLE = re.compile(rb"""\b(?:environ(?:\.get)?|getenv)\s*[\[(]\s*["'](\w+)["']""")
_LOOKS_FOR_FILES, _FILE = (
    re.compile(rb"\b(?:exists|isfile|is_file)\("),
    re.compile(r"[\w./-]{1,200}\.[a-zA-Z]\w*"),
)


class _Dependencies(msgspec.Struct, frozen=True, kw_only=True):
    modules: tuple[tuple[str, bytes], ...] = ()
    """The path from its folder, and the contents, of each module that it imports from there."""
    inputs: tuple[tuple[Input, str], ...] = ()
    """The variables and data files that it is known to read, each with its digest."""
    moved_to: str = ""
    """The folder that has its data files, if its own no longer does."""
    sealed: bool = False
    """It came out of a results file. The loader refuses it until `arena.consent` has cleared this."""


class Code(_Dependencies, frozen=True):
    """It holds all its source, so it can be stored, or sent to a worker that has no such files."""

    path: str
    source: str

    @classmethod
    def of(cls, path: str, source: str) -> Self:
        """With the modules that are now beside `path`, and the inputs that any of the source names."""
        modules = modules_beside(path, source.encode())
        texts = [source.encode(), *modules.values()]
        inputs = sorted({each for text in texts for each in _named_inputs(text)})
        return cls(
            path,
            source,
            modules=tuple(sorted(modules.items())),
            inputs=tuple((each, each.digest(os.path.dirname(path))) for each in inputs),
        )

    @property
    def name(self) -> str:
        """The file's name. A results file may have a path of another system."""
        return re.split(r"[/\\]", self.path)[-1]

    @property
    def folder(self) -> str:
        return self.moved_to or os.path.dirname(self.path)

    @property
    def files(self) -> list[str]:
        """The paths of its source."""
        return [self.path, *(self.path_of(name) for name, _ in self.modules)]

    def path_of(self, module: str) -> str:
        return os.path.join(self.folder, *module.split("/"))

    @property
    def digest(self) -> str:
        """The same for the same source and modules, wherever they are."""
        text = self.source.encode()
        if self.modules:
            text = b"\0" + msgspec.json.encode([self.source, self.modules])  # no source has that byte
        return hashlib.sha256(text).hexdigest()

    @property
    def version(self) -> str:
        """Differs if the code, its place or one of its known inputs does."""
        parts = self.path, self.moved_to, self.digest, self.inputs
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]

    def as_code(self) -> "Code":
        """Without the fields that a subclass adds."""
        return Code(**{name: getattr(self, name) for name in Code.__struct_fields__})


def modules_beside(path: str, source: bytes) -> dict[str, bytes]:
    """The files of each module or package in its folder that this source imports, however indirectly."""
    folder, found = Path(path).parent, dict[str, bytes]()
    seen = {*_OURS, *sys.stdlib_module_names}
    waiting = [source]
    while waiting:
        for name in _imported(waiting.pop()) - seen:
            seen.add(name)
            files = [
                file for file in (folder / f"{name}.py", *(folder / name).rglob("*.py")) if file.is_file()
            ]
            if files and not _is_installed(name, folder):
                contents = {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}
                found |= contents
                waiting += contents.values()
    return found


def _nodes(source: bytes) -> Iterator[ast.AST]:
    with suppress(SyntaxError, ValueError):  # running it will say so, with the line
        yield from ast.walk(ast.parse(source))


def _named_inputs(source: bytes) -> Iterator[Input]:
    """Python does not report that code reads a variable, or asks whether a file exists. So its texts must tell."""
    texts = [
        node.value
        for node in _nodes(source)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    if _READS_VARIABLES.search(source):
        names = [*filter(_VARIABLE.fullmatch, texts), *map(bytes.decode, _NAMED_VARIABLE.findall(source))]
        yield from (Input("variable", name) for name in names)
    if _LOOKS_FOR_FILES.search(source):
        for name in filter(_FILE.fullmatch, texts):
            yield Input("file", name)
            yield Input("beside", name)


def _imported(source: bytes) -> set[str]:
    """The top-level names of the modules that it may import."""
    imports_by_name = _IMPORTS_BY_NAME.search(source)
    names: list[str] = []
    for node in _nodes(source):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.append(node.module)
        elif imports_by_name and isinstance(node, ast.Constant) and isinstance(node.value, str):
            names.append(node.value[:100])
    return set(filter(str.isidentifier, (name.partition(".")[0] for name in names)))


def _is_installed(name: str, folder: Path) -> bool:
    """An installed module comes first, so that a student's numpy.py cannot hide NumPy."""
    elsewhere = [place for place in sys.path if place and Path(place).resolve() != folder.resolve()]
    spec = PathFinder.find_spec(name, elsewhere)
    return spec is not None and spec.origin is not None
