"""A stored library keeps its graphs whole, follows its files, and survives what can go wrong."""

import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

import graphkin as gk
from graphkin.formats import Session
from graphkin.library import is_library, store
from graphkin.library.pack import Pack
from tests import naive

VERSION_1 = Path(__file__).with_name("version-1.gkin")

EVERYTHING = gk.Graph(
    (
        gk.Node("top", "Tür öffnen", "parallel", {"limit": 10**30, "far": float("inf")}, 0.5, None, True, True),
        gk.Node("first", "", "", {"list": [1, 2.5, None, {"deep": True}]}, parent="top"),
        gk.Node("second", "second", parent="top"),
    ),
    (gk.Edge("first", "second", "go", "message", {"guard": "x > 1"}, 0.25), gk.Edge("top", "top")),
    "everything",
    {"speed": 3, "team": "red"},
    {"speed": (0.0, 5.0)},
    directed=False,
)


def machine(name, *states):
    return f"name: {name}\nnodes: [{', '.join(f'{{id: {state}}}' for state in states)}]\nedges: []\n"


def tree(name, body, include=""):
    return f'<root BTCPP_format="4">{include}<BehaviorTree ID="{name}">{body}</BehaviorTree></root>'


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "machines"
    (folder / "a").mkdir(parents=True)
    (folder / "a" / "inner.yaml").write_text(machine("inner", "x"))
    (folder / "a.yaml").write_text(machine("lamp", "lit", "dark"))
    (folder / "door.yaml").write_text(machine("door", "open", "shut", "locked"))
    (folder / "settings.json").write_text('{"volume": 3}')
    return folder


@pytest.fixture
def library(tmp_path, folder):
    library = gk.Library.open(tmp_path / "team.gkin", create=True)
    assert library.index(folder) == (3, 0, 0, 0, 0, 3)
    return library


@pytest.fixture
def files_read(monkeypatch):
    names, load = [], Session.load
    monkeypatch.setattr(
        Session, "load", lambda self, path, **how: names.append(Path(path).name) or load(self, path, **how)
    )
    return names


def scores(library, query, **options):
    return [(hit.name, hit.path, hit.similarity) for hit in library.search(query, 100, **options)]


def assert_like_its_folder(library, folder):
    plain = gk.Library(folder, on_error=lambda _: None)
    for stored in (library, gk.Library(library.path)):
        assert list(stored) == list(plain)
        assert scores(stored, plain[0]) == scores(plain, plain[0])


def run_sql(path, *statements):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return [connection.execute(statement).fetchall() for statement in statements][-1]


def test_graphs_come_back_whole(tmp_path):
    rng = random.Random(1)
    odd = gk.Graph((gk.Node("a", "\udcff"),), name="\udcfe", path="/\udcfd")
    graphs = [EVERYTHING, gk.Graph(), odd, *(naive.random_machine(rng, 8) for _ in range(20))]
    assert gk.Library.open(tmp_path / "a?b#c%.gkin", create=True).add(graphs) == len(graphs)
    stored = gk.Library.open(tmp_path / "a?b#c%.gkin")
    assert list(stored) == graphs
    assert stored.paths[2] == odd.path
    assert os.listdir(tmp_path) == ["a?b#c%.gkin"]


@pytest.mark.parametrize("options", [{}, {"measure": "edit"}, {"measure": "WSF"}, {"hierarchy": "structural"}])
def test_a_stored_library_answers_as_one_in_memory(tmp_path, options):
    rng = random.Random(2)
    graphs = [replace(naive.random_machine(rng, 6), name=str(number)) for number in range(20)]
    library = gk.Library.open(tmp_path / "team.gkin", create=True)
    library.add(graphs[:12])
    assert library.remove("3") == library.remove(0) == 1
    library.add(graphs[12:])
    expected = scores(gk.Library(graphs[1:3] + graphs[4:]), graphs[5], **options)
    assert scores(library, graphs[5], **options) == scores(gk.Library(library.path), graphs[5], **options) == expected


def test_a_search_packs_no_stored_graph_again(library, monkeypatch):
    monkeypatch.delattr(Pack, "of")
    for options in ({}, {"measure": "edit", "hierarchy": "flat"}):
        assert gk.Library(library.path).search(library[1], 1, **options)[0].name == "lamp"


def test_format_version_1_is_still_read_and_updated(tmp_path):
    path = shutil.copy(VERSION_1, tmp_path)
    library = gk.Library.open(path)
    assert library.names == ["door", "lamp", "everything"]
    assert library[2] == EVERYTHING
    assert [node.label for node in library[0].nodes] == ["open", "shut", "locked"]
    assert [(hit.name, hit.similarity) for hit in library.search(EVERYTHING, 1)] == [("everything", 1.0)]
    assert Path(path).read_bytes() == VERSION_1.read_bytes()
    assert library.index().removed == 2
    assert list(gk.Library(path)) == [EVERYTHING]


