"""The measures by enumeration, written from their definitions. It shares only the Graph, Node and Edge records with
the package, and is far too slow for anything but graphs of a few nodes.

    score(a, b, **options)            the best similarity
    rescore(a, b, pairs, **options)   the similarity that one mapping reaches
    distance(a, b, **options)         the edit distance
    random_machine(rng, size)         a seeded machine with everything that the model allows
    disguised(graph, rng)             an equal graph with other ids, listed in another order

`measure` must be named (`weighted` if not), and `labels` is `exact` (if not named), `levenshtein` or a function.
"""

from itertools import combinations, pairwise, permutations, product
from types import SimpleNamespace

from graphkin.graph import Edge, Graph, Node

DEFAULTS = {
    "measure": "weighted",
    "hierarchy": "across",
    "labels": "exact",
    "depth": None,
    "contains": False,
    "threshold": 0.0,
    "split_cost": 1.0,
    "use_weights": False,
    "part_weights": (1, 1, 1),
    "edge_structure": 0.0,
    "link_weight": 1.0,
    "unnamed_weight": 1.0,
    "divisor": "max",
    "pins": (),
    "paper": False,
} | {f"{what}_{edit}": 1.0 for what in ("node", "edge") for edit in ("insert", "delete", "relabel")}


def score(a, b, **options):
    return Twin(a, b, options).similarity()


def rescore(a, b, pairs, **options):
    return Twin(a, b, options).similarity(list(pairs))


def distance(a, b, **options):
    return 1 / score(a, b, **options | {"measure": "edit"}) - 1


def levenshtein(x, y):
    row = list(range(len(y) + 1))
    for i, letter in enumerate(x, 1):
        above, row = row, [i]
        for k, other in enumerate(y, 1):
            row.append(min(above[k] + 1, row[-1] + 1, above[k - 1] + (letter != other)))
    return 1 - row[-1] / max(len(x), len(y), 1)


def ratio(above, below):
    return above / below if below else 1.0


def injections(firsts, seconds):
    """Every partial one-to-one mapping, as a list of pairs."""
    for size in range(min(len(firsts), len(seconds)) + 1):
        for chosen in combinations(firsts, size):
            for images in permutations(seconds, size):
                yield list(zip(chosen, images, strict=True))


def relations(firsts, seconds):
    """Every set of pairs."""
    pairs = list(product(firsts, seconds))
    for size in range(len(pairs) + 1):
        yield from map(list, combinations(pairs, size))


def children(graph, parent):
    return [node for node in graph.nodes if node.parent == parent]


def stays(node):
    return node.ordered or node.kind == "parallel"


def changed(element, **fields):
    return type(element)(**{name: getattr(element, name) for name in element.__struct_fields__} | fields)


def flatten(graph, depth=None):
    """Dissolve the top level's plain composites one at a time, level after level."""
    for _ in range(len(graph.nodes) if depth is None else depth):
        for composite in children(graph, None):
            if children(graph, composite.id) and not stays(composite):
                graph = dissolve(graph, composite)
    return graph


def dissolve(graph, composite):
    inner = [node.id for node in children(graph, composite.id)]
    starts = [node.id for node in children(graph, composite.id) if node.initial] or inner
    edges = []
    for edge in graph.edges:
        for source in inner if edge.source == composite.id else [edge.source]:
            if edge.kind == "internal" and edge.source == edge.target:
                edges.append(changed(edge, source=source, target=source))
            else:
                targets = starts if edge.target == composite.id else [edge.target]
                edges += [changed(edge, source=source, target=target) for target in targets]
    nodes = [
        changed(node, parent=None, initial=composite.initial and node.id in starts) if node.id in inner else node
        for node in graph.nodes
        if node is not composite
    ]
    return Graph(tuple(nodes), tuple(edges), ranges=graph.ranges, directed=graph.directed)


def next_links(graph, composite):
    row = children(graph, composite.id) if composite is not None and composite.ordered else []
    return [Edge(x.id, y.id, kind="<next>") for x, y in pairwise(row)]


def whole(graph):
    """The nodes and edges of the `across` mode."""
    edges = list(graph.edges)
    for node in graph.nodes:
        edges += next_links(graph, node)
        edges += [Edge(node.id, child.id, kind="<contains>") for child in children(graph, node.id)]
        edges += [Edge(node.id, node.id, kind="<initial>")] * node.initial
    return list(graph.nodes), edges


