"""An upper bound on the score of any correspondence, by Lagrangian relaxation.

Every node and every edge decides alone, and prices make them agree.

- An edge takes the partner that earns most after paying, at each end, the price of the *lane* from that port to the
  partner's node.
- A node that stays *single* takes one partner, and collects the prices of its lanes to that partner.
- A node that *splits* pays the split cost and takes any partners, but each of its ports collects on one lane only. That
  is a facility location problem; a `claim` per port bounds it, as in Erlenkotter's dual ascent.
- The two sides of a pair have opposite prices, which cancel if both nodes take the pair.

In a real correspondence every price paid is also collected, so the sum of these choices is a bound at any prices.
Subgradient steps lower it. Tying what a port collects to the split is what makes the bound strong: in the usual integer
program a small fraction of a split buys a node all the partners it likes.
"""

from typing import NamedTuple

import numpy as np

from graphkin.solver.jit import builder, inner, record
from graphkin.solver.many_pairing import Pairing, edge_gain, node_similarity, opposite, partner

OPEN = 1 << 30
"""Stands for the depth at which a choice was ruled out, as long as it has not been."""
_NEVER = -1e30
_MEMORY = 0.94
"""The share of the record of recent choices that lasts to the next step."""
_MOMENTUM = 0.8
"""The share of a drift that does."""

CHOICE = record(
    [
        ("value", "f8"),  # of the node's best choice
        ("single", "f8"),  # of its best choice as a single node
        ("split", "f8"),
        ("splitting", "f8"),  # how often it has lately chosen to split
        ("no_single", "i8"),  # the depth at which staying single was ruled out
        ("no_split", "i8"),
        ("sides", "i8"),  # sides[this + k] is its side of the pair with k
        ("first", "i8"),  # its open sides are live[first:stop]
        ("stop", "i8"),
        ("claims", "i8"),  # where its claims start
        ("lanes", "i8"),  # per side: one for the node's own gain, which is fixed, and one for each port
    ]
)
SIDE = record(
    [
        ("price", "f8"),
        ("drift", "f8"),  # the recent subgradients
        ("single", "f8"),  # what the node gets with this partner alone
        ("extra", "f8"),  # what this partner adds to a split
        ("usage", "f8"),  # how often the node has lately taken it
        ("closed", "i4"),  # the depth at which the pair was ruled out
        ("partner", "i4"),
        ("twin", "u4"),
        ("lane", "u4"),  # the first of its lanes
    ]
)
LANE = record([("price", "f8"), ("drift", "f8")])
OFFER = record([("gain", "f8"), ("near", "u4"), ("far", "u4")])  # a partner for an edge, and the lanes it pays for


class Relaxation(NamedTuple):
    choices: np.ndarray  # CHOICE[nodes of A and B]
    sides: np.ndarray  # SIDE[2 x nodes of A x nodes of B]
    live: np.ndarray  # uint32, like sides
    lanes: np.ndarray
    claims: np.ndarray  # float64[nodes + ports]
    offers: np.ndarray  # the open ones, edge by edge
    offer_stops: np.ndarray  # int64[edges of A and B]


@inner
def sizes(pairing: Pairing, directed: bool) -> tuple[int, int, int]:
    """The numbers of sides, lanes and offers. Both graphs must have nodes."""
    n, m = pairing.n, len(pairing.nodes) - pairing.n
    a_ports = pairing.nodes[n].first
    b_ports = len(pairing.ports) - a_ports
    return 2 * n * m, 2 * n * m + a_ports * m + b_ports * n, a_ports * b_ports // (2 if directed else 1)


