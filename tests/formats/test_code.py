"""Guards and scripts keep what they do, and lose their layout."""

import pytest

from graphkin.formats.code import expression, script


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("// reset\nn = 0; // why\n  go(); /* now\n or never */", "n = 0; go();"),
        ("get('http://a;//b');  say(\"a  b\")", "get('http://a;//b'); say(\"a  b\")"),
        ("half = n // 2", "half = n // 2"),
        ("//order/item", "//order/item"),
        ("a /* never closed", "a /* never closed"),
        ("it's   open\n  here", "it's open here"),
        ("\n    if a:\n      # why\n      b()\n    c()\n", "if a:;   b(); c()"),
        (None, ""),
    ],
)
def test_scripts(text, line):
    assert script(text) == line


def test_an_expression_has_no_comments():
    assert expression("a,  //b") == "a, //b"