def level(graph, composite):
    """The children of a composite (None for the top level), and the edges among them after lifting."""
    nodes = children(graph, composite and composite.id)
    holder = {node.id: node.id for node in nodes}
    for node in graph.nodes:
        if node.parent in holder:
            holder[node.id] = holder[node.parent]
    edges = next_links(graph, composite)
    for edge in graph.edges:
        if edge.source in holder and edge.target in holder:
            source, target = holder[edge.source], holder[edge.target]
            if source != target or edge.source == edge.target == source:
                edges.append(changed(edge, source=source, target=target))
    return nodes, edges


class Twin:
    def __init__(self, a, b, options):
        assert set(options) <= set(DEFAULTS), f"the twin does not know {set(options) - set(DEFAULTS)}"
        name = options.get("measure", "")
        if name.isupper():
            measure = {"AT": "attribute", "ED": "edit", "CS": "correspondence", "WS": "weighted"}[name[:2]]
            hierarchy = {"S": "structural", "F": "flat"}.get(name[2], "attribute")
            options = {"labels": "levenshtein"} | options | {"measure": measure, "hierarchy": hierarchy, "paper": True}
        self.o = SimpleNamespace(**DEFAULTS | options)
        self.attributes = a.attributes, b.attributes
        if self.o.hierarchy == "flat":
            a, b = flatten(a, self.o.depth), flatten(b, self.o.depth)
        self.a, self.b = a, b
        self.directed = a.directed and b.directed

    def similarity(self, pairs=None):
        if self.o.measure == "attribute":
            return self.of_attributes(*self.attributes)
        if self.o.hierarchy == "across":
            return self.best(whole(self.a), whole(self.b), pairs, self.o.pins)
        return self.best(level(self.a, None), level(self.b, None), pairs, self.o.pins)

    def best(self, first, second, pairs=None, pins=()):
        first, second = [[list(map(self.weighed, part)) for part in side] for side in (first, second)]
        (a_nodes, a_edges), (b_nodes, b_edges) = first, second
        of_nodes, of_edges = self.of_nodes, self.of_edges
        if self.o.measure == "edit":
            of_nodes, of_edges = self.relabel_node, self.relabel_edge
        nodes = {(x.id, y.id): of_nodes(x, y) for x in a_nodes for y in b_nodes}
        edges = {
            (e, f): of_edges(x, y)
            for (e, x), (f, y) in product(enumerate(a_edges), enumerate(b_edges))
            if x.kind == y.kind or (self.o.contains and (x.kind, y.kind) == ("", "<next>"))
        }
        every = relations if self.o.measure == "correspondence" else injections
        mappings = every([x.id for x in a_nodes], [y.id for y in b_nodes])
        if pairs is not None:
            assert set(pairs) <= set(nodes), "a pair names a node that takes no part"
            assert every is relations or len(pairs) == len(dict(pairs)) == len(set(dict(pairs).values()))
            mappings = [pairs]
        rate = getattr(self, self.o.measure)
        return max(
            rate(first, second, {pair: nodes[pair] for pair in mapping}, self.joined(first, second, edges, mapping))
            for mapping in mappings
            if set(pins) <= set(mapping)
        )

    def weighed(self, x):
        if x.kind.startswith("<"):
            return changed(x, weight=self.o.link_weight)
        return changed(x, weight=x.weight * self.o.unnamed_weight) if x.label.lower() in ("", x.kind.lower()) else x

    def joined(self, first, second, edges, mapping):
        """The edge pairs whose ends are paired."""
        found = {}
        for (e, f), value in edges.items():
            x, y = first[1][e], second[1][f]
            along = (x.source, y.source) in mapping and (x.target, y.target) in mapping
            against = (x.source, y.target) in mapping and (x.target, y.source) in mapping
            if along or (against and not self.directed):
                found[e, f] = value
        return found

    def weighted(self, first, second, nodes, edges):
        def weight(x, y):
            both = (x.weight + y.weight) / 2 if self.o.divisor == "max" else (x.weight * y.weight) ** 0.5
            return x.weight if self.o.contains else both

        ours, theirs = ({x.id: x for x in side[0]} for side in (first, second))
        gain = sum(weight(ours[x], theirs[y]) * value for (x, y), value in nodes.items())
        gain += best_matching({(e, f): weight(first[1][e], second[1][f]) * value for (e, f), value in edges.items()})
        sums = [[sum(x.weight for x in part) for part in side] for side in (first, second)]
        both = sum(map(max, *sums)) if self.o.divisor == "max" else sum(sums[0] + sums[1]) / 2
        return ratio(gain, sum(sums[0]) if self.o.contains else both)

    def edit(self, first, second, nodes, edges):
        def cost(name, element):
            given = getattr(self.o, name)
            return given(element) if callable(given) else given

        total = sum(
            min(relabel, cost("node_delete", self.a.by_id[x]) + cost("node_insert", self.b.by_id[y]))
            for (x, y), relabel in nodes.items()
        )
        total += sum(cost("node_delete", x) for x in first[0] if x.id not in {pair[0] for pair in nodes})
        total += sum(cost("node_insert", y) for y in second[0] if y.id not in {pair[1] for pair in nodes})
        delete, insert = [cost("edge_delete", x) for x in first[1]], [cost("edge_insert", y) for y in second[1]]
        saved = best_matching({(e, f): delete[e] + insert[f] - relabel for (e, f), relabel in edges.items()})
        return 1 / (1 + total + sum(delete) + sum(insert) - saved)

    def correspondence(self, first, second, nodes, edges):
        def weight(x):
            return x.weight if self.o.use_weights else 1

        def best_partner(table, side, key):
            values = [value for pair, value in table.items() if pair[side] == key]
            return max([value for value in values if value >= self.o.threshold - 1e-12], default=0)

        features = splits = 0
        for side, (own_nodes, own_edges) in enumerate((first, second)):
            features += sum(weight(x) * best_partner(nodes, side, x.id) for x in own_nodes)
            features += sum(weight(x) * best_partner(edges, side, e) for e, x in enumerate(own_edges))
            splits += sum(sum(pair[side] == x.id for pair in nodes) > 1 for x in own_nodes)
        divisor = sum(max(sum(map(weight, x)), sum(map(weight, y))) for x, y in zip(first, second, strict=True))
        return ratio(features / 2 - self.o.split_cost * splits, divisor)

    def of_text(self, x, y):
        if x == y or (self.o.contains and x == "*"):
            return 1.0
        if callable(self.o.labels):
            return self.o.labels(*sorted((x, y)))
        return {"exact": 0.0, "levenshtein": levenshtein(x, y)}[self.o.labels]

    def of_value(self, name, x, y):
        if isinstance(x, str) and isinstance(y, str):
            return self.of_text(x, y)
        if type(x) not in (int, float) or type(y) not in (int, float):
            return float(x == y and isinstance(x, bool) == isinstance(y, bool))
        ends = [end for graph in (self.a, self.b) for end in graph.ranges.get(name, ())]
        length = max(ends) - min(ends) if ends else max(abs(x), abs(y))
        return max(0.0, 1 - abs(x - y) / length) if length else float(x == y)

    def of_attributes(self, x, y):
        return ratio(sum(self.of_value(name, x[name], y[name]) for name in x if name in y), max(len(x), len(y)))

    def mean(self, x, y, names):
        parts = {
            "label": self.of_text(x.label, y.label),
            "kind": float(x.kind == y.kind),
            "attributes": self.of_attributes(x.attributes, y.attributes),
        }
        weights = dict(zip(parts, self.o.part_weights, strict=True))
        present = [name for name in names if getattr(x, name) or getattr(y, name)]
        return ratio(sum(weights[name] * parts[name] for name in present), sum(weights[name] for name in present))

    def own(self, x, y):
        if self.o.paper and x.attributes and y.attributes:
            return self.of_attributes(x.attributes, y.attributes)
        return self.mean(x, y, ("label", "kind", "attributes"))

    def with_inside(self, x, y, own):
        if self.o.hierarchy not in ("structural", "flat") or not (children(self.a, x.id) and children(self.b, y.id)):
            return own
        inside = self.best(level(self.a, x), level(self.b, y))
        return (inside + own) / 2 if stays(x) or stays(y) else inside

    def of_nodes(self, x, y):
        return self.with_inside(x, y, self.own(x, y))

    def of_edges(self, x, y):
        return self.o.edge_structure + (1 - self.o.edge_structure) * self.mean(x, y, ("label", "attributes"))

    def relabel_node(self, x, y):
        given = self.o.node_relabel
        return 1 - self.with_inside(x, y, 1 - given(x, y)) if callable(given) else given * (1 - self.of_nodes(x, y))

    def relabel_edge(self, x, y):
        given = self.o.edge_relabel
        return given(x, y) if callable(given) else given * (1 - self.of_edges(x, y))


