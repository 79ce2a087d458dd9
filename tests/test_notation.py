import pytest
from hypothesis import given
from hypothesis import strategies as st

from dreamcoder.scheme import codes
from dreamcoder.scheme.categories import CATEGORIES
from dreamcoder.scheme.notation import NotationError, read_codes
from tests.strategies import characters, codes_of, emotion_codes, parties


def read(category, cell):
    return "; ".join(code.written for code in read_codes(CATEGORIES[category], cell))


def read_characters(cell):
    return tuple(code.symbol for code in read_codes(CATEGORIES["characters"], cell))


def read_emotions(cell):
    return tuple((*code.parties, code.symbol) for code in read_codes(CATEGORIES["emotions"], cell))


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


@pytest.mark.parametrize(
    ("category", "cell", "expected"),
    [
        ("aggression", "1mba7>d,d7r1mba", "1MBA 7> D; D 7R 1MBA"),
        ("aggression", "D + 1FKA A2 = 2JSA\nD 1* D 3> Q", "D+1FKA 2= 2JSA; D 1*; D 3> Q"),
        ("aggression", "D 1* D", "D 1*"),
        ("friendliness", "D+1FMA F6> 1ANI", "D+1FMA 6> 1ANI"),
        ("sexuality", "DS3=1MKA", "D 3= 1MKA"),
        ("misfortune", "M5 1FMA, 1FMA m5; D1", "1FMA 5; 1FMA 5; D 1"),
        ("good_fortune", "GF D; 1MKA gf; D", "D; 1MKA; D"),
        ("success", "d, 1mka", "D; 1MKA"),
        ("failure", "FL D+Q", "D+Q"),
        ("settings", "if, OU / ns", "IF; OU; NS"),
        ("body_parts", "BH, be", "BH; BE"),
        ("activities", "d m, 1fma v > d, D+1FKA P D Vr Q", "D M; 1FMA V> D; D+1FKA P; D VR Q"),
        ("objects", "na", "NA"),
        ("objects", "ar, HH / BH", "AR; HH; BH"),
        ("modifiers", "s+, I +; c\u2013 E-", "S+; I+; C-; E-"),
    ],
)
def test_events_as_typed(category, cell, expected):
    assert read(category, cell) == expected


@pytest.mark.parametrize(
    ("category", "cell"),
    [
        *(("aggression", c) for c in ("D 9> Q", "D 7 Q", "D 7>", "7> D", "D F6> Q", "D 1* Q", "3")),
        *(("aggression", c) for c in ("D 7< Q", "D 7> 1XYZ", "D 7> Q 1FKA")),
        *(("misfortune", c) for c in ("D", "5", "D 7", "D, 1FMA 5", "D 12")),
        *(("success", c) for c in ("yes", "1", "D FL", "DD")),
        *(("settings", c) for c in ("I", "indoors", "FI")),
        ("sexuality", "D 6> Q"),
        ("body_parts", "BX"),
        *(("activities", c) for c in ("M", "D M> Q", "D V>", "D V 1FMA", "D P*", "running")),
        *(("modifiers", c) for c in ("S", "+", "X+", "S+-")),
    ],
)
def test_bad_events_are_refused(category, cell):
    with pytest.raises(NotationError):
        read(category, cell)


@pytest.mark.parametrize("name", CATEGORIES)
@given(data=st.data(), separator=st.sampled_from(["; ", ", ", "\n"]), tight=st.booleans())
def test_any_codes_of_any_category_read_back(name, data, separator, tight):
    written = [code.written for code in data.draw(codes_of(CATEGORIES[name]))]
    cell = separator.join(w.replace(" ", "").lower() if tight else w for w in written)
    assert read(name, cell) == "; ".join(written)
