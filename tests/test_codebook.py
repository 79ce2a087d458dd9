"""The codebook lists every symbol, and what it says to type can be read."""

import pytest

from dreamcoder.scheme.categories import CATEGORIES
from dreamcoder.scheme.character import Character
from dreamcoder.scheme.codebook import codebook
from dreamcoder.scheme.codes import NON_HUMANS, SIGNS, is_character
from dreamcoder.scheme.notation import read_codes
from research.codebook_page import PAGE, page


def test_the_page_is_what_the_rules_give():
    assert PAGE.read_text(encoding="utf-8") == page(), "Run python -m research.codebook_page"


@pytest.mark.parametrize("name", CATEGORIES)
def test_each_symbol_has_an_example_that_uses_it(name):
    category, entry = CATEGORIES[name], codebook().categories[name]
    choices = [choice for table in entry.tables for choice in table.choices]
    assert choices and entry.rules
    for choice in choices:
        found = [code.symbol for code in read_codes(category, choice.typed)]
        assert any(choice.symbol in code for code in found)
        assert not any(Character.of(code).impossibility for code in found if is_character(code))
    classes = [c for c in category.classes.values() if c is not SIGNS or name == "aggression"]
    others = NON_HUMANS if name == "characters" else category.other_symbols
    expected = [symbol for symbols in (*classes, others) for symbol in symbols if symbol]
    assert [choice.symbol for choice in choices if choice.symbol] == expected
    assert read_codes(category, category.example)
