"""Which page belongs to which Drawable."""

from graphkin.diffing import Diff
from graphkin.graph import Graph
from graphkin.measures import Match
from graphkin.report.page import Page
from graphkin.report.phrases import from_to, source_name
from graphkin.report.pictures.diffs import diff_page
from graphkin.report.pictures.graphs import graphs_page
from graphkin.report.pictures.matches import match_page


def page_of(result: object) -> Page:
    """The page of a Graph, a Match or a Diff."""
    match result:
        case Graph():
            return graphs_page([result], result.name)
        case Match():
            return match_page(result)
        case Diff():
            return diff_page(result, from_to(source_name(result.a), source_name(result.b)))
    raise TypeError(f"there is no picture of a {type(result).__name__}")
