"""Random codes for the property tests."""

from hypothesis import strategies as st

from dreamcoder.records import Code
from dreamcoder.scheme import codes


def _spelt(*classes):
    return st.tuples(*(st.sampled_from(list(symbols)) for symbols in classes)).map("".join)


characters = _spelt(*codes.CLASSES.values()) | _spelt(codes.NUMBERS, codes.NON_HUMANS)
emotion_codes = st.sampled_from(list(codes.EMOTIONS))
people = st.sampled_from("DQ") | characters
parties = st.lists(people, min_size=1, max_size=3).map("+".join)


def codes_of(category):
    def with_parties(symbol):
        return st.builds(Code, st.just(symbol), st.tuples(*[parties] * category.roles(symbol)))

    symbols = st.sampled_from(list(category.symbols))
    return st.lists(symbols.flatmap(with_parties), max_size=3).map(tuple)
