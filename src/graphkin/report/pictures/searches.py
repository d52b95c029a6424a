"""The hits of a search, each beside its query."""

from collections.abc import Sequence

from graphkin.library import Hits
from graphkin.measures import Match
from graphkin.report.drawing.painting import draw
from graphkin.report.drawing.scene import scene_of
from graphkin.report.page import Entry, Page, Pane
from graphkin.report.phrases import coverage_phrase, entry_place, match_phrase, source_name
from graphkin.report.pictures import MOST_VIEWS, WIDE
from graphkin.report.pictures.matches import LEGEND, match_views
from graphkin.report.text import counted


def search_page(results: Sequence[Hits], searched: int) -> Page:
    """The ranked list; choosing a hit shows it. Several queries share the views evenly."""
    answered = [hits for hits in results if hits or hits.undecided][:MOST_VIEWS]
    each = MOST_VIEWS // max(len(answered), 1)
    matches: list[Match] = []
    entries = []
    for hits in answered:
        if len(results) > 1:
            entries.append(Entry(hits.query.name, "query", len(matches), mark="file"))
        ranked = [(str(rank), "", hit) for rank, hit in enumerate(hits, 1)]
        for sign, mark, hit in [*ranked, *(("?", "unpaired", hit) for hit in hits.undecided)][:each]:
            detail = f"{'undecided: ' if mark else ''}{match_phrase(hit.match)}; {coverage_phrase(hit.match)}"
            entries.append(Entry(hit.name, detail, len(matches), "", sign, mark, entry_place(hit)))
            matches.append(hit.match)
    found, undecided = sum(map(len, results)), sum(len(hits.undecided) for hits in results)
    summary = f"{counted(found, 'hit')} in {counted(searched, 'graph')}"
    summary += f", {undecided:,} undecided" if undecided else ""
    summary += f"; {len(matches)} are drawn" if len(matches) < found + undecided else ""
    query = results[0].query
    title = f"Search for {query.name if len(results) == 1 else f'{len(results):,} queries'}"
    if not matches:
        return Page(title, summary, [[Pane(source_name(query), *draw([scene_of(query, detailed=False)], WIDE))]])
    return Page(title, summary, match_views(matches), entries, LEGEND)
