"""Whatever a file says stays text in every output."""

import csv
import io
import re
from pathlib import Path

import pytest
from lxml import etree, html
from markdown_it import MarkdownIt

from tests.cli.samples import HOSTILE, hostile_machine, save

CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")
COMMANDS = [
    ["show", "lib"],
    ["compare", "lib/a.json", "lib/b.json"],
    ["diff", "lib/a.json", "lib/b.json"],
    ["diff", "empty.json", "lib/b.json"],
    ["search", "lib/a.json", "lib"],
    ["pairs", "lib", "--min-similarity", "0"],
    ["pairs", "lib", "--min-similarity", "0", "--clusters"],
    ["pairs", "lib", "--parts"],
]


@pytest.fixture(autouse=True)
def files(graphkin):
    save("lib/a.json", hostile_machine(HOSTILE, "".join(HOSTILE)))
    save("lib/b.json", hostile_machine([text * 2 for text in HOSTILE[::-1]], HOSTILE[0]))
    save("lib/c.json", [hostile_machine(HOSTILE, name) for name in HOSTILE])
    save("empty.json", {"nodes": []})


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_in_the_terminal_json_and_pictures(graphkin, command):
    status, out, err = graphkin(*command, "--svg", "out.svg", "--html", "out.html")
    assert status < 2 and "<script>" in out
    assert not CONTROLS.search(out + err)
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", graphkin(*command, "--json").out)

    picture = etree.parse("out.svg")
    tags = {etree.QName(element).localname for element in picture.iter()}
    assert tags <= {"svg", "style", "g", "title", "rect", "path", "circle", "text"}
    assert "<script>" in "".join(picture.getroot().itertext())

    page = html.fromstring(Path("out.html").read_bytes())
    assert [len(page.findall(f".//{tag}")) for tag in ("script", "style", "img")] == [1, 1, 0]
    assert not page.xpath("//@*[starts-with(name(), 'on') or name() = 'src' or name() = 'href']")


def test_in_an_error(graphkin):
    save("bad.json", {"nodes": [{"id": HOSTILE[4]}] * 2})
    for path in ("bad.json", "no\x1b[2J\nsuch.json"):
        status, _, err = graphkin("show", path)
        assert status == 2 and err.count("\n") == 1 and not CONTROLS.search(err)


def test_in_markdown(graphkin):
    parser = MarkdownIt("gfm-like", {"linkify": False})
    blocks = parser.parse(graphkin("diff", "lib/a.json", "lib/b.json", "--markdown").out)
    spans = [span for block in blocks for span in block.children or ()]
    assert {span.type for span in spans} == {"text", "strong_open", "strong_close", "code_inline"}
    assert all(re.fullmatch(r"[\w ,:()]*", span.content) for span in spans if span.type == "text")
    assert any(HOSTILE[7] in span.content for span in spans)


@pytest.mark.parametrize("flags", [["--matrix", "-"], ["--csv", "-", "--min-similarity", "0"]])
def test_in_csv(graphkin, flags):
    out = graphkin("pairs", "lib", *flags).out
    cells = [cell for row in csv.reader(io.StringIO(out)) for cell in row]
    assert "'=1+1" in cells and HOSTILE[1] in cells
    assert not CONTROLS.search(out) and not any(cell.startswith(("=", "@", "+", "-")) for cell in cells)
