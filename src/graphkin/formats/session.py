"""Reading many files, some of which refer to each other, while parsing each only once."""

import gc
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from graphkin.errors import NotAMachineError, ReadError
from graphkin.formats import table
from graphkin.formats.paths import candidates
from graphkin.formats.references import Unit
from graphkin.formats.source import STDIN, Source, open_source, split_name
from graphkin.graph import Graph


class Lookup(NamedTuple):
    """A search of one folder for the files that define a machine, and the files it found: none, one or several."""

    folder: str
    format: str
    name: str
    found: tuple[str, ...]


class Loaded(NamedTuple):
    """The graphs of one file, and what else they depend on. All paths of dependencies are absolute."""

    graphs: list[Graph]
    files: tuple[str, ...] = ()
    """Other files that were read, or that would have been if they existed."""
    lookups: tuple[Lookup, ...] = ()


class Session:
    """Reads files with one set of options. It remembers what it parsed, so use a new one once files have changed."""

    def __init__(self, *, format: str | None = None, expand: bool = True) -> None:
        self.format = table.named(format) if format else None
        self.expand = expand
        self._units: dict[str, Unit] = {}
        self._others: set[tuple[str, str]] = set()
        """Pairs of a file and a format that it does not have."""
        self._folders: dict[tuple[str, str], dict[str, list[str]]] = {}

    def load(self, path: str, *, in_folder: bool = False, data: bytes | None = None) -> Loaded:
        """Read one file, or `data` in its place. Raises NotAMachineError if it is about something else."""
        unit = self._units.get(os.path.abspath(path)) if data is None else None
        with _collector_paused(), open_source(path, data=data) as source:
            entry = table.named(unit.format) if unit else self._format_of(source, in_folder)
            reader = _reader(entry)
            if hasattr(reader, "read"):
                return Loaded(_stamped(reader.read(source), source))
            unit = unit or self._parse(source, entry, keep=data is None and path != STDIN)
            links = Links(self, unit)
            graphs = _stamped(reader.link(unit, links if self.expand else None), source)
        return Loaded(graphs, tuple(sorted(links.files - {unit.path})), tuple(sorted(links.lookups)))

    def holds(self, lookup: Lookup) -> bool:
        """Whether an earlier search of a folder would still find the same files."""
        return self.look_up(lookup.folder, lookup.format, lookup.name) == lookup

    def look_up(self, folder: str, format: str, name: str) -> Lookup:
        """The files directly in `folder` that define the machine `name`."""
        if (folder, format) not in self._folders:
            defined = self._folders[folder, format] = {}
            for path in candidates(folder, recursive=False) if os.path.isdir(folder) else ():
                if unit := self._sibling(path, format):
                    for machine in unit.machines:
                        defined.setdefault(machine, []).append(path)
        return Lookup(folder, format, name, tuple(self._folders[folder, format].get(name, ())))

    def unit(self, path: str, format: str) -> Unit | None:
        """The parsed file at an absolute path, or None unless it is a regular file of that format."""
        untried = path not in self._units and (path, format) not in self._others
        if untried and split_name(path)[1] in _reader(table.named(format)).EXTENSIONS and os.path.isfile(path):
            with open_source(path) as source:
                try:
                    entry = table.recognise(source, in_folder=True)
                    if entry.name == format:
                        self._parse(source, entry, keep=True)
                except NotAMachineError:
                    pass
        unit = self._units.get(path)
        if unit is not None and unit.format == format:
            return unit
        self._others.add((path, format))
        return None

    def _sibling(self, path: str, format: str) -> Unit | None:
        try:
            return self.unit(path, format)
        except ReadError:
            return None  # a broken neighbour defines nothing; it is reported when it is read itself

    def _format_of(self, source: Source, in_folder: bool) -> table.Format:
        if self.format is None:
            return table.recognise(source, in_folder=in_folder)
        if in_folder and table.recognise(source, in_folder=True) != self.format:
            raise source.not_a_machine(f"not in the format {self.format.name}")
        return self.format

    def _parse(self, source: Source, entry: table.Format, *, keep: bool) -> Unit:
        unit = _reader(entry).parse(source)
        unit.format, unit.path = entry.name, os.path.abspath(source.path)
        if keep and self.expand:
            self._units[unit.path] = unit
        return unit


class Links:
    """Finds the files that one file refers to, and notes each as a dependency."""

    def __init__(self, session: Session, unit: Unit) -> None:
        self._session = session
        self._unit = unit
        self.files: set[str] = set()
        self.lookups: set[Lookup] = set()

    def beside(self, unit: Unit, relative_path: str) -> Unit | None:
        """The file that `unit` names by a path, if it is a machine file of the same format."""
        path = os.path.normpath(os.path.join(os.path.dirname(unit.path), relative_path))
        self.files.add(path)
        return self._unit if path == self._unit.path else self._session.unit(path, unit.format)

    def in_folder(self, unit: Unit, name: str) -> list[Unit]:
        """The files in the folder of `unit` that define the machine `name`; of many, the first few."""
        lookup = self._session.look_up(os.path.dirname(unit.path), unit.format, name)
        self.lookups.add(lookup)
        return [found for path in lookup.found[:5] if (found := self.beside(unit, path))]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes many objects and little garbage. The collector would scan them again and again, for nothing."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


def _reader(entry: table.Format) -> ModuleType:
    return import_module(f"graphkin.formats.{entry.module}")


def _stamped(graphs: Iterable[Graph], source: Source) -> list[Graph]:
    """Give each newly made graph its file, and the file's name unless it has one."""
    graphs = list(graphs)
    for number, graph in enumerate(graphs, 1):
        object.__setattr__(graph, "path", source.path)
        if not graph.name:
            object.__setattr__(graph, "name", source.name if len(graphs) == 1 else f"{source.name} {number}")
    return graphs
