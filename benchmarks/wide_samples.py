"""Seeded machines and ontologies of any size, in the shapes that stress different parts of graphkin."""

import random
from dataclasses import replace

from msgspec import structs

from graphkin import Edge, Graph, Node

VERBS = ["open", "close", "wait", "check", "move", "kick", "scan", "load", "park", "send", "retry", "cover", "follow"]
NOUNS = ["door", "ball", "goal", "map", "order", "path", "dock", "alarm", "tool", "cart", "zone", "pose", "battery"]


def phrase(rng: random.Random) -> str:
    return f"{rng.choice(VERBS)} {rng.choice(NOUNS)} {rng.choice(NOUNS)}"


def _machine(nodes: list[Node], edges: list[Edge], rng: random.Random) -> Graph:
    return Graph(tuple(nodes), tuple(edges), f"m{rng.getrandbits(40)}", {"speed": rng.random(), "job": phrase(rng)})


def _nested(parents: list[str | None], rng: random.Random) -> Graph:
    """A statechart with this nesting, whose siblings are joined in a ring and at random."""
    siblings: dict[str | None, list[str]] = {}
    nodes = []
    for number, parent in enumerate(parents):
        attributes = {"entry": phrase(rng)} if rng.random() < 0.3 else {}
        nodes.append(Node(str(number), phrase(rng), "", attributes, parent=parent, initial=parent not in siblings))
        siblings.setdefault(parent, []).append(str(number))
    edges = []
    for group in siblings.values():
        edges += [Edge(group[place - 1], target, phrase(rng)) for place, target in enumerate(group)]
        edges += [Edge(rng.choice(group), rng.choice(group), phrase(rng)) for _ in group[::2]]
    return _machine(nodes, edges, rng)


def statechart(size: int, rng: random.Random) -> Graph:
    return _nested([None if number < 5 else str(rng.randrange(number // 5)) for number in range(size)], rng)


def deep_statechart(size: int, rng: random.Random) -> Graph:
    width = max(3, size // 60)
    return _nested([None if n < width else str(n // width * width - width) for n in range(size)], rng)


def tree(size: int, rng: random.Random) -> Graph:
    parents = [None, *(str(rng.randrange(number // 4 + 1)) for number in range(size - 1))]
    composites, nodes = set(parents), []
    for number, parent in enumerate(parents):
        ordered = str(number) in composites
        kind = rng.choice(["Sequence", "Fallback"]) if ordered else f"{rng.choice(VERBS)}_{rng.choice(NOUNS[:3])}"
        nodes.append(Node(str(number), kind, kind, parent=parent, ordered=ordered))
    return _machine(nodes, [], rng)


def automaton(size: int, rng: random.Random) -> Graph:
    """Like a learned Mealy machine: every state answers each of 13 inputs."""
    nodes = [Node(str(number), f"s{number}", initial=number == 0) for number in range(size // 2)]
    edges = [Edge(node.id, rng.choice(nodes).id, f"{verb}/{rng.choice(NOUNS[:4])}") for node in nodes for verb in VERBS]
    return _machine(nodes, edges, rng)


def symmetric(size: int, rng: random.Random) -> Graph:
    """A parallel state of like regions, each with two states."""
    nodes, edges = [Node("all", "all", "parallel")], []
    for region in map(str, range(size // 3)):
        on, off = f"{region}/on", f"{region}/off"
        nodes += [Node(region, "lamp", parent="all"), Node(on, "on", parent=region), Node(off, "off", parent=region)]
        edges += [Edge(on, off, "toggle"), Edge(off, on, "toggle")]
    return _machine(nodes, edges, rng)


def edited(graph: Graph, rng: random.Random) -> Graph:
    """The graph with two nodes renamed, one added and one edge removed."""
    nodes, edges = list(graph.nodes), list(graph.edges)
    for place in rng.sample(range(len(nodes)), 2):
        nodes[place] = structs.replace(nodes[place], label=phrase(rng))
    nodes.append(Node(f"new{rng.getrandbits(30)}", phrase(rng), parent=rng.choice(nodes).parent))
    if edges:
        edges.pop(rng.randrange(len(edges)))
    return replace(graph, nodes=tuple(nodes), edges=tuple(edges), name=f"m{rng.getrandbits(40)}")


def families(count: int, rng: random.Random) -> list[Graph]:
    """Statecharts and trees of 8 to 30 nodes, in runs of five edited copies."""
    originals = [rng.choice([statechart, tree])(rng.randint(8, 30), rng) for _ in range(count // 5)]
    return [edited(original, rng) for original in originals for _ in range(5)]


def ontology(size: int, rng: random.Random) -> dict:
    """A concept DAG in the native form, which holds the words of `phrase`."""
    names = [*VERBS, *NOUNS, *(f"term{number}" for number in range(size))][:size]
    edges = {
        (f"n{rng.randrange(n // 4, n // 2 + 1)}", f"n{n}") for n in range(1, size) for _ in range(1 + (n % 5 == 0))
    }
    return {"nodes": {f"n{number}": [name] for number, name in enumerate(names)}, "edges": sorted(map(list, edges))}
