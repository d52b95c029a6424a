"""Seeded disguises and edits of graphs, and an equality test that shares no code with the diff."""

import json
from dataclasses import replace as with_fields
from itertools import pairwise

import networkx as nx
from msgspec.structs import replace

from graphkin import Edge, Graph, Node

SYLLABLES = [consonant + vowel for consonant in "bdfgjkmpqvwxz" for vowel in "aiouy"]


def word(rng):
    return "".join(rng.choices(SYLLABLES, k=4))


def listed(graph, nodes, edges, rng=None):
    """The graph with these nodes, parents first; with `rng`, in any order that means the same."""
    children = {}
    for node in nodes:
        children.setdefault(node.parent, []).append(node)
    result, stack = [], [None]
    while stack:
        node = stack.pop()
        result += [node] * (node is not None)
        inside = children.get(node and node.id, [])
        if rng and not (node and node.ordered):
            rng.shuffle(inside)
        stack += reversed(inside)
    return with_fields(graph, nodes=tuple(result), edges=tuple(edges))


def disguised(graph, rng):
    """An equal graph with new ids, listed in another order."""
    numbers = rng.sample(range(len(graph.nodes)), len(graph.nodes))
    ids = {node.id: f"n{number}" for node, number in zip(graph.nodes, numbers, strict=True)}
    nodes = [replace(node, id=ids[node.id], parent=ids.get(node.parent)) for node in graph.nodes]
    edges = []
    for edge in rng.sample(graph.edges, len(graph.edges)):
        ends = [ids[edge.source], ids[edge.target]]
        if not graph.directed:
            rng.shuffle(ends)
        edges.append(replace(edge, source=ends[0], target=ends[1]))
    return listed(graph, nodes, edges, rng)


def edited(graph, count, rng):
    """The graph after `count` edits, each of which a person would call one change."""
    nodes, edges = list(graph.nodes), list(graph.edges)
    while count:
        count -= bool(rng.choice(EDITS)(nodes, edges, rng))
    return listed(graph, nodes, edges)


def _pick(items, rng):
    return rng.randrange(len(items)) if items else None


def _rename(nodes, edges, rng):
    if (at := _pick(nodes, rng)) is not None:
        nodes[at] = replace(nodes[at], label=f"{nodes[at].label} {word(rng)}" if rng.random() < 0.5 else word(rng))
        return True
    return False


def _set_attribute(nodes, edges, rng):
    items = rng.choice([nodes, edges])
    if (at := _pick(items, rng)) is not None:
        name = rng.choice([*items[at].attributes, "note"])
        items[at] = replace(items[at], attributes=items[at].attributes | {name: word(rng)})
        return True
    return False


def _add_leaf(nodes, edges, rng):
    at = _pick(nodes, rng)
    name = word(rng)
    nodes.insert(at or 0, Node(name, name, parent=None if at is None else nodes[at].parent))
    return True


def _remove_leaf(nodes, edges, rng):
    held = {node.parent for node in nodes} | {end for edge in edges for end in (edge.source, edge.target)}
    leaves = [at for at, node in enumerate(nodes) if node.id not in held]
    return leaves and nodes.pop(rng.choice(leaves))


def _move(nodes, edges, rng):
    if len(nodes) < 2:
        return False
    at, beside = rng.sample(range(len(nodes)), 2)
    parents = {node.id: node.parent for node in nodes}
    above = nodes[beside].parent
    while above not in (None, nodes[at].id):
        above = parents[above]
    if above is None:
        node = replace(nodes[at], parent=nodes[beside].parent)
        del nodes[at]
        nodes.insert(beside, node)
    return above is None


def _add_edge(nodes, edges, rng):
    if nodes and edges:
        edges.append(Edge(rng.choice(nodes).id, rng.choice(nodes).id, word(rng)))
    return nodes and edges


def _remove_edge(nodes, edges, rng):
    return edges and edges.pop(_pick(edges, rng))


def _change_edge(nodes, edges, rng):
    if (at := _pick(edges, rng)) is not None:
        edges[at] = replace(edges[at], **rng.choice([{"label": word(rng)}, {"target": rng.choice(nodes).id}]))
    return edges


EDITS = [_rename, _set_attribute, _add_leaf, _remove_leaf, _move, _add_edge, _remove_edge, _change_edge]


def random_graph(rng, size, labels="ab", *, directed=True):
    """A graph with everything in it, and so few labels that ties abound."""
    values = [1, 1.0, True, "1", None, [1], [True], {"x": 1}]

    def content():
        attributes = {name: rng.choice(values) for name in ("p", "priority") if rng.random() < 0.15}
        return rng.choice(["", *labels]), rng.choice(["", "", "", "k"]), attributes, rng.choice([1.0] * 6 + [0.0, 0.5])

    nodes = []
    for at in range(size):
        parent = rng.choice(nodes).id if nodes and rng.random() < 0.6 else None
        nodes.append(Node(f"n{at}", *content(), parent, rng.random() < 0.4, rng.random() < 0.2))
    count = rng.randrange(2 * size) if size and rng.random() < 0.7 else 0
    edges = [Edge(rng.choice(nodes).id, rng.choice(nodes).id, *content()) for _ in range(count)]
    return Graph(tuple(nodes), tuple(edges), directed=directed)


def equal(a, b):
    """Whether two graphs differ at most in name, ids and listing order."""
    if (a.directed, _text(a.ranges), _text(a.attributes)) != (b.directed, _text(b.ranges), _text(b.attributes)):
        return False
    first, second = _as_networkx(a), _as_networkx(b)
    return len(first) == len(second) and (not first or nx.vf2pp_is_isomorphic(first, second, node_label="text"))


def _text(*values):
    return json.dumps(json.loads(json.dumps(values), parse_int=float), sort_keys=True)


def _as_networkx(graph):
    """Every edge and link becomes a node between its ends."""
    result = nx.DiGraph()

    def join(source, target, text, both_ways=False):
        middle = len(result)
        result.add_node(middle, text=text)
        result.add_edges_from([(source, middle), (target, middle) if both_ways else (middle, target)])

    for n in graph.nodes:
        result.add_node(n.id, text=_text(n.label, n.kind, n.attributes, n.weight, n.ordered, n.initial))
    for node in graph.nodes:
        if node.parent is not None:
            join(node.parent, node.id, "contains")
        if node.ordered:
            for first, second in pairwise(child.id for child in graph.nodes if child.parent == node.id):
                join(first, second, "next")
    for e in graph.edges:
        join(e.source, e.target, _text(e.label, e.kind, e.attributes, e.weight), not graph.directed)
    return result