@builder
def relax(pairing: Pairing, sides: int, lanes: int, offers: int, pin_bonus: float) -> Relaxation:
    """The relaxation at its first prices. Each side of a pinned pair gets `pin_bonus`, which bounds include."""
    nodes, ports = pairing.nodes, pairing.ports
    state = Relaxation(
        np.empty(len(nodes), CHOICE),
        np.empty(sides, SIDE),
        np.empty(sides, np.uint32),
        np.empty(lanes, LANE),
        np.empty(len(nodes) + len(ports), np.float64),
        np.empty(offers, OFFER),
        np.empty(len(ports) // 2, np.int64),
    )
    used = 0
    for v in range(len(nodes)):
        choice, (low, high) = state.choices[v], opposite(pairing, v)
        choice.splitting, choice.no_single, choice.no_split = 0.0, OPEN, OPEN
        choice.sides, choice.first, used = used - low, used, used + high - low
        choice.claims, choice.lanes = v + nodes[v].first, 1 + nodes[v].stop - nodes[v].first
    for claim in range(len(state.claims)):
        state.claims[claim] = 0.5
    used = 0
    for v in range(len(nodes)):
        choice, (low, high) = state.choices[v], opposite(pairing, v)
        for k in range(low, high):
            side = state.sides[choice.sides + k]
            side.price = side.drift = side.usage = 0.0
            side.closed = OPEN
            side.partner, side.twin, side.lane = k, state.choices[k].sides + v, used
            for lane in range(used, used + choice.lanes):
                state.lanes[lane].price = state.lanes[lane].drift = 0.0
            state.lanes[used].price = nodes[v].worth * node_similarity(pairing, v, k)
            used += choice.lanes
        for place in range(nodes[v].pinned):
            state.sides[choice.sides + partner(pairing, v, place)].price = pin_bonus
    return state


@inner
def halve_gains(state: Relaxation) -> None:
    """Price each lane at half the best gain that passes through it, which is a good start."""
    for index in range(state.offer_stops[-1] if len(state.offer_stops) else 0):
        offer = state.offers[index]
        state.lanes[offer.near].price = max(state.lanes[offer.near].price, offer.gain / 2)
        state.lanes[offer.far].price = max(state.lanes[offer.far].price, offer.gain / 2)


@inner
def gather(pairing: Pairing, state: Relaxation) -> int:
    """List the sides and offers that are still open, and return the work of one round over them."""
    nodes, ports, choices, sides = pairing.nodes, pairing.ports, state.choices, state.sides
    work = used = edge = 0
    for v in range(len(nodes)):
        choice, (low, high) = choices[v], opposite(pairing, v)
        choice.stop = choice.first
        for index in range(choice.sides + low, choice.sides + high):
            if sides[index].closed == OPEN:
                state.live[choice.stop] = index
                choice.stop += 1
        work += 3 * (1 + choice.stop - choice.first) * (1 + choice.lanes)
        for p in range(nodes[v].first, nodes[v].stop):
            j, twin = ports[p].head, ports[p].twin
            if twin < p:
                continue
            for place in range(choice.first, choice.stop):
                near = sides[state.live[place]]
                k = near.partner
                for q in range(nodes[k].first, nodes[k].stop):
                    far, gain = sides[choices[j].sides + ports[q].head], edge_gain(pairing, p, q)
                    if far.closed != OPEN or gain <= 0.0:
                        continue
                    # A loop and an edge between two nodes correspond only if the node with the loop splits.
                    if (j == v) != (far.partner == k) and choices[v if j == v else k].no_split != OPEN:
                        continue
                    offer = state.offers[used]
                    offer.gain, offer.near = gain, near.lane + 1 + p - nodes[v].first
                    offer.far = far.lane + 1 + twin - nodes[j].first
                    used += 1
            state.offer_stops[edge] = used
            edge += 1
    return work + used


@inner
def bound(state: Relaxation, split_cost: float) -> float:
    """Let every node and edge choose, add their disagreements to the drifts, and return the total."""
    lanes, total, start = state.lanes, 0.0, 0
    for v in range(len(state.choices)):
        total += _choose(state, v, split_cost)
    for stop in state.offer_stops:
        best, taken = 0.0, -1
        for index in range(start, stop):
            offer = state.offers[np.uint64(index)]
            profit = offer.gain - lanes[offer.near].price - lanes[offer.far].price
            if profit > best:
                best, taken = profit, index
        if taken >= 0:
            lanes[state.offers[taken].near].drift -= 1.0
            lanes[state.offers[taken].far].drift -= 1.0
        total, start = total + best, stop
    return total


@inner
def _choose(state: Relaxation, v: int, split_cost: float) -> float:
    choice, sides, lanes = state.choices[v], state.sides, state.lanes
    single, split, taken = 0.0, -split_cost, -1
    for slot in range(choice.lanes):
        split += state.claims[choice.claims + slot]
    for place in range(choice.first, choice.stop):
        side = sides[state.live[np.uint64(place)]]
        alone = extra = side.price
        for slot in range(choice.lanes):
            price = lanes[np.uint64(side.lane + slot)].price
            alone += price
            extra += max(price - state.claims[np.uint64(choice.claims + slot)], 0.0)
        side.single, side.extra, side.usage = alone, extra, side.usage * _MEMORY
        split += max(extra, 0.0)
        if alone > single:
            single, taken = alone, place
    choice.single = single if choice.no_single == OPEN else _NEVER
    choice.split = split if choice.no_split == OPEN else _NEVER
    if choice.split > choice.single:
        choice.split += _settle_claims(state, v)
    choice.value = max(choice.single, choice.split)
    splits = choice.split > choice.single
    choice.splitting = choice.splitting * _MEMORY + (1.0 - _MEMORY if splits else 0.0)
    for place in range(choice.first if splits else max(taken, 0), choice.stop if splits else taken + 1):
        side = sides[state.live[place]]
        if not splits or side.extra > 0.0:
            side.usage += 1.0 - _MEMORY
            side.drift += 1.0
            sides[side.twin].drift -= 1.0
            for slot in range(1, choice.lanes):
                if not splits or lanes[side.lane + slot].price > state.claims[choice.claims + slot]:
                    lanes[side.lane + slot].drift += 1.0
    return choice.value


@inner
def _settle_claims(state: Relaxation, v: int) -> float:
    """Move each claim of v between the two best bids for it, where the split's bound is least. Return the change."""
    choice, change = state.choices[v], 0.0
    for slot in range(choice.lanes):
        old, best, second = state.claims[choice.claims + slot], 0.0, 0.0
        for place in range(choice.first, choice.stop):
            side = state.sides[state.live[np.uint64(place)]]
            price = state.lanes[np.uint64(side.lane + slot)].price
            change -= max(side.extra, 0.0)
            side.extra -= max(price - old, 0.0)
            bid = price + min(side.extra, 0.0)
            best, second = max(best, bid), max(second, min(best, bid))
        new = state.claims[choice.claims + slot] = (best + second) / 2
        change += new - old
        for place in range(choice.first, choice.stop):
            side = state.sides[state.live[np.uint64(place)]]
            side.extra += max(state.lanes[np.uint64(side.lane + slot)].price - new, 0.0)
            change += max(side.extra, 0.0)
    return change


@inner
def move_prices(state: Relaxation, fall: float) -> None:
    """Step against the drifts, as far as would lower the bound by `fall` if it were linear."""
    norm = 0.0
    for v in range(len(state.choices)):
        choice = state.choices[v]
        for place in range(choice.first, choice.stop):
            side = state.sides[state.live[np.uint64(place)]]
            norm += side.drift * side.drift / 2
            for slot in range(1, choice.lanes):
                lane = state.lanes[np.uint64(side.lane + slot)]
                lane.drift = lane.drift if lane.price > 0.0 else min(lane.drift, 0.0)
                norm += lane.drift * lane.drift
    step = fall / max(norm, 1.0)
    for v in range(len(state.choices)):
        choice = state.choices[v]
        for place in range(choice.first, choice.stop):
            side = state.sides[state.live[np.uint64(place)]]
            side.price -= step * side.drift
            side.drift = _fade(side.drift)
            for slot in range(1, choice.lanes):
                lane = state.lanes[np.uint64(side.lane + slot)]
                lane.price = max(lane.price - step * lane.drift, 0.0)
                lane.drift = _fade(lane.drift)


@inner
def _fade(drift: float) -> float:
    return drift * _MOMENTUM if abs(drift) > 1e-9 else 0.0  # denormal numbers are slow


@inner
def _loss(state: Relaxation, v: int, index: int) -> float:
    """How much less node v gets if it must take the pair of `sides[index]`."""
    choice, side = state.choices[v], state.sides[index]
    single = side.single if choice.no_single == OPEN else _NEVER
    return choice.value - max(single, choice.split + min(side.extra, 0.0))


@inner
def rule_out(state: Relaxation, n: int, slack: float, depth: int) -> int:
    """Close every choice that would lower the latest bound by more than `slack`, and count the pairs among them."""
    closed = 0
    for v in range(len(state.choices)):
        choice = state.choices[v]
        if choice.no_single == OPEN and choice.no_split == OPEN:
            if choice.value - choice.single > slack:
                choice.no_single = depth
            elif choice.value - choice.split > slack:
                choice.no_split = depth
        for place in range(choice.first, choice.stop if v < n else 0):
            index = np.int64(state.live[place])
            side = state.sides[index]
            if _loss(state, v, index) + _loss(state, np.int64(side.partner), np.int64(side.twin)) > slack:
                side.closed = state.sides[side.twin].closed = depth
                closed += 1
    return closed
