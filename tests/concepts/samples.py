"""One small hierarchy in every format: an animal is a dog or a pet, and a puppy is both."""

import json

PURL = "http://purl.obolibrary.org/obo/"

OBO = r"""format-version: 1.4
import: elsewhere.obo

[Term]
id: X:1
name: animal
def: "an unclosed definition [
is_a: OTHER:1

[Term]
id: X:2
name: dog ! a comment
alt_id: X:20
synonym: "canine" EXACT []
synonym: "man's \"best\" friend" EXACT layperson [a:b]
synonym: "mutt" NARROW []
synonym: no quotes
is_a: X:1 {source="a!b"} ! animal
is_a: X:1

[Term]
id: X:3
name: pet {comment="kept"}
is_a: X:1
relationship: part_of X:2

[Typedef]
id: part_of
is_a: X:1

[Term]
id: X:4
name: puppy
is_a: X:2

[Term]
id: X:4
is_a: X:3

[Term]
id: X:7
is_obsolete: true
replaced_by: X:8

[Term]
id: X:8
name: obsolete whelp
is_obsolete: true
is_a: X:1
replaced_by: X:4

[Term]
id: X:9
is_obsolete: true
consider: X:3
"""

OBO_GRAPHS = json.dumps(
    {
        "graphs": [
            {
                "nodes": [
                    {"id": f"{PURL}X_1", "lbl": "animal", "type": "CLASS", "meta": "malformed"},
                    {
                        "id": f"{PURL}X_2",
                        "lbl": "dog",
                        "type": "CLASS",
                        "meta": {"synonyms": [{"pred": "hasExactSynonym", "val": "canine"}, {"val": 3}]},
                    },
                    {"id": f"{PURL}X_3", "lbl": "pet"},
                    {"id": f"{PURL}X_4", "lbl": "puppy", "type": "CLASS"},
                    {"id": f"{PURL}part_of", "type": "PROPERTY"},
                    {
                        "id": f"{PURL}X_8",
                        "type": "CLASS",
                        "meta": {
                            "deprecated": True,
                            "basicPropertyValues": [{"pred": f"{PURL}IAO_0100001", "val": f"{PURL}X_4"}],
                        },
                    },
                ],
                "edges": [
                    {"sub": f"{PURL}X_{child}", "pred": pred, "obj": f"{PURL}X_{parent}"}
                    for child, pred, parent in [
                        (2, "is_a", 1),
                        (3, "is_a", 1),
                        (4, "is_a", 2),
                        (4, "is_a", 3),
                        (3, "part_of", 2),
                    ]
                ],
            }
        ]
    }
)

SKOS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix : <urn:x#> .
:scheme a skos:ConceptScheme ; skos:prefLabel "animals" .
:a a skos:Concept ; skos:prefLabel "Tier"@de, "animal"@en ; skos:narrower :d, :p .
:d a skos:Concept ; skos:prefLabel "dog"@en ; skos:altLabel "canine"@en ; skos:broader :a ; skos:related :p .
:p a skos:Concept ; skos:prefLabel "pet" .
:y skos:prefLabel "puppy"@en-GB ; skos:broader :d, :p .
"""

OWL = """<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [<!ENTITY x "urn:x#">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#"
  xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xmlns:o="http://www.geneontology.org/formats/oboInOwl#">
<owl:Class rdf:about="&x;animal"><rdfs:subClassOf rdf:resource="http://www.w3.org/2002/07/owl#Thing"/></owl:Class>
<owl:Class rdf:about="&x;C2"><rdfs:label>dog</rdfs:label><o:hasExactSynonym>canine</o:hasExactSynonym>
  <rdfs:subClassOf rdf:resource="&x;animal"/><rdfs:subClassOf rdf:resource="&x;C2"/></owl:Class>
<owl:Class rdf:about="&x;pet"><rdfs:subClassOf rdf:resource="&x;animal"/>
  <rdfs:subClassOf><owl:Restriction><owl:onProperty rdf:resource="&x;owner"/></owl:Restriction></rdfs:subClassOf>
</owl:Class>
<owl:Class rdf:about="&x;puppy"><rdfs:subClassOf rdf:resource="&x;C2"/>
  <rdfs:subClassOf rdf:resource="&x;pet"/></owl:Class>
</rdf:RDF>
"""

FILES = {
    "pets.obo": OBO,
    "graphs.json": OBO_GRAPHS,
    "skos.ttl": SKOS,
    "classes.owl": OWL,
    "native.yaml": "nodes: {1: [animal], 2: dog, 3: [pet], 4: [puppy]}\n"
    "edges: [[1, 2], [1, 3], [2, 4], [3, 4]]\nsynonyms: [[dog, canine]]\n",
    "edges.csv": "Parent,Child\nanimal,dog\nanimal,pet\ndog,puppy\npet,puppy\n",
    "rows.tsv": "Our pets\n\nID\tName\tparent_id\tSynonyms\n1\tanimal\tNULL\n2\tdog\t1\tcanine|cur\n"
    "3\tpet\tanimal\n4\tpuppy\t2\n4\tpuppy\t3\n",
    "levels.csv": "level 1;level 2;level 3\nanimal;;\nanimal;dog;puppy\n;pet;\n;;puppy\n",
}

PATHS = "# shop\nToys > Other\nToys > Dolls > Other\n\nBooks\n"

WORDNET = {
    "data.noun": "  1 The licence stands on lines like this one.\n"
    "00000001 03 n 01 entity 0 001 ~ 00000002 n 0000 | all\n"
    "00000002 05 n 01 animal 0 001 @ 00000001 n 0000 | a being @ 00000005 n\n"
    "00000003 05 n 02 dog 0 domestic_dog 0 002 @ 00000002 n 0000 #m 00000005 n 0000 | it barks\n"
    "00000004 05 n 01 Lassie 0 001 @i 00000003 n 0000 | one dog\n"
    "00000005 13 n 01 food 0 001 @ 00000001 n 0000 | it is eaten\n"
    "00000006 13 n 02 frank 0 dog 1 001 @ 00000005 n 0000 | a sausage\n"
    "00000007 05 n 01 mouse 0 001 @ 00000002 n 0000 | it squeaks\n",
    "index.noun": "  1 The licence again.\ndog n 2 1 @ 2 1 00000003 00000006  \nfood n 1 1 @ 1 0 00000005  \n",
    "noun.exc": "mice mouse\n",
    "data.verb": "00000001 38 v 01 run 0 001 @ 00000002 v 0000 01 + 02 00 | go fast\n"
    "00000002 38 v 01 sprint 0 001 @ 00000001 v 0000 01 + 02 00 | each is the other's hypernym\n",
}
