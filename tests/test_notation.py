import pytest
from hypothesis import given
from hypothesis import strategies as st

from dreamcoder.scheme import codes
from dreamcoder.scheme.notation import NotationError, read_characters, read_emotions
from tests.strategies import characters, emotion_codes, parties


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("1FMA; 1MKA; 2ANI", ("1FMA", "1MKA", "2ANI")),
        ("1fma, 1MKA", ("1FMA", "1MKA")),
        ("[u'1FMA', u'1MOA']", ("1FMA", "1MOA")),
        ("1MKA\n1MKA;", ("1MKA", "1MKA")),
        ("2CCZ", ("2CZZ",)),
        (" none ", ()),
        ("[]", ()),
    ],
)
def test_characters_as_typed(cell, expected):
    assert read_characters(cell) == expected


@pytest.mark.parametrize("cell", ["D AP", "AP D", "AP, D", "d: ap", "AP (D)", "apprehension D"])
def test_an_emotion_as_typed(cell):
    assert read_emotions(cell) == (("D", "AP"),)


def test_joint_parties_and_lists():
    assert read_emotions("AN 1FKA, SD 1FKA + D") == (("1FKA", "AN"), ("1FKA+D", "SD"))


@pytest.mark.parametrize("cell", ["1FM", "9FMA", "1FMA x2", "D", "mother", "1FMA?"])
def test_bad_characters_are_refused(cell):
    with pytest.raises(NotationError):
        read_characters(cell)


@pytest.mark.parametrize(
    "cell", ["AP", "AP; HA", "D AP HA", "D XX", "2.5", "D AP; HA; 1FKA", "D D"]
)
def test_bad_emotions_are_refused(cell):
    with pytest.raises(NotationError):
        read_emotions(cell)


def test_the_merged_scheme():
    merged = [codes.merge(c) for c in ("1FMA", "2JUT", "3IIB", "1MOA", "2ANI", "D+1FTT")]
    assert merged == ["1FKA", "2JSC", "3IKC", "1MOA", "2ANI", "D+1FKC"]


@given(st.lists(characters), st.sampled_from(["; ", ",", " ", "\n", " / "]), st.booleans())
def test_any_list_of_characters_reads_back(cast, separator, lower):
    cell = separator.join(cast)
    assert read_characters(cell.lower() if lower else cell) == tuple(cast)


@given(st.lists(st.tuples(parties, emotion_codes, st.booleans())), st.sampled_from(["; ", ", "]))
def test_any_list_of_emotions_reads_back_in_either_order(items, separator):
    cell = separator.join(f"{who} {e}" if first else f"{e} {who}" for who, e, first in items)
    assert read_emotions(cell) == tuple((who, e) for who, e, _ in items)


@given(st.text("12FMKAD P+;,[]'u\n", max_size=16))
def test_any_cell_gives_valid_codes_or_an_error(cell):
    try:
        assert all(map(codes.is_character, read_characters(cell)))
    except NotationError as error:
        assert str(error)
