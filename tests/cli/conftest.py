import json
from typing import NamedTuple

import pytest

from graphkin.cli import run


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def graphkin(capsys, tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    for name in ("FORCE_COLOR", "NO_COLOR", "GIT_PAGER_IN_USE", "GIT_DIFF_PATH_COUNTER"):
        monkeypatch.delenv(name, raising=False)

    def command(*arguments):
        status = run([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return Outcome(status, out, "".join(line for line in err.splitlines(True) if "compiling" not in line))

    return command
