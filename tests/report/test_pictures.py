import random
import re
from itertools import combinations

import pytest
from lxml import etree

import graphkin as gk
from graphkin.graph import Edge, Graph, Node
from graphkin.report.drawing import layout
from graphkin.report.drawing.planning import plan_of, simplified
from graphkin.report.drawing.scene import scene_of
from tests.cli.samples import AFTER, BEFORE, KEEPER, WRAPPED, chain, tangle
from tests.naive import random_machine


@pytest.fixture
def in_process(monkeypatch):
    """Spares the start of a process for each layout."""
    monkeypatch.setattr(layout, "_in_child", layout._lay_out_here)


def texts(svg, style=None):
    """The texts of a picture, or of its groups with a class."""
    where = f"//*[contains(concat(' ', @class, ' '), ' {style} ')]" if style else ""
    return etree.fromstring(svg.encode()).xpath(f"{where}//*[local-name() = 'text']/text()")


def keys(svg):
    return {key for listed in re.findall('data-keys="(.*?)"', svg) for key in listed.split()}


def holds(outer, inner, slack=1.0):
    return all(
        outer[i] - slack <= inner[i] and inner[i] + inner[i + 2] <= outer[i] + outer[i + 2] + slack for i in (0, 1)
    )


def apart(a, b):
    return any(a[i] + a[i + 2] <= b[i] + 1 or b[i] + b[i + 2] <= a[i] + 1 for i in (0, 1))


def test_graphs_matches_and_diffs_draw_themselves():
    assert "CoverGoal" in texts(gk.read(KEEPER)._repr_svg_())
    assert "AvoidCollisions" in texts(gk.compare(KEEPER, WRAPPED)._repr_svg_(), "unpaired")
    assert "SoundAlarm" in texts(gk.diff(BEFORE, AFTER)._repr_svg_(), "removed")
    assert gk.read(BEFORE).to_html().startswith("<!doctype html>")
    assert "0 nodes" in texts(Graph().to_svg())


def test_every_mark_has_a_sign_and_the_rest_is_folded():
    svg = gk.diff(BEFORE, AFTER).to_svg()
    assert {"+", "RetryUntilSuccessful"} <= set(texts(svg, "added"))
    assert {"−", "SoundAlarm"} <= set(texts(svg, "removed"))
    assert {"Δ", "distance: 2.0 → 3.5"} <= set(texts(svg, "modified"))
    assert {"Aa", "was Rounds"} <= set(texts(svg, "renamed"))
    assert {"→", "moved from Rounds"} <= set(texts(svg, "moved"))
    assert "… 4 unchanged" in texts(svg) and "Dock" not in texts(svg)
    assert texts(svg).index("SeesIntruder") < texts(svg).index("SoundAlarm") < texts(svg).index("Follow")


@pytest.mark.parametrize("seed", range(40))
def test_boxes_nest_and_never_overlap(in_process, seed):
    plan = plan_of(simplified(scene_of(random_machine(random.Random(seed), 14), detailed=True)), 1.6)
    (placed,) = layout.lay_out([plan])
    places = placed.rectangles
    assert len(placed.routes) == len(plan.links)
    for number, shape in enumerate(plan.shapes):
        assert holds((0, 0, placed.width, placed.height), places[number])
        if shape.parent >= 0:
            assert (apart if plan.shapes[shape.parent].tree else holds)(places[shape.parent], places[number])
    for (i, first), (k, second) in combinations(enumerate(plan.shapes), 2):
        assert first.parent != second.parent or apart(places[i], places[k])


def test_a_behaviour_tree_is_a_tree_in_order():
    plan = plan_of(scene_of(gk.read(BEFORE), detailed=False), 1.6)
    places = layout.lay_out([plan])[0].rectangles
    for number, shape in enumerate(plan.shapes[1:], 1):
        assert places[number].x > places[shape.parent].x + places[shape.parent].width
    heights = [places[number].y for number, shape in enumerate(plan.shapes) if shape.parent == 0]
    assert heights == sorted(heights) and len(heights) == 3


@pytest.mark.parametrize("seed", range(40))
def test_every_change_and_pair_can_be_found_in_its_picture(in_process, seed):
    rng = random.Random(seed)
    a, b = random_machine(rng, 7), random_machine(rng, 7)
    diff = gk.diff(a, b)
    assert keys(diff.to_svg()) == {f"c{number}" for number in range(len(diff.changes))}
    match = gk.compare(a, b, hierarchy=("across", "attribute", "structural", "flat")[seed % 4])
    assert keys(match.to_svg()) >= {f"p{number + 1}" for number in range(len(match.pairs))}


def test_a_large_graph_is_folded_and_says_how_much(in_process):
    svg = Graph.from_dict(chain([f"s{number}" for number in range(3000)])).to_svg()
    assert "… 2,750 more" in texts(svg)
    assert keys(svg) >= {f"n{number}" for number in range(3000)}


def test_a_change_deep_in_a_large_graph_stays_in_view(in_process):
    def towers(last):
        nodes = [
            Node(f"{t}.{n}", last if (t, n) == (7, 149) else f"s{t}.{n}", parent=f"{t}.{n - 1}" if n else None)
            for t in range(20)
            for n in range(150)
        ]
        return Graph(tuple(nodes), (Edge("0.0", "1.0"),))

    shown = texts(gk.diff(towers("deepest one"), towers("deepest two")).to_svg())
    assert "was deepest one" in shown and len(shown) < 30


def test_a_tangle_is_refused(monkeypatch):
    dense = Graph.from_dict(tangle(1, nodes=100, edges=3000))
    with pytest.raises(gk.GraphkinError, match="too large to draw"):
        dense.to_svg()
    assert dense._repr_svg_() is None
    monkeypatch.setattr(layout, "MOST_SECONDS", 0.001)
    with pytest.raises(gk.GraphkinError, match="too tangled"):
        gk.read(KEEPER).to_svg()


def test_pictures_are_the_same_every_time():
    undirected = Graph.from_dict(tangle(1, nodes=12, edges=16) | {"directed": False})
    for graph in (gk.read(WRAPPED), undirected):
        assert graph.to_svg() == graph.to_svg()


def test_every_real_machine_is_drawn(shared, in_process):
    for graph in gk.read_all(shared / "machines", on_error=lambda _: None):
        assert keys(graph.to_svg()) >= {f"e{number}" for number in range(len(graph.edges))}, graph.path