def test_new_libraries_are_written_in_format_version_1(tmp_path):
    gk.Library.open(tmp_path / "new.gkin", create=True).add(EVERYTHING)
    old = shutil.copy(VERSION_1, tmp_path)
    for question in ("SELECT sql FROM sqlite_master", "SELECT head FROM graphs WHERE file IS NULL"):
        assert run_sql(tmp_path / "new.gkin", question) == run_sql(old, question)


def test_only_what_changed_is_read_again(library, folder, files_read):
    before = Path(library.path).read_bytes()
    os.utime(folder / "a.yaml", (0, 0))
    assert library.index(folder) == library.index() == (0, 0, 0, 3, 0, 3)
    assert (files_read, Path(library.path).read_bytes()) == ([], before)
    (folder / "a.yaml").write_text(machine("lamp", "lit", "dusk"))
    os.utime(folder / "a.yaml", (0, 0))
    (folder / "b.yaml").write_text(machine("bell", "ring"))
    (folder / "door.yaml").unlink()
    assert library.index(folder) == (1, 1, 1, 1, 0, 3)
    assert files_read == ["a.yaml", "b.yaml"]
    assert b"locked" not in Path(library.path).read_bytes()
    assert_like_its_folder(library, folder)


def test_a_file_is_read_again_when_what_it_refers_to_changes(tmp_path, library, folder):
    include = '<include path="../outside.xml"/>'
    (folder / "main.xml").write_text(
        tree("Main", '<Sequence><SubTree ID="Far"/><SubTree ID="Near"/></Sequence>', include)
    )
    steps = [
        (tmp_path / "outside.xml", tree("Far", "<Wave/>")),
        (tmp_path / "outside.xml", tree("Far", "<Bow/>")),
        (folder / "near.xml", tree("Near", "<Nod/>")),
        (folder / "rival.xml", tree("Near", "<Shrug/>")),
        (folder / "near.xml", None),
        (tmp_path / "outside.xml", None),
    ]
    library.index()
    for path, text in steps:
        path.write_text(text) if text else path.unlink()
        assert library.index().updated == 1
        assert_like_its_folder(library, folder)
    (folder / "other.xml").write_text(tree("Other", "<Sit/>"))
    assert library.index().updated == 0
    assert library.index(folder, expand=False).updated == len(library)


def test_earlier_paths_and_added_graphs_stay(tmp_path, library):
    library.add(EVERYTHING)
    (tmp_path / "bell.yaml").write_text(machine("bell", "ring"))
    library.index(tmp_path / "bell.yaml")
    assert library.names == ["inner", "lamp", "door", "bell", "everything"]
    (tmp_path / "bell.yaml").unlink()
    assert library.index(tmp_path / "bell.yaml") == (0, 0, 1, 3, 0, 4)


def test_a_broken_file_is_named_each_time_and_the_rest_are_kept(library, folder):
    (folder / "door.yaml").write_text(machine("door", "open", "open"))
    for _ in range(2):
        with pytest.warns(UserWarning, match="door.yaml"):
            assert library.index() == (0, 0, 0, 2, 1, 2)
    assert_like_its_folder(library, folder)


def test_a_change_that_fails_leaves_nothing_behind(tmp_path, library, folder):
    before = Path(library.path).read_bytes()
    (folder / "b.yaml").write_text(machine("bell", "ring"))
    (tmp_path / "bad.yaml").write_text(machine("bad", "x", "x"))
    for path in ("bad.yaml", "missing"):
        with pytest.raises(gk.GraphkinError, match=path):
            library.index(tmp_path / path)
    with pytest.raises(gk.GraphkinError, match="cannot be stored"):
        library.add([EVERYTHING, gk.Graph(attributes={"when": object()})])
    with pytest.raises(gk.GraphkinError, match="missing"):
        gk.Library.open(tmp_path / "new.gkin", create=True).index(tmp_path / "missing")
    assert (Path(library.path).read_bytes(), len(library)) == (before, 3)
    assert not (tmp_path / "new.gkin").exists()


def test_a_search_during_indexing_sees_the_last_complete_state(library, folder):
    (folder / "b.yaml").write_text(machine("bell", "ring"))
    (folder / "door.yaml").unlink()
    opened, seen = gk.Library(library.path), []
    library.index(progress=lambda *_: seen.append(gk.Library(library.path).search(opened[2], 1)[0].name))
    assert set(seen) == {"door"}
    assert opened.search(opened[2], 1)[0].pairs == [(state, state) for state in ("open", "shut", "locked")]


