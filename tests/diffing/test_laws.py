"""What holds for any two graphs."""

import random
from collections import Counter

import pytest

import graphkin as gk
from graphkin.diffing import gains
from tests.diffing.edits import disguised, edited, equal, random_graph
from tests.naive import best_matching, injections

NAMES = [f"state{number}" for number in range(12)]
OPTIONS = [{"measure": "edit"}, {"measure": "WSS"}, {"measure": "CSF"}, {"labels": "exact"}, {"budget": 0}]


def random_pair(seed, most):
    rng = random.Random(seed)
    a = random_graph(rng, rng.randrange(most), rng.choice(["a", "ab", NAMES]), directed=rng.random() < 0.8)
    if seed % 5 == 0:
        return a, random_graph(rng, rng.randrange(most), directed=rng.random() < 0.8)
    return a, disguised(edited(a, rng.randrange(4), rng), rng)


@pytest.mark.parametrize(("options", "trials"), [({}, 500), *((options, 40) for options in OPTIONS)], ids=str)
def test_a_diff_is_empty_exactly_for_equal_graphs_and_applies(options, trials):
    empty = 0
    for seed in range(trials):
        a, b = random_pair(seed, 7 if options else 12)
        found = gk.diff(a, b, **options)
        assert bool(found) != equal(a, b), seed
        assert equal(found.apply(a), b), seed
        empty += not found
    assert 0 < empty < trials / 2


def naive_gain(a, b, pairs):
    """The diff's measure with exact labels, from its description."""

    def values(element):
        return {
            (name, type(value) is bool, str(value).replace("1.0", "1")) for name, value in element.attributes.items()
        }

    def content(x):
        return x.label, x.kind, frozenset(values(x)), x.weight, getattr(x, "ordered", None)

    def shared(x, y, label, value):
        total = (label if x.label else 1) * (x.label == y.label) + (content(x) == content(y))
        return total + len(x.attributes.keys() & y.attributes.keys()) + value * len(values(x) & values(y))

    def names(x, y, key):
        return x.label != "" and key(x) == key(y) and all(Counter(map(key, g.nodes))[key(x)] == 1 for g in (a, b))

    def ends(source, target):
        return (source, target) if a.directed and b.directed else frozenset((source, target))

    def links(graph):
        found = [(n.parent, n.id, 5) for n in graph.nodes if n.parent] + [
            (n.id, n.id, 1) for n in graph.nodes if n.initial
        ]
        rows = [graph.children.get(node.id, []) for node in graph.nodes if node.ordered]
        return found + [(row[at - 1].id, row[at].id, 2) for row in rows for at in range(1, len(row))]

    total = 0
    for x, y in ((a.by_id[x], b.by_id[y]) for x, y in pairs.items()):
        total += shared(x, y, gains.NODE_LABEL, gains.NODE_VALUE) + (gains.NODE_KIND if x.kind else 1) * (
            x.kind == y.kind
        )
        total += gains.NAME * (names(x, y, lambda node: node.label) or names(x, y, content))
    theirs = {(ends(source, target), worth) for source, target, worth in links(b)}
    total += sum(w for s, t, w in links(a) if s in pairs and t in pairs and (ends(pairs[s], pairs[t]), w) in theirs)
    for bundle, kind in {(ends(edge.source, edge.target), edge.kind) for edge in b.edges}:
        rows = [e for e in a.edges if {e.source, e.target} <= pairs.keys() and e.kind == kind]
        rows = [e for e in rows if ends(pairs[e.source], pairs[e.target]) == bundle]
        columns = [f for f in b.edges if (ends(f.source, f.target), f.kind) == (bundle, kind)]
        total += best_matching(
            {
                (i, k): gains.EDGE + shared(e, f, gains.EDGE_LABEL, 1)
                for i, e in enumerate(rows)
                for k, f in enumerate(columns)
            }
        )
    return total


def test_the_mapping_is_the_best_of_all():
    for seed in range(150):
        a, b = random_pair(seed, 5)
        found = gk.diff(a, b, labels="exact")
        best = max(naive_gain(a, b, dict(pairs)) for pairs in injections(list(a.by_id), list(b.by_id)))
        problem = gains.SharedFacts(gains.literal_view(a), gains.literal_view(b), True, [], None)
        assert found.proven
        assert found.similarity * problem.most == pytest.approx(best), seed
