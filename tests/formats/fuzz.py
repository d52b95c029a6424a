"""Damage small files of every format at random. Each must be read and written back, or refused in one line.

python -m tests.formats.fuzz SECONDS [FOLDER of more files to start from]
"""

import random
import re
import resource
import signal
import sys
import time
import traceback
from pathlib import Path

import msgspec

import graphkin as gk
from benchmarks.reading_samples import WRITERS
from graphkin.formats import Session, list_files
from tests.formats.snippets import trees
from tests.formats.test_bpmn import ORDER
from tests.formats.test_native import KEEPER, WALK
from tests.formats.test_scxml import PLAYER

TOKEN = re.compile(rb"""<[^<>]*>|"[^"\n]*"|[\w.]+|\s+|.""", re.DOTALL)
WORD = re.compile(rb""""[^"\n]*"|[\w.]+|\s+|.""", re.DOTALL)
ODD = [
    *(b'""', b'" "', b"null", b"true", b"[]", b"{}", b"[[]]", b"-1", b"1e999", b"9" * 5000, b".nan", b"~", b"\0"),
    *(b"\xff", b"\r", b"\n", b'"\\ud800"', b'"\\U99999999"', b"&#0;", b"&a", b"*a", b"<<", b"!!int", b"? ", b"---"),
    *(b'"*"', b'"a/b"', b"%YAML 9.9", b"<!--", b"<![CDATA[", b"\xe2\x80\xa8", b"x:y", b'<?xml encoding="x"?>'),
]


def seeds():
    linked = trees('<include path="x.xml"/>', A='<S a="1 && 2"><SubTree ID="B" name="n"/></S>', B='<Action ID="A"/>')
    machines = (
        "- {name: A, nodes: [&n {id: a, uses: B}], edges: [{source: a/a, target: a}]}\n- {name: B, nodes: [{id: a}]}"
    )
    texts = {name: write(3) for name, write in WRITERS.items()}
    texts |= {"a.bpmn": ORDER, "a.scxml": PLAYER, "a.yaml": WALK, "b.yaml": machines, "a.xml": linked}
    return [(name, text.encode()) for name, text in texts.items()] + [("a.json", msgspec.json.encode(KEEPER))]


def damaged(data, rng):
    tokens = rng.choice([TOKEN, WORD]).findall(data)
    for _ in range(rng.choice([1, 1, 2, 4])):
        at = rng.randrange(len(tokens))
        alike = [token for token in tokens if token[:1] == tokens[at][:1]] or [b""]
        tokens[at] = rng.choice([b"", tokens[at] * 2, rng.choice(tokens), rng.choice(alike), rng.choice(ODD)])
    return b"".join(tokens)


def check(name, data):
    """Whether the file was read. Raises unless it was read or refused properly."""
    try:
        graphs = Session().load(f"no-folder/{name}", data=data).graphs
    except gk.GraphkinError as error:
        assert "\n" not in str(error) and str(error).startswith(f"no-folder/{name}: "), repr(error)
        return False
    for graph in graphs:
        again = gk.read("again.json", data=msgspec.json.encode(graph.to_dict()))
        assert (again.by_id, again.edges, again.attributes) == (graph.by_id, graph.edges, graph.attributes)
    return True


def too_slow(*_):
    raise TimeoutError


def main(seconds, *folders):
    signal.signal(signal.SIGVTALRM, too_slow)
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    paths = [Path(path) for path, _ in list_files(folders)]
    more = [(path.name, path.read_bytes()) for path in paths if 0 < path.stat().st_size < 20_000]
    own, rng, findings, runs = seeds(), random.Random(), set(), 0
    while time.process_time() < float(seconds):
        name, data = rng.choice(rng.choice([own, more or own]))
        data, runs = damaged(data, rng), runs + 1
        signal.setitimer(signal.ITIMER_VIRTUAL, 2)
        try:
            check(name, data)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            if (frame.filename, frame.lineno) not in findings:
                findings.add((frame.filename, frame.lineno))
                print(f"{frame.filename}:{frame.lineno}: {error!r:.300}\n  {name}: {data!r:.1000}")
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    print(f"{runs:,} files, {len(findings)} kinds of finding")
    return bool(findings)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
