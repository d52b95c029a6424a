import json

import pytest

import graphkin as gk
from graphkin.diffing import diff_folders


def ring(names, name=""):
    states = names.split()
    edges = [{"source": states[at - 1], "target": state} for at, state in enumerate(states)]
    return {"nodes": [{"id": state} for state in states], "edges": edges} | ({"name": name} if name else {})


def folders(root, old, new):
    for side, files in ("old", old), ("new", new):
        (root / side).mkdir()
        for name, content in files.items():
            (root / side / name).parent.mkdir(exist_ok=True)
            (root / side / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return root / "old", root / "new"


def test_files_are_paired_by_path_and_then_by_likeness(tmp_path):
    both = {"same.json": ring("on off"), "package.json": {"version": 1}}
    old = both | {
        "door.json": ring("open shut"),
        "lift.json": ring("up down wait stuck"),
        "bell.json": ring("ring mute"),
    }
    new = both | {
        "door.json": ring("open closed"),
        "a/car.json": ring("up down wait jam"),
        "fan.json": ring("spin idle"),
    }
    found = gk.diff(*folders(tmp_path, old | {"tidy.json": ring("x y z")}, new | {"tidy.json": ring("y z x")}))
    assert str(found).splitlines() == [
        'a/car.json: renamed graph a/car.json: "lift.json" -> "a/car.json"',
        'a/car.json: renamed node jam: "stuck" -> "jam"',
        "bell.json: removed graph bell.json: 2 nodes, 2 edges",
        'door.json: renamed node closed: "shut" -> "closed"',
        "fan.json: added graph fan.json: 2 nodes, 2 edges",
    ]
    assert (found.unchanged, found.proven) == (2, True)
    assert [change["file"] for change in json.loads(json.dumps(found.to_dict()))["changes"]][-1] == "fan.json"


def test_many_copies_that_moved_all_find_their_own_name(tmp_path):
    old, new = ({f"{folder}/{number}.json": ring("a b c") for number in range(70)} for folder in "xy")
    found = diff_folders(*folders(tmp_path, old, new))
    assert [(file.status, file.old[2:]) for file in found.files] == [("renamed", file.new[2:]) for file in found.files]
    assert len(found.files) == 70


def test_the_graphs_of_a_collection_go_by_name(tmp_path):
    old, new = [ring("a b", "first"), ring("c d", "second")], [ring("c e", "second"), ring("a b", "first")]
    found = diff_folders(*folders(tmp_path, {"all.json": old}, {"all.json": new}))
    assert [(file.status, file.name) for file in found.files] == [("modified", "all.json#second")]


def test_a_broken_machine_is_a_difference_only_if_it_changed(tmp_path):
    old, new = folders(tmp_path, {"a.scxml": "<scxml>"}, {"a.scxml": "<scxml>"})
    assert not diff_folders(old, new)
    (new / "a.scxml").write_text("<scxml><state>")
    with pytest.warns(UserWarning, match=r"a\.scxml"):
        found = diff_folders(old, new)
    assert found
    assert (found.files, found.unreadable) == ([], ["a.scxml"])


def test_bad_arguments_are_refused(tmp_path):
    old, new = folders(tmp_path, {"a.json": ring("a b")}, {})
    with pytest.raises(gk.GraphkinError, match="two files or two folders"):
        diff_folders(old / "a.json", new)
    with pytest.raises(gk.GraphkinError, match="pins"):
        gk.diff(old, new, pins={"a": "b"})


def test_a_moved_file_is_matched_with_its_equal_among_near_copies(tmp_path):
    versions = [ring("a b c") for _ in range(5)]
    for number, version in enumerate(versions):
        version["nodes"][0]["attributes"] = {"speed": number}
    old = {f"old{number}.json": version for number, version in enumerate(versions)}
    new = {f"new{number}.json": version for number, version in enumerate(versions[::-1])}
    assert [change.what for change in diff_folders(*folders(tmp_path, old, new)).changes] == ["graph"] * 5
