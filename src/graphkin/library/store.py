"""The SQLite file of a stored library. docs/library.md describes its tables.

Every change is one transaction under SQLite's rollback journal, so the library is one file and a kill or a full disk
leaves the last complete state. Readers copy what they need in one short transaction and then hold no lock.
"""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

from graphkin.errors import GraphkinError, ReadError
from graphkin.library.records import Record, to_json

APPLICATION_ID = int.from_bytes(b"GKIN")
FORMAT_VERSION = 1
PATIENCE = 120.0
"""The most seconds to wait for another process to finish with the file."""

_SCHEMA = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
    "CREATE TABLE roots (id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE, options TEXT NOT NULL)",
    "CREATE TABLE files (id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE, position INTEGER NOT NULL,"
    " stamp TEXT NOT NULL)",
    "CREATE TABLE graphs (id INTEGER PRIMARY KEY AUTOINCREMENT, file INTEGER REFERENCES files, head TEXT NOT NULL,"
    " body BLOB NOT NULL)",
    "CREATE INDEX graphs_by_file ON graphs (file)",
    "CREATE TABLE vectors (model TEXT, label TEXT, vector BLOB NOT NULL, PRIMARY KEY (model, label)) WITHOUT ROWID",
    "CREATE TABLE cache (key TEXT, name TEXT, checksum INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (key, name))",
)
# Graphs from files come in the order of the files; those added from Python follow.
_FROM_FILES = "FROM files CROSS JOIN graphs ON graphs.file = files.id ORDER BY files.position, files.id, graphs.id"
_ADDED = "FROM graphs WHERE file IS NULL ORDER BY id"


class File(NamedTuple):
    """An indexed file: its row, its place in the library's order, and what its graphs were read from."""

    id: int
    position: int
    stamp: dict[str, Any]


def is_library(path: str | os.PathLike[str]) -> bool:
    """Whether a file is a stored library, of any version. The file is not changed."""
    if not os.path.isfile(path):
        return False
    try:
        # Opened as immutable, another program's database gets no journal replayed and no file put beside it.
        with closing(_connect(path, "mode=ro&immutable=1")) as connection:
            connection.execute("PRAGMA writable_schema = ON")  # reads the header even while a commit is under way
            return bool(connection.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID)
    except sqlite3.Error:
        return False


def check(path: str, *, may_be_new: bool = False) -> bool:
    """Whether the library exists. Anything else at that path is refused; a new one may take over an empty file."""
    if may_be_new and (not os.path.exists(path) or (os.path.isfile(path) and os.path.getsize(path) == 0)):
        return False
    if not os.path.exists(path):
        raise ReadError(f"{path}: no such library; `graphkin index` makes one")
    if not os.access(path, os.R_OK):
        raise ReadError(f"{path}: permission denied")
    if not is_library(path):
        raise ReadError(f"{path}: not a graphkin library")
    return True


@contextmanager
def reading(path: str) -> Iterator["Store"]:
    """One consistent view of a library."""
    check(path)
    with _opened(path, "mode=rw") as store:  # read-write if allowed, to undo an update that was killed
        store.begin("DEFERRED")
        yield store


@contextmanager
def writing(path: str) -> Iterator["Store"]:
    """A transaction on a library, which is made if need be. It takes effect when the block ends, or not at all."""
    check(path, may_be_new=True)
    with _opened(path, "mode=rwc") as store:
        store.create()
        store.begin("IMMEDIATE")
        yield store
        store.commit()


def _connect(path: str | os.PathLike[str], mode: str) -> sqlite3.Connection:
    return sqlite3.connect(f"{Path(path).absolute().as_uri()}?{mode}", uri=True, timeout=0.1, isolation_level=None)


@contextmanager
def _opened(path: str, mode: str) -> Iterator["Store"]:
    try:
        with closing(_connect(path, mode)) as connection:
            yield Store(path, connection)
    except sqlite3.Error as error:
        raise GraphkinError(f"{path}: {error}") from None


