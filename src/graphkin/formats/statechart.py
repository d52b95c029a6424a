"""What all statechart readers share: pseudo-nodes for missing ends, and the order of transitions where it decides."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from graphkin.errors import InvalidGraphError
from graphkin.graph import Edge, Graph, Node
from graphkin.graph.limits import MAX_DEPTH, MAX_EDGES, MAX_NODES, check_size

_NO_ATTRIBUTES: dict[str, Any] = {}


class Statechart:
    """Collects states, each after its parent, and transitions in their order; `graph` ends it.

    With `by_prefix`, events match as in SCXML: `error` also catches `error.send`, and `*` catches all.
    """

    def __init__(self, *, by_prefix: bool = False) -> None:
        self.nodes: dict[str, Node] = {}
        self._depths: dict[str | None, int] = {None: 0}
        self._edges: list[Edge] = []
        self._leaving: defaultdict[str | None, list[int]] = defaultdict(list)
        """The transitions of each state. A transition is known by the index of its first edge."""
        self._event_lists: dict[int, list[str]] = {}
        self._edge_counts: dict[int, int] = {}
        """These two hold only the transitions that have several."""
        self._by_prefix = by_prefix

    def state(
        self,
        id: str,
        label: str | None = None,
        kind: str = "",
        attributes: dict[str, Any] | None = None,
        parent: str | None = None,
        initial: bool = False,
    ) -> None:
        """Add a state. Without a label, its id is its label."""
        if id in self.nodes:
            raise InvalidGraphError(f"duplicate id {id!r}")
        depth = self._depths[id] = self._depths[parent] + 1
        if depth > MAX_DEPTH or len(self.nodes) >= MAX_NODES:
            check_size(nodes=len(self.nodes) + 1, depth=depth)
        label = id if label is None else label
        self.nodes[id] = Node(id, label, kind, attributes or _NO_ATTRIBUTES, 1.0, parent, False, initial)

    def mark_initial(self, id: str) -> None:
        self.nodes[id] = replace(self.nodes[id], initial=True)

    def transition(
        self,
        source: str | None,
        targets: Sequence[str],
        events: str | Iterable[str] = "",
        attributes: dict[str, Any] | None = None,
        kind: str = "",
    ) -> None:
        """Add a transition: one edge for each target, or an `internal` self-loop if there is none.

        A source of None is the whole machine. An end that is never added as a state becomes an `external` node.
        `events` is one event, which may hold spaces, or a list of several.
        """
        edges = self._edges
        index = len(edges)
        if index >= MAX_EDGES:
            check_size(edges=index + 1)
        self._leaving[source].append(index)
        if not isinstance(events, str):
            listed = sorted(set(events))
            if len(listed) > 1:
                self._event_lists[index] = listed
            events = " ".join(listed)
        start = source or ""  # the whole machine gets its node, and so its id, at the end
        if len(targets) == 1:
            edges.append(Edge(start, targets[0], events, kind, attributes or _NO_ATTRIBUTES))
        elif targets:
            check_size(edges=index + len(targets))
            self._edge_counts[index] = len(targets)
            edges += [Edge(start, target, events, kind, attributes or _NO_ATTRIBUTES) for target in targets]
        else:
            edges.append(Edge(start, start, events, kind or "internal", attributes or _NO_ATTRIBUTES))

    def graph(self, name: str = "", attributes: dict[str, Any] | None = None) -> Graph:
        nodes, edges = self.nodes, self._edges
        for source, transitions in self._leaving.items():
            if len(transitions) > 1 and self._may_compete(transitions):
                self._add_priorities(source, transitions)
        if None in self._leaving:
            self._add_any_node(self._leaving[None])
        for end in [*self._leaving, *[edge.target for edge in edges if edge.target not in nodes]]:
            if end not in nodes and end is not None:
                self.state(end, kind="external")
        return Graph(tuple(nodes.values()), tuple(edges), name, attributes or {})

    def unused_id(self, wish: str) -> str:
        """An id that no state has so far."""
        while wish in self.nodes:
            wish += "'"
        return wish

    def _add_any_node(self, transitions: list[int]) -> None:
        anywhere = self.unused_id("*")
        self.state(anywhere, "", "any")
        for first in transitions:
            for index in range(first, first + self._edge_counts.get(first, 1)):
                edge = self._edges[index]
                self._edges[index] = replace(edge, source=anywhere, target=edge.target or anywhere)

    def _may_compete(self, transitions: list[int]) -> bool:
        """A quick test that spares most states the ranking."""
        seen = set()
        for index in transitions:
            event = self._edges[index].label
            if event in seen or index in self._event_lists or (self._by_prefix and ("." in event or event == "*")):
                return True
            seen.add(event)
        return False

    def _add_priorities(self, source: str | None, transitions: list[int]) -> None:
        """Rank each transition that competes with another from the same state for some event.

        The rank is one more than that of the earlier competitors, so moving a transition past others that it does not
        compete with changes nothing. All transitions out of a fork are taken, so they never compete.
        """
        if source in self.nodes and self.nodes[source].kind == "fork":
            return
        edges = self._edges
        by_timer: defaultdict[str, list[int]] = defaultdict(list)
        for index in transitions:
            attributes = edges[index].attributes
            by_timer[str(attributes["after"]) if "after" in attributes else ""].append(index)
        for rivals in by_timer.values():
            for index, rank in self._ranked(rivals):
                edge = edges[index]
                attributes = {**edge.attributes, "priority": rank}
                edges[index] = Edge(edge.source, edge.target, edge.label, edge.kind, attributes)
                if index in self._edge_counts:
                    for other in range(index + 1, index + self._edge_counts[index]):
                        edges[other] = replace(edges[other], attributes=attributes)

    def _ranked(self, transitions: list[int]) -> Iterable[tuple[int, int]]:
        """Those of the transitions that have a competitor among them, each with its rank."""
        labels = [self._edges[index].label for index in transitions]
        if labels.count(labels[0]) == len(labels) > 1:
            return zip(transitions, range(1, len(labels) + 1), strict=True)
        events = [self._event_lists.get(index) or [label] for index, label in zip(transitions, labels, strict=True)]
        ranks = zip(transitions, self._ranks(events), reversed(self._ranks(events[::-1])), strict=True)
        return [(index, rank) for index, rank, rank_from_end in ranks if rank > 1 or rank_from_end > 1]

    def _ranks(self, event_lists: list[list[str]]) -> list[int]:
        named: dict[str, int] = {}  # the highest rank so far among the transitions that name an event
        caught: dict[str, int] = {}  # the same among those that name an event which this one catches
        ranks = []
        for events in event_lists:
            rank, wider = 1, []
            for event in events:
                rank = max(rank, named.get(event, 0) + 1, caught.get(event, 0) + 1)
                if self._by_prefix:
                    wider += _wider(event)
            for prefix in wider:
                if named.get(prefix, 0) >= rank:
                    rank = named[prefix] + 1
            for event in events:
                named[event] = rank
            for prefix in wider:
                caught[prefix] = max(rank, caught.get(prefix, 0))
            ranks.append(rank)
        return ranks


@lru_cache(maxsize=1024)
def _wider(event: str) -> list[str]:
    """The other descriptors that catch an event: `*`, `a` and `a.b` for `a.b.c`."""
    if event in ("", "*"):
        return []
    steps = event.split(".", 16)
    return ["*", *(".".join(steps[:count]) for count in range(1, len(steps)))]
