"""The codebook lists every symbol, and what it says to type can be read."""

import re

import pytest

from dreamcoder.scheme.categories import CATEGORIES
from dreamcoder.scheme.character import Character
from dreamcoder.scheme.codes import NON_HUMANS, SIGNS, is_character
from dreamcoder.scheme.notation import read_codes
from tests.helpers import ROOT

PAGE = (ROOT / "docs" / "codebook.md").read_text(encoding="utf-8")
SECTIONS = dict(re.findall(r"^## `(\w+)`\n(.*?)(?=^## |\Z)", PAGE, re.M | re.S))


@pytest.mark.parametrize("name", CATEGORIES)
def test_each_symbol_has_an_example_that_uses_it(name):
    category = CATEGORIES[name]
    rows = re.findall(r"^\| (?:`(\S+)` \|)?.*\| `(.+)` \|$", SECTIONS[name], re.M)
    assert rows
    for symbol, typed in rows:
        found = [code.symbol for code in read_codes(category, typed)]
        assert any(symbol in code for code in found)
        assert not any(Character.of(code).impossibility for code in found if is_character(code))
    classes = [c for c in category.classes.values() if c is not SIGNS or name == "aggression"]
    others = NON_HUMANS if name == "characters" else category.other_symbols
    expected = [symbol for symbols in (*classes, others) for symbol in symbols if symbol]
    assert [symbol for symbol, _ in rows if symbol] == expected
    assert read_codes(category, category.example)
