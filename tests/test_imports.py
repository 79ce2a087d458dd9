"""Imports point one way, as docs/contributing.md lists the package."""

import ast

from tests.helpers import ROOT

#: A module may import from its own entry and from those before it.
ORDER = [
    "errors messages options",
    "scheme records",
    "text",
    "files",
    "cast",
    "statistics",
    "study",
    "coders",
    "training",
    "evaluation",
    "reports",
    "api __init__",
    "review",
    "cli __main__",
]
RANKS = {name: rank for rank, names in enumerate(ORDER) for name in names.split()}


def imports():
    """Each module's path within the package, with that of each module that it imports."""
    for path in sorted((ROOT / "dreamcoder").rglob("*.py")):
        own = path.relative_to(ROOT / "dreamcoder").with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("dreamcoder"):
                for name in node.names:
                    if name.name != "__version__":
                        yield own, (*node.module.split("."), name.name)[1:]


def test_no_import_points_down_the_list():
    assert [(own, other) for own, other in imports() if RANKS[other[0]] > RANKS[own[0]]] == []


def test_a_file_goes_from_format_to_layout_to_coded_table():
    steps = {("files", step): rank for rank, step in enumerate(["formats", "layout", "coded"])}
    pairs = [(a, b) for a, b in imports() if a[:2] in steps and b[:2] in steps]
    assert pairs and [(a, b) for a, b in pairs if steps[b[:2]] > steps[a[:2]]] == []


def test_one_kind_of_model_never_imports_the_other():
    kinds = {("coders", "tagger"), ("coders", "seq2seq")}
    assert [(a, b) for a, b in imports() if {a[:2], b[:2]} == kinds] == []
