"""The cast list: applying one, reading one, and the list that is proposed."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dreamcoder.cast.applying import apply_cast
from dreamcoder.cast.cast_list import read_cast
from dreamcoder.cast.proposal import frequent_names
from dreamcoder.cast.statements import statements
from dreamcoder.errors import DreamcoderError
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.files.writing import save_coded_table
from dreamcoder.records import (
    Code,
    CodedDream,
    Coding,
    Dream,
    Status,
)
from tests.helpers import listen, read_csv, write_csv

HOWARD = {("emma", "Howard"): "1MHA"}


def row(*characters, text="", status="ok", series="emma", scheme="full", **events):
    """Each character is a code and its words, as in the evidence cell."""
    cast = tuple(Code(c[:4], (), c[6:]) for c in characters)
    return CodedDream(
        Dream(series, "7", text, numbered=True),
        Coding({"characters": cast, **events}, scheme, 0.9),
        Status.read(status),
    )


def applied(rows, cast=HOWARD):
    said = listen()
    result = apply_cast(rows, cast)
    return ["; ".join(code.written for code in r.coding.items) for r in result], " ".join(said)


@pytest.mark.parametrize(
    ("words", "code"),
    [
        *[
            (words, "1MHA")
            for words in ("HOWARD", "Howard's", "my friend Howard", "husband Howard")
        ],
        ("My dear husband, Howard", "1MHA"),
        ("best friend, Howard", "1MHA"),
        *[(words, "1MKA") for words in ("Howard's father", "my son and Howard", "Uncle Howard")],
        *[(words, "1MKA") for words in ("my cousin Howard", "her husband Howard", "Howard Hughes")],
    ],
)
def test_which_words_are_the_listed_person(words, code):
    assert applied([row(f"1MKA: {words}")])[0] == [code]


@pytest.mark.parametrize(
    ("entry", "words"),
    [("L.", "L"), ("l", "L."), ("L.", "my friend L."), ("O. M.", "O.M"), ("Mrs C", "Mrs. C.'s")],
)
def test_initials_match(entry, words):
    assert applied([row(f"1IUA: {words}")], {("", entry): "1FKA"})[0] == ["1FKA"]


def test_every_category_of_a_saved_table_follows_and_a_persons_work_stays(tmp_path):
    header = "series text characters emotions aggression success evidence status".split()
    cells = ["1MKA; 1ANI", "D+1MKA AN", "1ANI 6> 1MKA", "1MKA", "1MKA: Howard; 1ANI: a dog"]
    table = [["emma", "Howard fled a dog.", *cells, status] for status in ("ok", "checked")]
    table.append(["emma", "Howard fled a dog.", "1MPA", "", "", "", "1MKA: Howard", "ok"])
    rows = read_coded([write_csv(tmp_path / "t.csv", [header, *table])], ReadOptions())
    written, said = applied(rows)
    assert written[0] == "1MHA; 1ANI; D+1MHA AN; 1ANI 6> 1MHA; 1MHA"
    assert written[1:] == [written[0].replace("1MHA", "1MKA"), "1MPA"]
    assert "left 2 characters" in said
    save_coded_table(tmp_path / "saved.csv", apply_cast(rows, HOWARD))
    saved = read_csv(tmp_path / "saved.csv")[0]
    assert (saved["aggression"], saved["evidence"]) == ("1ANI 6> 1MHA", "1MHA: Howard; 1ANI: a dog")


def test_a_party_whose_code_two_characters_have_follows_only_where_that_is_certain():
    both = "1MKA: Bob", "1MKA: Howard"
    felt = Code("AN", ("1MKA",)), Code("HA", ("1MKA",), links=((1,),))
    written, said = applied([row(*both, emotions=felt)])
    assert written == ["1MKA; 1MHA; 1MKA AN; 1MHA HA"]
    assert "couldn't tell who is meant in 1 " in said
    sons = {("", "Bob"): "1MAA", ("", "Howard"): "1MAA"}
    assert applied([row(*both, emotions=felt)], sons)[0] == ["1MAA; 1MAA; 1MAA AN; 1MAA HA"]


def test_the_dead_stay_dead_merged_rows_stay_merged_and_one_husband_is_one():
    twice = row("1MHA: my husband", "1MSA: Howard", "1ANI: a dog", success=(Code("", ("1MSA",)),))
    written, said = applied([row("3MKA: Howard"), row("1MSA: Howard", scheme="merged"), twice])
    assert written == ["3MHA", "1MKA", "1MHA; 1ANI; 1MHA"]
    assert "1 character coded twice" in said


def test_entries_that_matched_nothing_are_listed():
    cast = HOWARD | {("Emma", "Howrad"): "1MHA", ("", "Zoe"): "1FKT", ("tom", "Dev"): "1MKA"}
    written, said = applied([row("1MKA: Howard"), row("1MKA: Howard", series="ann")], cast)
    assert written == ["1MHA", "1MKA"]
    assert "matched no character: Howrad (Emma), Zoe." in said
    assert "hasn't: tom." in said


def test_one_name_with_two_codes_is_refused(tmp_path):
    path = write_csv(tmp_path / "cast.csv", [["name", "code"], ["L.", "1fka"], ["l", "1MKA"]])
    with pytest.raises(DreamcoderError, match="row 3: l already has the code 1FKA"):
        read_cast(path)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("My husband Kim and I swam", "1MHA"),
        ("We met my little brother, Kim, who waved", "1MBA"),
        ("Kim (my nephew) swam", "1MRA"),
        ("I saw Kim, my son", "1MAA"),
        ("It was my brother-in-law Kim's car", "1MRA"),
        ("I rang my ex-husband Kim", "1MRA"),
        ("I rang my grandson Kim", "1MRA"),
        ("I rang my sister Kim", "1FTA"),
        ("Her husband Kim swam", None),
        ("I saw my husband's friend Kim", None),
        ("My brother, Kim, and I swam", None),
        ("Kim, my brother and I swam", None),
        ("I saw my brother Kim Lee", None),
        ("I saw my brother Kim and my friend Kim", None),
    ],
)
def test_one_sentence_settles_a_name_for_its_series(text, code):
    rows = [row("1MKA: Kim"), row("1MKA: Kim"), row("1MKA: Kim", series="tom")]
    ours, other = frequent_names([*rows, row(text=f"It rained. {text}. I woke.")], 5)
    assert ours == [
        "emma",
        "Kim",
        code or "1MKA",
        2,
        *(["1MKA (2)", f"7: {text}"] if code else ["", ""]),
    ]
    assert other == ["tom", "Kim", "1MKA", 1, "", ""]


def test_one_dreamers_sentence_settles_nothing_for_another():
    both = [row("1MKA: Kim", text="My son Kim swam."), row("1MKA: Kim")]
    rows = [replace(r, dream=replace(r.dream, dreamer=str(i))) for i, r in enumerate(both)]
    names = [name[:3] for name in frequent_names(rows, 5)]
    assert names == [["0", "Kim", "1MAA"], ["1", "Kim", "1MKA"]]
    assert applied(rows, {("1", "Kim"): "1MHA"})[0] == ["1MKA", "1MHA"]


def test_the_list_has_initials_and_introduced_names_and_a_persons_code_outranks_the_rest():
    rows = [
        row("1IKA: E.", "1FKA: my friend Ann", text="E. (my small nephew) and my friend Ann came."),
        row("1IKC: E", "1MSA: Man", "1MSA: a man", "2FKA: Ann, Sue"),
        row("1IKC: E", "1FTA: Ann", status="checked"),
    ]
    assert [name[1:4] for name in frequent_names(rows[:2], 5)] == [
        ["E.", "1MRA", 2],
        ["Ann", "1FKA", 1],
    ]
    assert frequent_names(rows, 5)[1][1:] == [
        "Ann",
        "1FTA",
        2,
        "1FKA (1)",
        "7: coded so by a person",
    ]


@given(
    st.lists(
        st.sampled_from("my|My|son|ex-wife|Kim|L.|I|and|(|)|,|.|'s| | | ".split("|")), max_size=14
    )
)
def test_any_words_give_a_name_from_its_own_sentence_and_a_list_that_applies(words):
    text = "".join(words)
    assert all(name.split()[0] in sentence for name, _, sentence in statements(text))
    rows = [row(f"1MKA: {text}", text=text)]
    cast = {(series, name): code for series, name, code, *_ in frequent_names(rows, 5)}
    assert "matched no character" not in applied(rows, cast)[1]
