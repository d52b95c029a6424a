"""Small files written in a test, and a view of a graph that is easy to compare."""

import json

import graphkin as gk

BPMN = "http://www.omg.org/spec/BPMN/20100524/MODEL"


def parse(text, name="machine", **options):
    return gk.read(name, data=text.encode(), **options)


def scxml(body, root=""):
    return f'<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" {root}>{body}</scxml>'


def trees(*parts, root='BTCPP_format="4"', **bodies):
    listed = "".join(f'<BehaviorTree ID="{name}">{body}</BehaviorTree>' for name, body in bodies.items())
    return f"<root {root}>{''.join(parts)}{listed}</root>"


def bpmn(body, around=""):
    engine = 'xmlns:camunda="http://camunda.org/schema/1.0/bpmn" xmlns:paint="urn:paint"'
    return f'<definitions xmlns="{BPMN}" {engine}>{around}<process id="p">{body}</process></definitions>'


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def arrows(graph):
    return sorted((edge.source, edge.target, edge.label, edge.kind) for edge in graph.edges)


def labels(graph):
    return [node.label for node in graph.nodes]


def content(graph):
    """All that a graph says, without its name, its ids and any order that means nothing."""

    def describe(node):
        inside = [describe(child) for child in graph.children.get(node.id, ())]
        own = [node.label, node.kind, node.attributes, node.weight, node.initial, node.ordered]
        return json.dumps(own, sort_keys=True), inside if node.ordered else sorted(inside)

    def place(node_id):
        return [(node.label, node.kind) for node in (graph.by_id[node_id], *graph.ancestors(node_id))]

    edges = [[place(e.source), place(e.target), e.label, e.kind, e.attributes, e.weight] for e in graph.edges]
    edges = sorted(json.dumps(edge, sort_keys=True) for edge in edges)
    return sorted(map(describe, graph.children[None])), edges, graph.attributes, graph.directed
