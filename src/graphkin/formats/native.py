"""The native format in YAML or JSON: one machine or a list of them, with `uses` followed through the folder."""

import os
from collections.abc import Iterator

from graphkin.errors import InvalidGraphError
from graphkin.formats.references import Unit, check_copied
from graphkin.formats.session import Links
from graphkin.formats.source import Source
from graphkin.graph import Edge, Graph, Node
from graphkin.graph.document import Draft, parse_document
from graphkin.graph.limits import check_size

EXTENSIONS = (".yaml", ".yml", ".json")


def parse(source: Source) -> Unit:
    document = source.document
    if isinstance(document, list):
        drafts = [parse_document(entry, place=f"$[{index}]") for index, entry in enumerate(document)]
    else:
        drafts = [parse_document(document, name=source.name)]
    unit = Unit({}, drafts)
    for draft in drafts:
        unit.machines.setdefault(draft.graph.name, []).append(draft)
    return unit


def link(unit: Unit, links: Links | None) -> Iterator[Graph]:
    for draft in unit.content:
        yield _Expansion(links).graph(unit, draft) if links and draft.uses else draft.graph


class _Expansion:
    """Copies a machine, and into each node with `uses` the machine that it names."""

    def __init__(self, links: Links) -> None:
        self.links = links
        self.nodes: list[Node] = []
        self.edges: list[Edge] = []
        self.ranges: dict[str, tuple[float, float]] = {}
        self.open: list[Draft] = []
        self.copied = 0

    def graph(self, unit: Unit, draft: Draft) -> Graph:
        self._copy(unit, draft, None, 0)
        own = draft.graph
        return Graph(
            tuple(self.nodes), tuple(self.edges), own.name, own.attributes, self.ranges | own.ranges, own.directed
        )

    def _copy(self, unit: Unit, draft: Draft, holder: str | None, depth: int) -> None:
        prefix = "" if holder is None else f"{holder}/"
        self.open.append(draft)
        depths: dict[str | None, int] = {None: depth}
        for node in draft.graph.nodes:
            depths[node.id] = depths[node.parent] + 1
            check_size(depth=depths[node.id])
            node_id, parent = prefix + node.id, holder if node.parent is None else prefix + node.parent
            attributes, used = node.attributes, None
            if use := draft.uses.get(node.id):
                home, used = self._find(unit, node, use.machine)
                attributes = used.graph.attributes if use.attributes is None else use.attributes
            self.nodes.append(
                Node(node_id, node.label, node.kind, attributes, node.weight, parent, node.ordered, node.initial)
            )
            if used:
                self._take_in(used, node_id)
                self._copy(home, used, node_id, depths[node.id])
        for index, edge in enumerate(draft.graph.edges):
            source, target = draft.inner_ends.get(index) or (edge.source, edge.target)
            self.edges.append(
                Edge(prefix + source, prefix + target, edge.label, edge.kind, edge.attributes, edge.weight)
            )
        self.open.pop()

    def _take_in(self, used: Draft, holder: str) -> None:
        graph = used.graph
        longest_id = len(holder) + max((len(node.id) for node in graph.nodes), default=0)
        # Each copy gets a path id of its own, so very long ids count as several nodes.
        self.copied += (len(graph.nodes) + len(graph.edges)) * (1 + longest_id // 1000) + len(graph.ranges)
        check_copied(self.copied)
        for key, (low, high) in graph.ranges.items():
            known_low, known_high = self.ranges.get(key, (low, high))
            self.ranges[key] = (min(low, known_low), max(high, known_high))

    def _find(self, unit: Unit, node: Node, name: str) -> tuple[Unit, Draft]:
        homes = [unit] if name in unit.machines else self.links.in_folder(unit, name)
        found = [(home, draft) for home in homes for draft in home.machines[name]]
        place = f"node {node.id!r} of {self.open[-1].graph.name!r} uses {name!r}"
        if not found:
            raise InvalidGraphError(f"{place}, but no readable machine of this file or its folder has that name")
        if len(found) > 1:
            files = ", ".join(os.path.basename(home.path) for home in homes)
            raise InvalidGraphError(f"{place}, but several machines have that name (in {files})")
        if any(draft is found[0][1] for draft in self.open):
            cycle = " -> ".join([*(draft.graph.name for draft in self.open), name])
            raise InvalidGraphError(f"{place}, which makes a cycle: {cycle}")
        return found[0]
