"""One measure on one library, ready for any query."""

import math
from threading import Event
from typing import Any

import numpy as np

from graphkin.errors import OptionError
from graphkin.graph import Graph
from graphkin.library.executors import Progress
from graphkin.library.pack import Pack
from graphkin.library.screening import Screen, Screening
from graphkin.library.shelf import Shelf
from graphkin.library.sifting import Sifting
from graphkin.library.standings import Found, Goal, Standings
from graphkin.measures import Options
from graphkin.measures.attribute import own_content
from graphkin.measures.comparison import measure_for
from graphkin.measures.content import Classes
from graphkin.measures.hierarchy import view_of
from graphkin.measures.measure import DIGITS, Score

MOST_CELLS = 1 << 23
"""A library is searched in pieces where one table of a query's classes against all of its own would be larger."""


class Searcher:
    """One measure on one shelf. It can answer many queries, from many threads, and be sent to another process."""

    def __init__(self, shelf: Shelf, options: Options) -> None:
        if options.pins:
            raise OptionError("pins name the nodes of two graphs, so they apply to compare and diff, not to a library")
        self.shelf, self.options = shelf, options
        self.measure = measure_for(options)
        self._pieces: dict[int, list[tuple[int, Screen]]] = {}
        self._screen: Screen | None = None
        if options.recipe.measure == "attribute":
            self._attributes = Classes([own_content(head) for head in shelf.heads])  # type: ignore[arg-type]
        else:
            self._pack = shelf.pack(self.measure.mode)
            self._screen = Screen(self.measure, self._pack)

    def __reduce__(self) -> tuple[Any, ...]:
        return Searcher, (self.shelf, self.options)

    def search(
        self,
        query: Graph | int,
        goal: Goal,
        graphs: np.ndarray,
        cancel: Event | None = None,
        progress: Progress | None = None,
    ) -> tuple[list[Found], list[Found]]:
        """The hits and the undecided among `graphs`, an array of rising positions. The query may be a position too."""
        standings = Standings(goal)
        if goal.k == 0 or len(graphs) == 0:
            return [], []
        if self._screen is None:
            self._score_attributes(query if isinstance(query, Graph) else self.shelf[query], graphs, standings)
            return standings.answer()
        if isinstance(query, Graph):
            packed = Pack.of_view(view_of(query, self.measure.mode), query.directed)
        else:
            packed = self._pack.take([query])
        sifting = Sifting(self.measure, self.shelf, query, standings, len(graphs), cancel, progress)
        if _cells(packed, self._pack) <= MOST_CELLS:
            sifting.sift(Screening(self._screen, packed), 0, graphs)
        else:
            self._search_in_pieces(packed, graphs, sifting, standings)
        return standings.answer()

    def sizes(self, graphs: np.ndarray) -> np.ndarray:
        """How much of each graph the measure sees."""
        return np.ones(len(graphs)) if self._screen is None else self._screen.elements[graphs]

    def around(self, queries: np.ndarray, graphs: np.ndarray, least: float) -> tuple["Searcher", np.ndarray]:
        """A searcher of just some queries and those of the graphs that they may reach, and the positions of all these.

        Queries of about one size reach only a band of the library, whose tables are much smaller than the whole's.
        """
        if self._screen is not None:
            expected = self._pack.take(queries)
            graphs = graphs[self._screen.within_reach(expected, least)[graphs]]
        band = np.union1d(queries, graphs)
        searcher = Searcher(self.shelf.take(band.tolist()), self.options)
        if screen := searcher._screen:
            screen.node_rows.expect(expected.node_classes)
            screen.edge_rows.expect(expected.edge_classes)
        return searcher, band

    def _search_in_pieces(self, query: Pack, graphs: np.ndarray, sifting: Sifting, standings: Standings) -> None:
        """Graphs of about the query's size come first, since the bar that they set may spare whole tables."""
        size = len(query.nodes) + len(query.edges) + 1
        pieces = [(first, screen, np.abs(np.log(screen.elements / size))) for first, screen in self._pieces_for(query)]
        for first, screen, gaps in sorted(pieces, key=lambda piece: piece[2].min()):
            chosen = graphs[(graphs >= first) & (graphs < first + len(screen.pack))] - first
            chosen = chosen[np.argsort(gaps[chosen], kind="stable")]
            while len(chosen := chosen[screen.within_reach(query, standings.bar)[chosen]]):
                if _cells(query, screen.pack) <= 2 * MOST_CELLS:
                    sifting.sift(Screening(screen, query), first, chosen)
                    break
                sifting.compare(first + int(chosen[0]))  # `compare` needs no table for two huge graphs
                chosen = chosen[1:]
        sifting.finish()

    def _pieces_for(self, query: Pack) -> list[tuple[int, Screen]]:
        """Screens that together cover the library, each with the position of its first graph."""
        pack, cells = self._pack, _cells(query, self._pack)
        count = min(4 ** math.ceil(math.log(cells / MOST_CELLS, 4)), len(pack))
        if count not in self._pieces:
            parts = np.array_split(np.arange(len(pack)), count)
            self._pieces[count] = [(int(part[0]), Screen(self.measure, pack.take(part))) for part in parts]
        return self._pieces[count]

    def _score_attributes(self, query: Graph, graphs: np.ndarray, standings: Standings) -> None:
        if not query.attributes:
            for index in graphs[self._attributes.attribute_counts[graphs] == 0][:1]:
                self.measure.compare(query, self.shelf[index])  # raises the error that names both
        scores = self.measure.similarity.of_attributes(Classes([own_content(query)]), self._attributes)[0, graphs]
        k, least = standings.goal
        if k is not None and k < len(scores):
            least = max(least, np.partition(scores, -k)[-k])
        near = scores >= least - 2 * 10**-DIGITS
        for index, score in zip(graphs[near].tolist(), scores[near].tolist(), strict=True):
            standings.enter(index, Score(round(score, DIGITS), round(score, DIGITS), []))


def _cells(query: Pack, library: Pack) -> int:
    return len(query.node_classes) * len(library.node_classes) + len(query.edge_classes) * len(library.edge_classes)
