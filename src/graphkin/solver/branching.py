"""Splitting a problem on one pair, which is first fixed and then forbidden."""

from typing import Any

import numpy as np

from graphkin.solver.jit import builder, inner, record
from graphkin.solver.relaxation import Relaxation, prune

LEVEL = record(
    [
        ("bound", "f8"),  # of the problem that was split
        ("pair", "i8"),  # the pair that is fixed below this level
        ("pairs", "i8"),  # how many pairs and links were open
        ("links", "i8"),
        ("saved", "i8"),  # where its prices start on the stack
    ]
)
TIPPING_USE = 0.7  # fixing a pair used about this much most often leads to a good mapping and a lower bound
FIRST_IMPACT = 0.3


@inner
def choose_pair(state: Relaxation, impact: np.ndarray, rivals: np.ndarray) -> int:
    """An undecided pair with many arcs, at nodes where branching has lowered the bound; -1 if no pair has a rival."""
    for node in range(state.nodes):
        rivals[node] = 0
    for p in state.live:
        rivals[state.pairs[p].row] += 1
        rivals[state.pairs[p].column] += 1
    choice, top = -1, -1.0
    for p in state.live:
        pair = state.pairs[p]
        if rivals[pair.row] + rivals[pair.column] > 2:
            doubt = min(pair.use / TIPPING_USE, (1.0 - pair.use) / (1.0 - TIPPING_USE)) + 1e-6
            reach = (1.0 + (pair.stop - pair.start)) * (0.05 + impact[pair.row] + impact[pair.column])
            if doubt * reach * reach > top:
                choice, top = np.int64(p), doubt * reach * reach
    return choice


@inner
def learn(impact: np.ndarray, pair: Any, closed_share: float) -> None:
    """Remember what share of the gap was closed by deciding on a pair."""
    for node in (pair.row, pair.column):
        impact[node] += 0.4 * (min(closed_share, 1.0) - impact[node])


@inner
def decide(state: Relaxation, chosen: int, fix: bool) -> tuple[int, int]:
    """Close a pair's rivals, or else the pair itself, and return how many pairs and links stay open."""
    row, column = state.pairs[chosen].row, state.pairs[chosen].column
    for p in state.live:
        pair = state.pairs[p]
        closed = p != chosen and (pair.row == row or pair.column == column) if fix else p == chosen
        pair.loss = np.inf if closed else 0.0
    return prune(state, 1e300)


@builder
def save_prices(state: Relaxation, stack: np.ndarray, top: int) -> tuple[np.ndarray, int]:
    """Push the nodes' prices, then each open pair's number and prices. Returns the stack and its new top."""
    if top + len(state.lanes) + len(state.live) > len(stack):
        old, stack = stack, np.empty(2 * (top + len(state.lanes) + len(state.live)), np.float64)
        for place in range(top):
            stack[place] = old[place]
    for node in range(state.nodes):
        stack[top + node] = state.lanes[node].settled
    top += state.nodes
    for p in state.live:
        stack[top] = p
        for lane in range(state.pairs[p].start, state.pairs[p].stop):
            top += 1
            stack[top] = state.lanes[lane].settled
        top += 1
    return stack, top


@inner
def restore_prices(state: Relaxation, stack: np.ndarray, place: int) -> None:
    """Undo all moves since `save_prices` pushed at `place`."""
    lanes = state.lanes
    for node in range(state.nodes):
        lanes[node].price = lanes[node].settled = stack[place + node]
    place += state.nodes
    for _ in range(len(state.live)):
        pair = state.pairs[np.int64(stack[place])]
        pair.value = pair.gain
        for lane in range(pair.start, pair.stop):
            place += 1
            lanes[lane].price = lanes[lane].settled = stack[place]
            pair.value += stack[place]
        place += 1
