"""Codes count only beside the report that they were made for, and as their true coder's."""

import json
from dataclasses import replace

import pytest

from dreamcoder.coders import pieces
from dreamcoder.coders.identity import without_repeats
from dreamcoder.files.writing import save_coded_table
from dreamcoder.records import (
    OK,
    Code,
    CodedBy,
    CodedDream,
    Coding,
    Dream,
    Status,
)
from dreamcoder.study.usable_rows import with_models
from tests.helpers import CAFE, SNOW, STATION, listen, read_csv, write_csv
from tests.test_event_tables import MODEL, read, written

HOWARD = "My freind Howard drove me to Lisbon. We met Will and his dog, and I was scard."
DREAMS = {
    STATION: {"1FMA": "My mother", "1MOA": "A policeman", "AP": "scared"},
    CAFE: {"1FTA": "my sister", "1ANI": "a dog", "AN": "angry"},
    HOWARD: {"1MKA": "My freind Howard", "1MKT": "Will", "1ANI": "his dog", "AP": "scard"},
    SNOW: {},
    "Then Ann and bert came in.": {"1FKA": "Ann", "1MKA": "bert"},
}


def by_the_model(number, text, evidence):
    codes = [Code(s, ("D",) * (len(s) == 2), w, text.index(w)) for s, w in evidence.items()]
    found = {
        "characters": tuple(code for code in codes if not code.parties),
        "emotions": tuple(code for code in codes if code.parties),
        "settings": (Code("OG", (), "Lisbon") if "Lisbon" in text else Code("NS", (), ""),),
    }
    return CodedDream(
        Dream("s", str(number), text), Coding(found, confidence=0.9), Status(OK), CodedBy(MODEL)
    )


ROWS = [by_the_model(number, *dream) for number, dream in enumerate(DREAMS.items())]


@pytest.fixture
def edited(tmp_path):
    """The model's table, read after these changes to the rows of these numbers."""

    def edited(changes, *added):
        save_coded_table(path := tmp_path / "t.csv", ROWS)
        rows = [row | changes.get(number, {}) for number, row in enumerate(read_csv(path))]
        rows += [dict.fromkeys(rows[0], "") | row for row in added]
        return read(write_csv(path, [rows[0], *(row.values() for row in rows)]))

    return edited


def waiting(rows):
    return [number for number, row in enumerate(rows) if row.is_waiting]


@pytest.mark.parametrize(
    "more",
    [{}, {"coder": MODEL}, {"coder": MODEL, "scheme": "full", "confidence": "0.9"}],
    ids=["alone", "with the coder", "with all"],
)
@pytest.mark.parametrize("status", ["ok", "review: low confidence"])
def test_a_status_filled_down_codes_nothing(edited, status, more):
    rows = edited({}, {"text": "A horse sang to me all night.", "status": status, **more})
    assert waiting(rows) == [5]


def test_a_person_can_still_say_that_a_dream_has_no_codes(edited):
    added = ({"text": SNOW, "status": "checked"}, {"text": SNOW, "status": "ok", "coder": "AB"})
    assert all(row.coding for row in edited({}, *added))


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (0, "I was swimming in a lake with two horses."),
        (0, "My mother and I were at a station. A clown came and I was scared."),
        (0, STATION.replace("mother", "brother")),
        (2, "We met a cat in Paris with John."),
        (4, "I was swimming in a lake with two horses."),
        (1, ""),
    ],
)
def test_a_report_that_was_pasted_over_is_not_coded(edited, tmp_path, number, text):
    rows = edited({number: {"text": text}})
    assert waiting(rows) == [number]
    save_coded_table(path := tmp_path / "again.csv", rows)
    assert not any(list(read_csv(path)[number].values())[3:])


def test_reports_that_were_sorted_alone_are_not_coded(edited):
    texts = list(DREAMS)
    rows = edited({number: {"text": texts[number - 1]} for number in range(5)})
    assert waiting(rows) == [0, 1, 2, 3, 4]


def test_swapped_reports_are_not_taken_for_replaced_names(edited):
    texts = list(DREAMS)
    assert waiting(edited({2: {"text": texts[4]}, 4: {"text": texts[2]}})) == [2, 4]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl"])
@pytest.mark.parametrize("status", ["ok", "checked"])
@pytest.mark.parametrize(
    ("number", "changes"),
    [
        (2, {"Howard": "[husband]"}),
        (2, {"My freind Howard": "P17", "Lisbon": "a city"}),
        (2, {"Will": "a boy who will be nameless"}),
        (2, {"freind": "friend", "scard": "scared"}),
        (0, {"policeman": "police man"}),
        (4, {"Ann": "Annabel", "bert": "X"}),
    ],
)
def test_a_new_name_or_a_mended_typo_keeps_the_codes_and_leaves_no_trace(
    edited, tmp_path, number, changes, status, suffix
):
    text = ROWS[number].dream.text
    for old, new in changes.items():
        text = text.replace(old, new)
    rows = edited({number: {"text": text, "status": status}})
    for _ in range(2):
        save_coded_table(path := tmp_path / f"again{suffix}", rows)
        rows = read(path)
        assert list(map(written, rows)) == list(map(written, ROWS))
        assert not rows[number].coded_by.edited
        saved = path.read_text(encoding="utf-8").replace(text, "")
        assert not any(old in saved for old in changes)


