"""What only a real process shows: imports, pipes, signals and shells."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

import graphkin as gk
from graphkin.cli.output import whole_file, write_file
from tests.cli.samples import AFTER, BEFORE, KEEPER, PROGRAM, chain, save, tangle

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, terminals and links")


@pytest.mark.parametrize("arguments", [["--help"], ["search", "--help"], ["diff", "--help"], ["show", KEEPER]])
def test_light_commands_load_no_solver(arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *PROGRAM[1:], *arguments], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "argparse" in loaded
    assert not loaded & {"numba", "numpy", "scipy", "pygraphviz"}


def test_standard_input_and_the_exit_status():
    done = subprocess.run([*PROGRAM, "diff", "-", AFTER, "--json"], input=BEFORE.read_bytes(), capture_output=True)
    assert (done.returncode, len(json.loads(done.stdout)["changes"])) == (1, 5)


def test_a_terminal_that_lacks_a_letter_gets_its_escape(tmp_path):
    file, environment = save(tmp_path / "a.json", chain(["待機"])), os.environ | {"PYTHONIOENCODING": "ascii"}
    assert b"\\u5f85" in subprocess.check_output([*PROGRAM, "show", file], env=environment)
    assert "待機" in subprocess.check_output([*PROGRAM, "show", file, "--json"], env=environment).decode()


@posix
@pytest.mark.parametrize("flags", [[], ["--json"], ["--svg", "-"]])
def test_a_closed_pipe_is_quiet(flags):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*PROGRAM, "show", BEFORE, *flags], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@posix
@pytest.mark.parametrize("command", [["compare"], ["pairs", "--matrix", "m.npy", "--workers", "2"]])
def test_long_work_shows_progress_and_ctrl_c_ends_it(tmp_path, command):
    files = [save(tmp_path / f"{seed}.json", tangle(seed)) for seed in (1, 2)]
    gk.compare(*files, budget=1)
    screen, terminal = os.openpty()
    with subprocess.Popen(
        [*PROGRAM, *command, *files, "--budget", str(10**12)],
        stdout=subprocess.PIPE,
        stderr=terminal,
        cwd=tmp_path,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        os.close(terminal)
        try:
            shown = b""
            while b"comparing: " not in shown:
                shown += os.read(screen, 1000)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=10) == 130
        finally:
            process.kill()
            os.close(screen)
        assert process.stdout.read() == b""
    assert sorted(os.listdir(tmp_path)) == ["1.json", "2.json"]


@posix
def test_ctrl_c_ends_code_that_swallows_it():
    stubborn = """
import signal, time
signal.signal(signal.SIGINT, signal.default_int_handler)
from graphkin.cli import process
def run(arguments):
    while True:
        try:
            print(flush=True)
            time.sleep(60)
        except KeyboardInterrupt:
            pass
process.run = run
process.main()
"""
    with subprocess.Popen([sys.executable, "-c", stubborn], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=10) == 130
        finally:
            process.kill()


def test_an_interrupted_file_leaves_the_old_one(tmp_path):
    target = tmp_path / "out.csv"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt), whole_file(target) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert (os.listdir(tmp_path), target.read_text()) == (["out.csv"], "old")


@posix
def test_a_replaced_file_keeps_its_link_and_permissions(tmp_path):
    target, link = tmp_path / "real", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    write_file(link, "new")
    assert (link.is_symlink(), target.read_text(), target.stat().st_mode & 0o777) == (True, "new", 0o600)


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("se", "search"),
        ("search --min-s", "--min-similarity"),
        ("compare --hierarchy fl", "flat"),
        ("diff tr", "tree.xml"),
    ],
)
def test_bash_completes(graphkin, tmp_path, words, offered):
    (tmp_path / "tree.xml").touch()
    ask = f'COMP_WORDS=(graphkin {words}); COMP_CWORD={len(words.split())}; _shtab_graphkin; echo "${{COMPREPLY[@]}}"'
    done = subprocess.run(["bash"], input=graphkin("completion", "bash").out + ask, capture_output=True, text=True)
    assert done.stdout.split() == [offered]


@posix
@pytest.mark.parametrize(("stream", "source", "status"), [(0, "-", 2), (1, KEEPER, 0), (2, "missing.xml", 2)])
def test_a_stream_may_be_closed_from_the_start(stream, source, status):
    done = subprocess.run([*PROGRAM, "show", source], capture_output=True, preexec_fn=lambda: os.close(stream))
    assert done.returncode == status and b"Traceback" not in done.stderr