def test_two_writers_lose_none_of_each_other(library, monkeypatch):
    other = gk.Library.open(library.path)
    other.remove("inner")
    assert library.remove(2) == 1
    assert library.names == ["lamp"]
    monkeypatch.setattr(store, "PATIENCE", 0.0)
    with pytest.raises(gk.GraphkinError, match="another process"):
        library.index(progress=lambda *_: other.add(EVERYTHING))


@pytest.mark.parametrize("killed", [False, True])
def test_a_full_disk_or_a_kill_during_the_commit_leaves_the_last_state(library, folder, killed):
    """A limit on the size of files fails the write that would pass it, and by default kills the process there."""
    pytest.importorskip("resource")
    (folder / "big.yaml").write_text(machine("big", *(f"s{number}" for number in range(3000))))
    limit = os.path.getsize(library.path) + 8192
    script = f"""
import resource, signal, graphkin.library.indexing, graphkin.formats.native, graphkin as gk
signal.signal(signal.SIGXFSZ, signal.{"SIG_DFL" if killed else "SIG_IGN"})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))
gk.Library.open({library.path!r}).index()
"""
    result = subprocess.run([sys.executable, "-B", "-c", script], capture_output=True, text=True)
    if killed:
        assert result.returncode == -signal.SIGXFSZ
        assert os.path.exists(f"{library.path}-journal")
    else:
        assert "GraphkinError" in result.stderr
    assert gk.Library(library.path).names == ["inner", "lamp", "door"]
    assert library.index() == (1, 0, 0, 3, 0, 4)


@pytest.mark.parametrize("kind", ["text", "database", "newer", "truncated"])
def test_what_is_no_library_of_ours_is_refused_and_left_untouched(tmp_path, library, folder, kind):
    path = tmp_path / "other" / "other.gkin"
    path.parent.mkdir()
    if kind == "text":
        path.write_text("notes\n")
    elif kind == "database":
        run_sql(path, "PRAGMA journal_mode = WAL", "CREATE TABLE notes (text)")
    elif kind == "newer":
        run_sql(shutil.copy(library.path, path), "PRAGMA user_version = 2")
    else:
        path.write_bytes(Path(library.path).read_bytes()[:9000])
    before = path.read_bytes()
    assert is_library(path) == (kind in ("newer", "truncated"))
    message = {"newer": "format version 2", "truncated": "malformed"}.get(kind, "not a graphkin library")
    for attempt in (gk.Library, lambda path: gk.Library.open(path, create=True).index(folder)):
        with pytest.raises(gk.GraphkinError, match=message):
            attempt(path)
    assert (path.read_bytes(), os.listdir(path.parent)) == (before, [path.name])


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE cache SET key = 'of another release'",
        "UPDATE cache SET data = zeroblob(length(data)) WHERE name = 'nodes'",
        "DELETE FROM cache WHERE name = 'edges'",
    ],
)
def test_an_unusable_cache_is_rebuilt(library, folder, damage, monkeypatch):
    run_sql(library.path, damage)
    assert_like_its_folder(library, folder)
    library.index()
    monkeypatch.delattr(Pack, "of")
    assert gk.Library(library.path).search(library[1], 1)[0].name == "lamp"


def test_arrays_that_point_outside_themselves_never_reach_a_kernel():
    pack = gk.Library([EVERYTHING])._shelf.pack(gk.library.pack.STORED_MODE)
    assert Pack.from_cache(pack.to_cache(), 1) is not None
    for name in ("node_start", "nodes", "edge_start", "edges"):
        for shift in (-9, 9):
            assert Pack.from_cache(replace(pack, **{name: getattr(pack, name) + shift}).to_cache(), 1) is None


def test_label_vectors_are_stored_and_not_encoded_again(library):
    class Lengths:
        model = "lengths"

        def __init__(self):
            self.vectors, self.encoded = {}, []

        def encode(self, labels):
            self.encoded += [label for label in labels if label not in self.vectors]
            self.vectors |= {label: bytes([len(label)]) for label in self.encoded}

        def matrix(self, rows, columns):
            self.encode({*rows, *columns} - {""})
            return [[self.vectors.get(row) == self.vectors.get(column) for column in columns] for row in rows]

    library.index(labels=Lengths())
    labels = Lengths()
    hits = gk.Library(library.path).search({"nodes": [{"id": "y"}]}, 1, labels=labels)
    assert (hits[0].name, hits[0].similarity, labels.encoded) == ("inner", 1.0, ["y"])