def best_matching(gains):
    """The most that pairs can gain when no first and no second is used twice: every set of used seconds is tried."""
    total = 0.0
    while gains:
        group = {next(iter(gains))}
        while linked := {p for p in gains if p not in group and any(p[0] == q[0] or p[1] == q[1] for q in group)}:
            group |= linked
        best = {frozenset(): 0.0}
        for first in {pair[0] for pair in group}:
            for (used, value), second in product(list(best.items()), [pair[1] for pair in group if pair[0] == first]):
                if second not in used:
                    best[used | {second}] = max(best.get(used | {second}, 0.0), value + gains[first, second])
        total += max(best.values())
        gains = {pair: gain for pair, gain in gains.items() if pair not in group}
    return total


LABELS = ("", "go", "go", "goal", "goes", "kick", "pick")
VALUES = {"speed": (0, 1, 2.5, 4, -1), "note": ("go", "goal", "kick", 1), "flag": (True, False, 1, [1, 2], None)}


def random_machine(rng, size, *, nesting=0.4, edges=None, weights=True, attributes=True, directed=True):
    """A machine of `size` nodes from a `random.Random`. It has up to 1.5 edges a node unless `edges` says how many."""

    def details():
        names = [name for name in VALUES if attributes and rng.random() < 0.2]
        return {
            "label": rng.choice(LABELS),
            "attributes": {name: rng.choice(VALUES[name]) for name in names},
            "weight": rng.choice((1.0, 1.0, 1.0, 0.5, 0.3, 0.0)) if weights else 1.0,
        }

    nodes = []
    for number in range(size):
        parent = rng.choice(nodes).id if nodes and rng.random() < nesting else None
        kind = rng.choice(("", "", "", "", "parallel", "final"))
        flags = {"ordered": rng.random() < 0.25, "initial": rng.random() < 0.25}
        nodes.append(Node(f"n{number}", kind=kind, parent=parent, **flags, **details()))
    parents = {node.parent for node in nodes}
    nodes = [node if node.id in parents else changed(node, ordered=False) for node in nodes]
    arrows = []
    for _ in range(0 if not size else rng.randint(0, size * 3 // 2) if edges is None else edges):
        source, target = rng.choice(nodes).id, rng.choice(nodes).id
        if arrows and rng.random() < 0.2:
            source, target = arrows[-1].source, arrows[-1].target
        kind = rng.choice(("", "", "", "internal" if source == target else "message"))
        arrows.append(Edge(source, target, kind=kind, **details()))
    ranges = rng.choice(({}, {"speed": (0.0, 5.0)}, {"speed": (-2.0, 2.0)})) if attributes else {}
    return Graph(tuple(nodes), tuple(arrows), attributes=details()["attributes"], ranges=ranges, directed=directed)


def disguised(graph, rng):
    """An equal graph: other ids, and another listing order except inside ordered composites."""
    numbers = rng.sample(range(len(graph.nodes)), len(graph.nodes))
    ids = {node.id: f"x{number}" for node, number in zip(graph.nodes, numbers, strict=True)} | {None: None}
    nodes, waiting = [], [None]
    while waiting:
        parent = waiting.pop(rng.randrange(len(waiting)))
        row = list(graph.children.get(parent, ()))
        if parent is None or not graph.by_id[parent].ordered:
            rng.shuffle(row)
        nodes += [changed(node, id=ids[node.id], parent=ids[parent]) for node in row]
        waiting += [node.id for node in row]
    edges = [changed(edge, source=ids[edge.source], target=ids[edge.target]) for edge in graph.edges]
    rng.shuffle(edges)
    return Graph(tuple(nodes), tuple(edges), "disguised", graph.attributes, graph.ranges, graph.directed)
