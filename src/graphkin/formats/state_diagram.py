"""What PlantUML and Mermaid state diagrams share: blocks, regions, `[*]`, `[H]` and the text on states and arrows."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from graphkin.formats.statechart import Statechart
from graphkin.formats.uml_labels import Trigger, behaviour_lines, parse_behaviour, parse_trigger
from graphkin.graph import Graph
from graphkin.graph.limits import check_size

_HISTORY_DEPTHS = {"[H]": "shallow", "[H*]": "deep"}


@dataclass(eq=False)
class State:
    name: str
    owner: "State | None" = None
    region: int = 0
    """Which of the owner's regions holds this state."""
    label: str | None = None
    kind: str = ""
    texts: dict[str, list[str]] = field(default_factory=dict)
    """The parts of each attribute."""
    regions: int = 1
    initial: bool = False

    def attributes(self) -> dict[str, str]:
        return {key: "; ".join(parts) for key, parts in self.texts.items() if parts}

    def lineage(self) -> Iterator["State"]:
        """This state and those around it, outwards."""
        state: State | None = self
        while state is not None:
            yield state
            state = state.owner


class Scope(NamedTuple):
    """One region of a block."""

    owner: State
    region: int = 0


class _Arrow(NamedTuple):
    source: State
    target: State | None
    trigger: Trigger


class StateDiagram:
    """Collects a diagram while a reader goes through its lines. The reader decides which state a name stands for."""

    def __init__(self) -> None:
        self.root = State("", label="")
        self.scope = Scope(self.root)
        self.blocks: list[tuple[Scope, int]] = []
        """For each open block, the scope around it and the line that opened it."""
        self._states: list[State] = []
        self._arrows: list[_Arrow] = []
        self._pseudo: dict[tuple[Scope, str, bool], State] = {}

    def add(self, name: str, scope: Scope, label: str | None = None, kind: str = "") -> State:
        self._states.append(state := State(name, *scope, label, kind))
        check_size(nodes=len(self._states))
        return state

    def open(self, state: State, line: int) -> None:
        self.blocks.append((self.scope, line))
        check_size(depth=len(self.blocks))
        self.scope = Scope(state)

    def close(self) -> None:
        self.scope = self.blocks.pop()[0]

    def divide(self) -> None:
        """Start the next concurrent region of the open block."""
        owner, region = self.scope
        self.scope = Scope(owner, region + 1)
        owner.regions = max(owner.regions, region + 2)

    def pseudo(self, symbol: str, scope: Scope, is_source: bool) -> State:
        """The state that `[*]`, `[H]` or `[H*]` stands for in a scope."""
        symbol = symbol.upper()
        key = (scope, symbol, is_source and symbol == "[*]")
        if key not in self._pseudo:
            kind = "history" if symbol in _HISTORY_DEPTHS else "start" if is_source else "final"
            self._pseudo[key] = state = self.add(scope.owner.name[:80] + symbol, scope, "", kind)
            if kind == "history":
                state.texts["depth"] = [_HISTORY_DEPTHS[symbol]]
        return self._pseudo[key]

    def connect(self, source: State, target: State, text: str) -> None:
        self._arrows.append(_Arrow(source, target, parse_trigger(text)))
        check_size(edges=len(self._arrows))

    def behaviours_removed(self, state: State, text: str) -> list[str]:
        """Take in the actions and internal transitions in a state's text, and return the parts that are neither."""
        others = []
        for line in behaviour_lines(text):
            behaviour = parse_behaviour(line)
            if behaviour is None:
                others.append(line)
            elif isinstance(behaviour, Trigger):
                self._arrows.append(_Arrow(state, None, behaviour))
            elif behaviour[1]:
                state.texts.setdefault(behaviour[0], []).append(behaviour[1])
        return others

    def graph(self, name: str = "") -> Graph:
        self._resolve_starts()
        self._resolve_ends()
        chart = Statechart()
        ids: dict[State, str] = {}
        children = self._children()
        pending: list[tuple[State, str | None]] = [(state, None) for state in reversed(children.get(self.root, []))]
        while pending:
            state, parent = pending.pop()
            ids[state] = id = (
                state.name if state.name not in chart.nodes else chart.unused_id(f"{state.name}#{len(ids)}")
            )
            label = state.name if state.label is None else state.label
            chart.state(id, label, state.kind, state.attributes(), parent, state.initial)
            pending += [(child, id) for child in reversed(children.get(state, []))]
        for source, target, trigger in self._arrows:
            chart.transition(ids[source], [ids[target]] if target else [], *trigger)
        return chart.graph(name, self.root.attributes())

    def _resolve_starts(self) -> None:
        """Replace each start marker by the flag on its targets."""
        for state in self._states:
            check_size(depth=sum(1 for _ in state.lineage()) - 1)
        entered = {arrow.target for arrow in self._arrows}
        starts = {state for state in self._states if state.kind == "start"} - entered - self._owners()
        arrows = []
        for source, target, trigger in self._arrows:
            if source not in starts:
                arrows.append(_Arrow(source, target, trigger))
            elif target and source.owner:
                path = list(target.lineage())
                if source.owner not in path[1:]:
                    arrows.append(_Arrow(source.owner, target, trigger))  # the block is left as soon as it is entered
                    continue
                for state in path[: path.index(source.owner)]:
                    state.initial = True
                for key, text in {"event": " ".join(trigger.events), **trigger.attributes}.items():
                    if text:
                        holder = source.owner if key == "action" else target
                        holder.texts.setdefault(f"initial_{key}", []).append(str(text))
        self._arrows = arrows
        self._states = [state for state in self._states if state not in starts]

    def _resolve_ends(self) -> None:
        """A simple state with nothing to do but go on to `[*]` is how these formats give a final state a name."""
        leaving, owners = Counter(arrow.source for arrow in self._arrows), self._owners()
        ends = {state for state in self._pseudo.values() if state.kind == "final"}
        arrows = []
        for arrow in self._arrows:
            source, target, (events, attributes) = arrow
            beside_end = target in ends and (source.owner, source.region) == (target.owner, target.region)
            plain = not (source.kind or source in owners or any(events) or attributes)
            if beside_end and plain and leaving[source] == 1:
                source.kind = "final"
            else:
                arrows.append(arrow)
        unused = {end for end in ends if not end.initial} - {arrow.target for arrow in arrows}
        self._arrows = arrows
        self._states = [state for state in self._states if state not in unused]

    def _owners(self) -> set[State | None]:
        return {state.owner for state in self._states}

    def _children(self) -> dict[State | None, list[State]]:
        """Each region of a divided block becomes an unnamed composite, unless it is one state, which then names it."""
        children: dict[State | None, list[State]] = {}
        for state in self._states:
            children.setdefault(state.owner, []).append(state)
        for owner in [state for state in children if state and state.regions > 1]:
            regions: dict[int, list[State]] = {}
            for state in children[owner]:
                regions.setdefault(state.region, []).append(state)
            if owner is self.root:
                owner = State("--", label="", initial=True)
                children[self.root] = [owner]
            owner.kind, children[owner] = "parallel", []
            for number, members in sorted(regions.items()):
                region = members[0]
                if len(members) > 1:
                    region = State(f"{owner.name[:80]}--{number + 1}", label="")
                    children[region] = members
                region.initial = False
                children[owner].append(region)
        return children
