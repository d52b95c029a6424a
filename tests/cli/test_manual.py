"""The manual's console sessions and its picture are what the program gives."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.cli.samples import BEFORE

DOCS = Path(__file__).resolve().parents[2] / "docs"
SESSIONS = re.findall(r"```console\n(.*?)```", (DOCS / "commands.md").read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("session", SESSIONS, ids=lambda session: session.split()[2])
def test_a_session(graphkin, session):
    for step in session.split("$ graphkin ")[1:]:
        command, _, shown = step.partition("\n")
        status, out, err = graphkin(*shlex.split(command))
        assert status < 2, err
        assert out and out.startswith(shown.removesuffix("...\n"))


def test_the_picture(graphkin):
    shutil.copytree(BEFORE.parent, ".", dirs_exist_ok=True)
    drawn = graphkin("diff", "before.xml", "after.xml", "--svg", "-").out
    assert drawn == (DOCS / "images" / "diff.svg").read_text(encoding="utf-8"), "draw docs/images/diff.svg again"
