"""graphkin as git's diff driver and difftool, on a real repository."""

import os
import shlex
import shutil
import subprocess

import pytest

from tests.cli.samples import AFTER, BEFORE, PROGRAM, chain, save

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")
DIFF = shlex.join([*PROGRAM, "diff"])


@pytest.fixture
def git(tmp_path):
    """Runs git in a repository whose one commit holds a tree, two machines and a file that is neither."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "NO_COLOR": "1"}

    def command(*arguments, check=True):
        done = subprocess.run(["git", *arguments], cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0 or not check, done.stderr
        return done.stdout

    command("init")
    command("config", "user.name", "Test")
    command("config", "user.email", "test@example.org")
    command("config", "diff.graphkin.command", f"{DIFF} --")
    (tmp_path / ".gitattributes").write_text("*.xml diff=graphkin\n*.json diff=graphkin\n")
    (tmp_path / "package.xml").write_text("<package>\n<version>1</version>\n</package>\n")
    shutil.copy(BEFORE, tmp_path / "-my patrol.xml")
    save(tmp_path / "gone.json", {"nodes": [{"id": "obsolete"}]})
    save(tmp_path / "door.json", chain([f"step {number}" for number in range(12)]))
    command("add", ".")
    command("commit", "-m", "First")
    return command


def test_the_driver_shows_modified_added_deleted_renamed_and_other_files(git, tmp_path):
    shutil.copy(AFTER, tmp_path / "-my patrol.xml")
    (tmp_path / "package.xml").write_text("<package>\n<version>2</version>\n</package>\n")
    (tmp_path / "broken.xml").write_text('<scxml><state id="a">')
    save(tmp_path / "fresh.json", chain(["novel"]))
    git("rm", "gone.json", "door.json")
    save(tmp_path / "gate.json", chain([f"step {number}" for number in range(13)]))
    git("add", ".")
    out = git("diff", "--cached", "-M")
    assert "-my patrol.xml\n- removed   node Guard the yard/Intruder/SoundAlarm" in out
    assert "fresh.json (added)\n+ added     node novel" in out
    assert "gone.json (deleted)\n- removed   node obsolete" in out
    assert "door.json → gate.json\n+ added     node step 12" in out
    assert "package.xml: shown as text" in out and "-<version>1</version>\n+<version>2</version>" in out
    assert "broken.xml (added): shown as text (broken.xml: line 1" in out


def test_the_driver_sees_through_formatting(git, tmp_path):
    (tmp_path / "-my patrol.xml").write_text(BEFORE.read_text().replace("  ", "\t") + "<!-- tidied -->")
    assert git("diff") == "-my patrol.xml\nno changes\n"


def test_the_driver_survives_a_conflict(git, tmp_path):
    for branch in ("ours", "theirs"):
        git("checkout", "-b", branch, *(["HEAD~"] if branch == "theirs" else []))
        save(tmp_path / "door.json", chain([branch]))
        git("commit", "-am", branch)
    git("merge", "ours", check=False)
    assert "door.json" in git("diff", "--cached")


def test_difftool_file_by_file_and_as_folders(git, tmp_path):
    shutil.copy(AFTER, tmp_path / "-my patrol.xml")
    git("rm", "gone.json")
    git("config", "--unset", "diff.graphkin.command")  # git prefers a driver to any difftool
    out = git("difftool", "-y", "-x", f"{DIFF} --", "HEAD")
    assert "-my patrol.xml\n- removed   node Guard the yard/Intruder/SoundAlarm" in out
    assert "gone.json\n- removed   node obsolete" in out
    git("config", "difftool.graphkin.cmd", f'{DIFF} -- "$LOCAL" "$REMOTE"')
    out = git("difftool", "-t", "graphkin", "--dir-diff", "HEAD", check=False)
    assert "-my patrol.xml: modified" in out and "gone.json: removed" in out
