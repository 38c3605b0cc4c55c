"""Imports point one way, form no circle, and reach for no private name of a library."""

import ast
from graphlib import TopologicalSorter

import pytest

from tests.servers import ROOT

OWN = ("fs_review", "spreadsheet_ops_agent")
ENVIRONMENTS = {"review", "reconcile", "audit"}
# A part imports itself and those of later tiers.
TIERS = [
    {"cli", "spreadsheet_ops_agent"},
    {"serving", "integrations"},
    {"fs_review"},
    {"loading"},
    {"training", "readers"},
    {"catalog"},
    {"environments"},
    ENVIRONMENTS,
    {"tieout", "sandbox"},
    {"core"},
]
ONLY_IN = {
    "serving": {"openreward", "fastapi", "starlette", "uvicorn"},
    "integrations": {"inspect_ai", "trl", "transformers", "datasets", "verl", "torch"},
}
# In spite of the underscore: those of a named tuple, os._exit, and the type of lxml's elements.
DOCUMENTED = {"_asdict", "_replace", "_fields", "_make", "_exit", "_Element"}


@pytest.fixture(scope="module")
def sources():
    paths = (path for package in OWN for path in (ROOT / package).rglob("*.py"))
    return {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): list(
            ast.walk(ast.parse(path.read_bytes()))
        )
        for path in paths
        # The root's statements.py and grading.py, which are a user's code.
        if not path.is_symlink()
    }


def imported(nodes):
    """Dotted names, from anywhere in a module: an import inside a function counts too."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.fixture(scope="module")
def graph(sources):
    def module_of(name):
        return name if name in sources else module_of(name.rpartition(".")[0])

    return {
        module: {module_of(name) for name in imported(nodes) if name.startswith(OWN)} - {module}
        for module, nodes in sources.items()
    }


def part_of(module):
    return module.removeprefix("fs_review.").partition(".")[0]


def test_imports_point_one_way(graph):
    tier = {part: number for number, parts in enumerate(TIERS) for part in parts}
    assert not [
        (module, other)
        for module, others in graph.items()
        for other in others
        if part_of(module) != part_of(other) and tier[part_of(module)] >= tier[part_of(other)]
    ]


def test_no_host_imports_an_environment(graph):
    assert not [
        (module, other)
        for module, others in graph.items()
        for other in others
        if part_of(module) in ("serving", "integrations", "training", "catalog")
        and part_of(other) in ENVIRONMENTS
    ]


def test_imports_form_no_circle(graph):
    assert len(list(TopologicalSorter(graph).static_order())) == len(graph)


def test_each_framework_stays_in_its_part(sources):
    assert not [
        (module, name)
        for module, nodes in sources.items()
        for name in imported(nodes)
        for part, frameworks in ONLY_IN.items()
        if name.partition(".")[0] in frameworks and part_of(module) != part
    ]


def is_private(name):
    return name.startswith("_") and not name.endswith("__") and name not in DOCUMENTED


def test_no_private_name_of_a_library_is_used(sources):
    """A private attribute must be one that the package itself defines."""
    every_node = [(module, node) for module, nodes in sources.items() for node in nodes]
    own, used = set(), []
    for module, node in every_node:
        match node:
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
                own.add(name)
            case ast.Name(id=name, ctx=ast.Store()):
                own.add(name)
            case ast.Attribute(value=ast.Name(id="self" | "cls"), attr=name, ctx=ast.Store()):
                own.add(name)
            case ast.Attribute(attr=name):
                used.append((module, name))
            case ast.Call(ast.Name("getattr" | "setattr"), [_, ast.Constant(str(name)), *_]):
                used.append((module, name))
    assert not [(module, name) for module, name in used if is_private(name) and name not in own]
    assert not [
        (module, name)
        for module, nodes in sources.items()
        for name in imported(nodes)
        if not name.startswith(OWN) and any(map(is_private, name.split(".")))
    ]
