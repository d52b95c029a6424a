import csv
import gzip
import random
import sys
from pathlib import Path

import pytest

from graphkin import Concepts, GraphkinError
from graphkin.errors import ReadError
from tests.concepts.samples import FILES, OBO, OWL, PATHS, SKOS, WORDNET

SAVED = {
    "clean": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_hierarchy(read, name, saved):
    concepts = read(name.upper(), SAVED[saved](FILES[name]))
    counts = concepts.counts
    assert (counts["concepts"], counts["edges"], counts["roots"], counts["multi_parent_nodes"]) == (4, 4, 1, 1)
    names = ["animal", "dog", "pet", "puppy"]
    assert [concepts.find(name.title()).name for name in names] == names
    assert concepts.matrix(names, ["puppy"], "probability")[:, 0] == pytest.approx([1 / 3, 1 / 3, 1 / 3, 1])
    if "canine" in FILES[name]:
        assert concepts.probability("CANINE", "dog") == 1


@pytest.mark.parametrize("name", FILES)
def test_the_content_tells_the_format_where_the_extension_does_not(read, name):
    assert len(read("concepts.txt", FILES[name])) == 4


def test_rdf_syntax_is_told_by_content(read):
    assert len(read("turtle.owl", SKOS)) == 4
    assert read("skos.ttl", SKOS).find("tier") == read("skos.ttl", SKOS).find("a") == ("urn:x#a", "animal")


def test_finding_terms(read):
    concepts = read("pets.obo", OBO)
    assert {concepts.find(text).id for text in ["x:2", " DOG ", "x:20", 'Man\'s_"best"  friend']} == {"X:2"}
    assert {concepts.find(text).id for text in ["X:8", "x:7", "obsolete whelp"]} == {"X:4"}
    assert (concepts.counts["obsolete_terms"], concepts.counts["dangling_edges"]) == (3, 1)
    assert "canine" in concepts and "mutt" not in concepts
    assert read("graphs.json", FILES["graphs.json"]).find("X:8").name == "puppy"
    for text, message in [("pupy", r"are 'puppy \(X:4\)'"), ("mutt", "are 'dog"), ("X:9", "obsolete.*consider 'pet")]:
        with pytest.raises(GraphkinError, match=message):
            concepts.find(text)


def test_a_name_outranks_a_synonym_and_exact_case_settles_a_tie(read):
    text = (
        '[Term]\nid: A\nname: Turkey\nsynonym: "bird" EXACT []\n[Term]\nid: B\nname: turkey\n[Term]\nid: C\nname: Bird'
    )
    concepts = read("a.obo", text)
    assert [concepts.find(name).id for name in ["Turkey", "turkey", "bird"]] == ["A", "B", "C"]
    with pytest.raises(GraphkinError, match="stands for 2 concepts"):
        concepts.find("TURKEY")


def test_obo_names_keep_braces_and_marks_that_belong_to_them(read):
    names = ["N-{2-[x]ethyl}", "poly {a}", "wow!", "a: b"]
    text = "".join(f"[Term]\nid: T:{at}\nname: {name}\n" for at, name in enumerate(names))
    assert [read("a.obo", text).find(f"T:{at}").name for at in range(4)] == names


@pytest.mark.filterwarnings("ignore:.*has no row")
def test_a_parent_may_be_written_otherwise_than_its_row(read):
    numbered = read("a.csv", "id,parent,name\n1,,Café\n2,1.0,espresso\n3,CAFE\u0301,latte\n4,Tea,green\n5,tea,black\n")
    assert (len(numbered), numbered.counts["roots"]) == (6, 2)
    assert read("b.csv", "level 2,level 1\ndog,animal\ncat,Animal\n").ids == ["animal", "dog", "cat"]


def test_rdf_as_json_ld_and_in_latin_1(read):
    broader = "http://www.w3.org/2004/02/skos/core#broader"
    assert (
        read("a.jsonld", f'{{"@id": "urn:x#dog", "{broader}": {{"@id": "urn:x#pet"}}}}').probability("pet", "dog") == 1
    )
    latin = OWL.replace('"1.0"', '"1.0" encoding="ISO-8859-1"').replace(">dog<", ">café<").encode("latin-1")
    assert read("a.owl", latin).find("canine").name == "café"


def test_a_path_is_a_concept(read):
    concepts = read("shop.txt", PATHS)
    assert concepts.ids == ["Toys", "Toys > Other", "Toys > Dolls", "Toys > Dolls > Other", "Books"]
    assert concepts.probability("dolls", "toys > dolls > other") == 0.5
    with pytest.raises(GraphkinError, match="'Toys > Other', 'Toys > Dolls > Other'"):
        concepts.find("Other")
    assert read("ids.txt", "1 - Toys\n27 - Toys > Dolls/Puppets\n").find("27").name == "Dolls/Puppets"


def test_wordnet(tmp_path):
    for name, text in WORDNET.items():
        (tmp_path / name).write_text(text)
    words = Concepts.read(tmp_path)
    assert (len(words), words.counts["nodes"], words.counts["edges"]) == (10, 9, 7)
    assert words.probability("dog", "Domestic_Dog") == 0.5
    assert words.probability("animal", "dog") == pytest.approx(1 / 2 / 2)
    assert words.probability("dog", "lassie") > 0
    assert words.probability("run", "sprint") == 1
    assert words.similarity("dog", "domestic dog") > words.similarity("dog", "frank"), "the commoner sense counts more"
    assert [words.find(text).id for text in ["mice", "dogs", "running", "sprinted"]] == [
        "mouse",
        "dog",
        "run",
        "sprint",
    ]
    (tmp_path / "data.verb").write_text("00000001 38 v zz run |\n")
    with pytest.raises(ReadError, match=r"data\.verb: line 1"):
        Concepts.read(tmp_path)


ENTITIES = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(8))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.yaml", "", "need `nodes`"),
        ("a.yaml", "nodes: [{id: a}]", "need `nodes`"),
        ("a.yaml", "nodes: {a: []}", "'a' holds no concept"),
        ("a.yaml", "nodes: {a: [[x]]}", "must be some text"),
        ("a.yaml", "nodes: {a: x}\nedge: []", "unknown key 'edge'"),
        ("a.yaml", "nodes: {a: x}\nedges: [[a, b]]", "unknown node 'b'"),
        ("a.yaml", "nodes: {a: x}\nedges: [a, a]", "an edge must be"),
        ("a.yaml", "nodes: {a: x}\nsynonyms: [x, y]", "lists of names"),
        ("a.yaml", "nodes: {a: x}\nsynonyms: [[y, z]]", "no node holds 'y'"),
        ("a.obo", "format-version: 1.2\n", "no concepts"),
        ("a.obo", "[Term]\nid: A\nis_a: B\n[Term]\nid: B\nis_a: A\n", "cycle.*'A' -> 'B' -> 'A'"),
        ("a.ttl", "@prefix : <urn:x> .\n:a :b", "line 2: malformed RDF"),
        ("a.owl", '<?xml version="1.0"?>\n<Ontology xmlns="x"/>', "save the ontology as RDF/XML"),
        ("a.owl", OWL.replace("[<!", f"[{ENTITIES}<!").replace(">dog<", ">&e8;<"), "malformed XML"),
        ("a.owl", OWL.replace('x "urn:x#">', 'x "urn:x#"><!ENTITY y SYSTEM "a.owl">').replace(">dog<", ">&y;<"), "'y'"),
        ("a.owl", '<?xml version="1.0"?>' + "<a>" * 5000, "nested deeper"),
        ("a.ttl", "<a> <b> " + "<<( <a> <b> " * 2000, "quoted triples"),
        ("a.jsonld", '{"urn:a":' * 5000 + "1" + "}" * 5000, "nested deeper"),
        ("a.csv", "dog,animal\npuppy,dog\n", "no header"),
        ("a.csv", "child,parent\n,animal\n", "line 2: the row has no child"),
        ("a.csv", "id,name,parent\n1,x,\n2,x,\n3,y,x\n", "name of several rows"),
        ("a.csv", "level 1,level 2\n,dog\n", "line 2: 'dog' has no concept"),
        ("a.txt", "some prose\nand more\n", "not a known format"),
        ("a.txt", "a/" * 300, "limit of 100 levels"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_gets_one_line_that_names_it(read, name, text, message):
    with pytest.raises(ReadError, match=f"{name}: .*{message}") as raised:
        read(name, text)
    assert "\n" not in str(raised.value)


def test_missing_things_are_named(read, tmp_path, monkeypatch):
    with pytest.raises(ReadError, match="no such file"):
        Concepts.read(tmp_path / "absent.obo")
    with pytest.raises(ReadError, match="WordNet"):
        Concepts.read(tmp_path)
    monkeypatch.setitem(sys.modules, "pyoxigraph", None)
    with pytest.raises(ReadError, match=r"graphkin\[rdf\]"):
        read("a.ttl", SKOS)


def damaged(text, rng):
    for _ in range(rng.randint(1, 4)):
        start, other = rng.randrange(len(text) + 1), rng.randrange(len(text) + 1)
        insert = rng.choice([text[other : other + rng.randint(1, 60)], "", *'"\\\n\t\0,;[]{}<>&:!|é-', "null", "1e999"])
        text = text[:start] + insert + text[start + rng.choice([0, 1, 8, 40]) :]
    return text


@pytest.mark.parametrize("name", [*FILES, "shop.txt", *WORDNET])
@pytest.mark.filterwarnings("ignore:.*has no row")
def test_a_damaged_file_is_read_or_refused(tmp_path, name):
    files = WORDNET if name in WORDNET else {name: FILES.get(name, PATHS)}
    for other, text in files.items():
        (tmp_path / other).write_text(text)
    rng = random.Random(name)
    for _ in range(60):
        (tmp_path / name).write_text(damaged(files[name], rng), encoding="utf-8")
        try:
            concepts = Concepts.read(tmp_path if name in WORDNET else tmp_path / name)
        except ReadError as error:
            assert str(tmp_path) in str(error)
        else:
            assert (concepts.matrix().diagonal() == 1).all()


def test_real_ontologies_give_their_counts(shared):
    columns = {"live_terms": "concepts", "is_a_edges": "edges", "multi_parent_terms": "multi_parent_nodes"}
    columns |= {name: name for name in ("roots", "obsolete_terms", "dangling_edges")}
    with open(shared / "concepts" / "expected.tsv") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            counts = Concepts.read(shared / "concepts" / row["file"]).counts
            assert {name: counts[ours] for name, ours in columns.items()} == {name: int(row[name]) for name in columns}


@pytest.mark.parametrize("name", ["so.obo", "ms.obo", "go-nucleus.obo"])
def test_obo_agrees_with_obonet(shared, name):
    path = shared / "concepts" / "ontologies" / name
    graph, concepts = pytest.importorskip("obonet").read_obo(path), Concepts.read(path)
    terms = {id: data for id, data in graph.nodes(data=True) if id in concepts and "name" in data}
    assert len(terms) >= len(concepts) - 1
    assert [concepts.find(id).name for id in terms] == [data["name"].replace("\\", "") for data in terms.values()]
    edges = [(parent, id) for id, data in terms.items() for parent in data.get("is_a", ()) if parent in terms]
    assert (Concepts.read(path, depth=1).similarities(edges, "subsumption") == 1).all()


def test_one_ontology_scores_the_same_from_three_formats(shared):
    obo, *others = (
        Concepts.read(shared / "concepts/ontologies" / f"go-nucleus.{end}") for end in ("obo", "json", "owl")
    )
    for other in others:
        assert other.matrix(obo.ids) == pytest.approx(obo.matrix())
        assert other.find("GO:0050791") == obo.find("regulation of physiological process")


@pytest.mark.skipif(not Path("/usr/share/wordnet/data.noun").exists(), reason="wordnet-base is not installed")
def test_real_wordnet_agrees_with_people(shared):
    from scipy.stats import spearmanr

    words = Concepts.read("/usr/share/wordnet")
    floors = {"mc30": 0.84, "rg65": 0.8, "ws353_sim": 0.69, "hyperlex_nouns_traindev": 0.79}
    for name, floor in floors.items():
        lines = (shared / "concepts" / "judgments" / f"{name}.tsv").read_text().splitlines()[1:]
        rows = [line.split("\t") for line in lines]
        scores = words.similarities([(b, a) for a, b, _ in rows], "subsumption" if "hyperlex" in name else "profile")
        assert spearmanr(scores, [float(row[2]) for row in rows]).statistic > floor


def test_a_parent_without_a_row_is_pointed_out_where_roots_have_rows(read):
    with pytest.warns(UserWarning, match="the parent '11' has no row"):
        assert read("tools.csv", b"id,parent,name\n1,,Tool\n2,11,Saw\n").counts["roots"] == 2