def test_offsets_that_a_rewording_has_moved_are_dropped(tmp_path):
    save_coded_table(path := tmp_path / "t.jsonl", ROWS[:1])
    path.write_text(json.dumps(json.loads(path.read_text()) | {"text": f"So: {STATION}"}))
    first = read(path)[0].coding.characters[0]
    assert (first.evidence, first.start) == ("My mother", None)


@pytest.mark.parametrize("suffix", [".csv", ".jsonl"])
@pytest.mark.parametrize("change", [{"status": "checked"}, {"emotions": "D HA"}])
def test_a_persons_stale_codes_are_kept_and_not_counted(edited, tmp_path, change, suffix):
    rows = edited({2: {"text": "I was swimming in a lake.", **change}})
    for _ in range(2):
        assert (rows[2].coding, waiting(rows)) == (None, [])
        assert [c.symbol for c in rows[2].held.characters] == ["1MKA", "1MKT", "1ANI"]
        save_coded_table(path := tmp_path / f"again{suffix}", rows)
        notes = listen()
        rows = read(path)
        assert "kept but not counted" in "".join(notes)
        assert "Howard" not in path.read_text(encoding="utf-8")


def test_a_person_settles_stale_codes_by_clearing_cells(edited):
    pasted = {"text": "I was swimming in a lake.", "status": "checked"}
    assert edited({0: pasted | {"evidence": ""}})[0].coding
    cleared = dict.fromkeys(("characters", "emotions", "settings", "status"), "")
    assert waiting(edited({0: pasted | cleared})) == [0]
    assert edited({0: {"text": STATION.replace("A policeman", "He"), "status": "checked"}})[
        0
    ].coding


def test_stats_leaves_stale_rows_out_and_says_how_to_mend_them(run, edited):
    edited(
        {0: {"text": "I was swimming in a lake."}}, {"series": "s", "text": SNOW, "status": "ok"}
    )
    result = run("stats", "t.csv", "--format", "csv")
    assert result.counts("per_dream:characters") == {"s": (7, 4)}
    assert "2 rows (2, 7)" in result.err and "--only-uncoded" in result.err


@pytest.mark.parametrize("coder", ["RA 30012345", "AB 0a1b2c3d", "our dreamcoder team"])
def test_a_person_is_no_model_whatever_their_name(edited, coder):
    row = edited({0: {"coder": coder, "confidence": ""}})[0]
    assert not row.began_with_a_model
    assert with_models([row], {coder})[0].is_model_guess


def test_a_model_is_known_without_the_confidence_column(tmp_path):
    shipped = replace(ROWS[3], coded_by=CodedBy("dreamcoder-hvdc 01701043"))
    save_coded_table(path := tmp_path / "t.csv", [ROWS[0], shipped])
    rows = [{k: cell for k, cell in row.items() if k != "confidence"} for row in read_csv(path)]
    write_csv(path, [rows[0], *(row.values() for row in rows)])
    assert [row.is_model_guess for row in read(path)] == [True, True]


def test_nobody_is_twice_in_a_code_once_two_mentions_are_one_person():
    first, second = ("1MKA", 0), ("1MKA", 1)
    cast = (Code("1MKA", (), "Howard", 0), Code("1MKA", (), "Howard", 30))
    hug, glad = Code("6>", (), "hugged", 9), Code("HA", (), "glad", 20)
    codes = {
        "characters": cast,
        "emotions": (glad.with_members([[first]]), glad.with_members([[second]])),
        "friendliness": (
            hug.with_members([[first, second], [("D", None)]]),
            replace(hug, start=40).with_members([[first], [second, ("D", None)]]),
        ),
    }
    assert written(replace(ROWS[0], coding=without_repeats(Coding(codes)))) == {
        "characters": "1MKA",
        "emotions": "1MKA HA",
        "friendliness": "1MKA 6> D; 1MKA 6> D",
    }


def test_pronouns_of_a_later_piece_put_nobody_twice_in_a_party():
    def piece(*words):
        cast = tuple(Code("1MKA", (), word, 0) for word in words)
        party = [("1MKA", index) for index in range(len(cast))]
        return Coding({"characters": cast, "failure": (Code("", start=5).with_members([party]),)})

    joined = pieces.join([(0, piece("Howard")), (90, piece("he", "him"))])
    assert [code.written for code in joined.codes["failure"]] == ["1MKA", "1MKA"]
    two = pieces.join([(0, piece("Howard", "Jon"))])
    assert two.codes["failure"][0].written == "1MKA+1MKA"
