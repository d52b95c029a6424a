"""Inputs that the tests of the command line and of the reports share."""

import json
import random
import sys
from pathlib import Path

from graphkin.formats import locate

PROGRAM = [sys.executable, "-m", "graphkin"]
TEAM = "example:soccerbots"
KEEPER = "example:soccerbots/Goalkeeper.yaml"
WRAPPED = "example:soccerbots/UnblockableGoalkeeper.yaml"
BEFORE, AFTER = (Path(locate(f"example:patrol/{name}.xml")) for name in ("before", "after"))

HOSTILE = [
    "<script>window.hacked = 1</script>",
    '"><img src=x onerror="window.hacked=1">',
    "]]></style></title></svg><b>&amp;",
    "it's {a|b} \\N \\",
    "\x1b[2J\x9b31m\x07\x00",
    "[bold]loud[/bold]",
    "=1+1",
    "`a``b` **c** [d](e) @f #1 | :g:",
    "two\nlines\r\u202e",
]


def chain(labels, **graph):
    """A machine in the native format whose states follow one another."""
    nodes = [{"id": f"n{number}", "label": label} for number, label in enumerate(labels)]
    edges = [{"source": f"n{number}", "target": f"n{number + 1}"} for number in range(len(labels) - 1)]
    return {"nodes": nodes, "edges": edges, **graph}


def hostile_machine(texts, name):
    """A machine with these texts wherever a user can put text."""
    machine = chain(texts, name=name, attributes={texts[0]: texts[1]})
    for node, text in zip(machine["nodes"], texts, strict=True):
        node |= {"kind": text, "attributes": {text: text}}
    for edge, text in zip(machine["edges"], texts, strict=False):
        edge |= {"label": text, "attributes": {"guard": text}}
    return machine


def tangle(seed, nodes=40, edges=240):
    """A random machine with no labels to go by, which takes a solver very long to match with another."""
    rng = random.Random(seed)
    ends = [{"source": f"n{rng.randrange(nodes)}", "target": f"n{rng.randrange(nodes)}"} for _ in range(edges)]
    return chain(["state"] * nodes) | {"edges": ends}


def save(path, machine):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(machine, indent=1))
    return path
