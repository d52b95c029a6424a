import pytest

import graphkin as gk
from graphkin.report.changes import diff_lines, diff_markdown
from graphkin.report.phrases import change_detail, from_to, score_phrase
from graphkin.report.text import csv_text, listed, markdown_code, table
from tests.cli.samples import chain


def one_node(**attributes):
    return gk.Graph.from_dict({"nodes": [{"id": "a", "attributes": attributes}]})


@pytest.mark.parametrize(
    ("score", "phrase"),
    [((1.0, 1.0, True), "1.000"), ((0.99996, 0.99996, True), "0.999"), ((0.5009, 0.5011, False), "0.500 to 0.502")],
)
def test_rounding_never_flatters_a_score(score, phrase):
    assert score_phrase(*score) == phrase


def test_columns_line_up_under_wide_letters():
    assert table([("待機", 1), ("idle!", 22)], right=[1]) == ["待機    1", "idle!  22"]


@pytest.mark.parametrize(("text", "span"), [("a", "`a`"), ("a`b", "``a`b``"), ("`a", "`` `a ``"), (" a ", "`  a  `")])
def test_code_spans_keep_their_text(text, span):
    assert markdown_code(text) == span


def test_csv_guards_text_but_not_numbers():
    assert csv_text([["-2+3", " =A1", -2.5, "a,b", None]]) == "'-2+3,' =A1,-2.5,\"a,b\",\n"


def test_a_long_list_is_counted_and_cut():
    assert listed(["C", "C", "O", "nitrogen", "sulphur", "sulphur"], 20) == "C ×2, O, nitrogen and 2 more"


def test_shared_folders_are_said_once():
    assert from_to("charts/v1/a.xml", "charts/v2/a.xml") == "charts/{v1/a.xml → v2/a.xml}"
    assert from_to("a.xml", "ab.xml") == "a.xml → ab.xml"


def test_a_long_value_is_cut_to_what_differs():
    (change,) = gk.diff(*(one_node(script="x; " * 500 + word + "; y" * 500) for word in ("OLD", "NEW"))).changes
    detail = change_detail(change)
    assert "OLD" in detail and "NEW" in detail and len(detail) < 160


def test_changes_to_one_node_share_a_path():
    lines = list(diff_lines(gk.diff(one_node(x=1, y=2), one_node(x=3, y=4)), "title", lambda text, _: text))
    assert [line.strip() for line in lines[1:4]] == ["~ modified  node a", "x: 1 -> 3", "y: 2 -> 4"]


def test_markdown_fits_in_a_comment():
    large = gk.Graph.from_dict(chain([f"a state with the number {number}" for number in range(1000)]))
    text = "\n".join(diff_markdown(gk.diff(gk.Graph(), large), "title"))
    assert len(text) < 65_536 and "1,999 changes" in text and "more lines" in text