class Store:
    """The tables of an open library."""

    def __init__(self, path: str, connection: sqlite3.Connection) -> None:
        self._path = path
        self._connection = connection
        self._execute = connection.execute

    def create(self) -> None:
        """Make the tables, unless they are there."""
        self._patiently("PRAGMA cache_spill = OFF")  # so readers are locked out only while a commit is written
        self._patiently("PRAGMA secure_delete = ON")  # what is removed leaves no trace in a file that is passed on
        self._patiently("BEGIN IMMEDIATE")
        if self._execute("SELECT count(*) FROM sqlite_master").fetchone()[0] == 0:
            for statement in _SCHEMA:
                self._execute(statement)
        self.commit()

    def begin(self, mode: str) -> None:
        """Start a transaction, and refuse a format that this release does not know."""
        self._patiently(f"BEGIN {mode}")
        version = self._patiently("PRAGMA user_version").fetchone()[0]
        if version == 0:
            raise ReadError(f"{self._path}: not a graphkin library")
        if version != FORMAT_VERSION:
            raise ReadError(
                f"{self._path}: the library has format version {version}, and this graphkin reads version "
                f"{FORMAT_VERSION}; upgrade graphkin"
            )

    def commit(self) -> None:
        """End the transaction, once those who are reading have finished."""
        self._patiently("COMMIT")

    def _patiently(self, statement: str) -> sqlite3.Cursor:
        """Wait for a lock here, where Ctrl-C is noticed, and not inside SQLite."""
        deadline = monotonic() + PATIENCE
        while True:
            try:
                return self._execute(statement)
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                if monotonic() > deadline:
                    raise GraphkinError(f"{self._path}: another process is updating the library; try again") from None

    def ids(self) -> list[int]:
        """The graphs' row ids, which are never reused, in the library's order."""
        return [row[0] for rows in (_FROM_FILES, _ADDED) for row in self._execute(f"SELECT graphs.id {rows}")]

    def records(self) -> list[Record]:
        """The graphs, still encoded, in the library's order."""
        return [*self._execute(f"SELECT head, body {_FROM_FILES}"), *self._execute(f"SELECT head, body {_ADDED}")]

    def insert(self, record: Record, file: int | None = None) -> int:
        """Add a graph and return its id."""
        return self._execute("INSERT INTO graphs (file, head, body) VALUES (?, ?, ?)", (file, *record)).lastrowid or 0

    def delete(self, ids: Iterable[int]) -> None:
        """Remove graphs."""
        self._connection.executemany("DELETE FROM graphs WHERE id = ?", zip(ids))

    def roots(self) -> dict[str, dict[str, Any]]:
        """The files and folders that were given to `index`, each with the options it is read with."""
        rows = self._execute("SELECT path, options FROM roots ORDER BY id")
        return {os.fsdecode(path): json.loads(options) for path, options in rows}

    def set_root(self, path: str, options: Mapping[str, Any]) -> None:
        """Remember a file or folder for later updates."""
        self._execute(
            "INSERT INTO roots (path, options) VALUES (?, ?)"
            " ON CONFLICT (path) DO UPDATE SET options = excluded.options",
            (os.fsencode(path), to_json(options)),
        )

    def files(self) -> dict[str, File]:
        """Every indexed file, by its absolute path."""
        rows = self._execute("SELECT path, id, position, stamp FROM files")
        return {os.fsdecode(path): File(row, position, json.loads(stamp)) for path, row, position, stamp in rows}

    def set_file(self, path: str, position: int, stamp: Mapping[str, Any]) -> int:
        """Add or update a file's row, keeping its graphs, and return its id."""
        self._execute(
            "INSERT INTO files (path, position, stamp) VALUES (?, ?, ?)"
            " ON CONFLICT (path) DO UPDATE SET position = excluded.position, stamp = excluded.stamp",
            (os.fsencode(path), position, to_json(stamp)),
        )
        return int(self._execute("SELECT id FROM files WHERE path = ?", (os.fsencode(path),)).fetchone()[0])

    def drop_file(self, file: int) -> int:
        """Forget a file, and return how many graphs went with it."""
        self._execute("DELETE FROM files WHERE id = ?", (file,))
        return self._execute("DELETE FROM graphs WHERE file = ?", (file,)).rowcount

    def cache(self, key: str) -> dict[str, bytes]:
        """What `set_cache` stored under this key, or nothing if any of it is damaged."""
        rows = self._execute("SELECT name, checksum, data FROM cache WHERE key = ?", (key,)).fetchall()
        whole = all(zlib.crc32(data) == checksum for _, checksum, data in rows)
        return {name: data for name, _, data in rows} if whole else {}

    def set_cache(self, key: str, parts: Mapping[str, bytes]) -> None:
        """Replace all derived data. Whatever changes the graphs or their order must call this."""
        self._execute("DELETE FROM cache")
        rows = ((key, name, zlib.crc32(data), data) for name, data in parts.items())
        self._connection.executemany("INSERT INTO cache VALUES (?, ?, ?, ?)", rows)

    def vectors(self, model: str) -> dict[str, bytes]:
        """The labels that a sentence model has encoded, with their vectors."""
        return dict(self._execute("SELECT label, vector FROM vectors WHERE model = ?", (model,)))

    def set_vectors(self, model: str, vectors: Mapping[str, bytes]) -> None:
        """Replace the vectors kept for a sentence model."""
        self._execute("DELETE FROM vectors WHERE model = ?", (model,))
        self._connection.executemany("INSERT INTO vectors VALUES (?, ?, ?)", ((model, *row) for row in vectors.items()))
