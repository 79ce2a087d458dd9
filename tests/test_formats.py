"""Target formats, evidence spans, and reports in pieces."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dreamcoder.coders import pieces
from dreamcoder.coders.seq2seq.evidence_format import NO_EVIDENCE, UNREADABLE
from dreamcoder.coders.seq2seq.kind import FORMATS
from dreamcoder.coders.seq2seq.paper_formats import PAPER_FORMATS
from dreamcoder.records import Dream
from dreamcoder.text.letters import fingerprint, for_model
from dreamcoder.text.span_finder import SpanFinder
from tests.codings import character, coding_of, emotion
from tests.strategies import characters, emotion_codes, parties

EVIDENCE = FORMATS["evidence"]
CHLOE = coding_of((character("1FKA"), character("1MSA")), (emotion("HA", "1MSA"),))
ONE = coding_of((character("1FMA"),), (emotion("HA", "1FMA"),))


def codes_of(coding):
    return Counter(item.written for item in (*coding.characters, *coding.single("emotions")))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        (
            "baseline",
            "status is individual alive, gender is female, identity is known, age is adult",
        ),
        ("comma", "individual alive, female, known, adult"),
        ("marker", "[STATUS] individual alive [GENDER] female [IDENTITY] known [AGE] adult"),
    ],
)
def test_the_papers_strings(name, words):
    assert FORMATS[name].write(ONE) == f"[CHARACTER] {words} [SYMBOL] 1FKA [EMOTION] 1FKA is happy"


def test_no_semantics_and_the_empty_dream():
    written = FORMATS["no_semantics"].write(CHLOE)
    assert written == "[CHARACTER] 1FKA [CHARACTER] 1MSA [EMOTION] 1MSA is happy"
    assert (
        FORMATS["baseline"].write(coding_of((), ()))
        == "There is no character. There is no emotion."
    )


def test_the_orders():
    coding = coding_of(tuple(map(character, ["1FKA", "2JSA", "1MSA"])), CHLOE.codes["emotions"])

    def order(name):
        target = FORMATS[name]
        return [c.written for c in target.read(target.write(coding), "").coding.characters]

    assert order("first_group") == ["2JSA", "1FKA", "1MSA"]
    assert order("first_individual") == ["1FKA", "1MSA", "2JSA"]
    assert FORMATS["first_emotion"].write(coding).startswith("[EMOTION] 1MSA is happy [CHARACTER]")


def test_no_names_with_the_real_recogniser():
    def source(text):
        return FORMATS["no_names"].source(Dream("", "", text))

    assert source("Emma is angry at Robert.") == "[PER1] is angry at [PER2]."
    assert source("We walked on and on. " * 120 + "Then I met Robert.").endswith("I met [PER1].")


@pytest.mark.parametrize("target", PAPER_FORMATS, ids=lambda target: target.name)
@given(st.lists(characters, max_size=7), st.lists(st.tuples(emotion_codes, parties), max_size=3))
def test_paper_formats_round_trip(target, cast, felt):
    coding = coding_of(tuple(map(character, cast)), tuple(emotion(*e) for e in felt))
    assert codes_of(target.read(target.write(coding), "").coding) == codes_of(coding.merged())


@pytest.mark.parametrize(
    "output",
    [
        "",
        "I had a dream",
        "There is no character.",
        "[CHARACTER] status is individual alive, gender is male, identity is student, age is adult"
        " There is no emotion.",
    ],
)
def test_a_faulty_paper_answer_is_unusable(output):
    assert FORMATS["baseline"].read(output, "") is None


@given(st.lists(characters, max_size=6), st.lists(st.tuples(emotion_codes, parties), max_size=3))
def test_the_evidence_format_round_trips(cast, felt):
    coding = coding_of(
        tuple(character(code, f"person{i}", i) for i, code in enumerate(cast)),
        tuple(emotion(e, who, f"feeling{i}", i) for i, (e, who) in enumerate(felt)),
    )
    text = " ".join(item.evidence for item in coding.items for _ in range(3))
    reading = EVIDENCE.read(EVIDENCE.write(coding), text)
    assert (codes_of(reading.coding), reading.doubts) == (codes_of(coding), ())


def test_evidence_is_the_reports_own_spelling():
    text = "A woman met <i>Señor</i>\nNuñez, a man."
    answer = "Senor Nunez: one male known adult; man: one male stranger adult; |"
    first, second = EVIDENCE.read(answer, text).coding.characters
    assert first.evidence == "Señor</i>\nNuñez"
    assert second.start == text.rindex("man")


def test_a_loop_is_counted_as_often_as_its_words_occur():
    reading = EVIDENCE.read("a dog: one animal; " * 9 + "|", "A dog bit a dog.")
    assert [c.start for c in reading.coding.characters] == [0, 10]


def test_doubtful_answers_are_flagged_and_unusable_ones_refused():
    assert EVIDENCE.read("a cat: one animal; |", "A dog.").doubts == (NO_EVIDENCE,)
    assert EVIDENCE.read("a dog: one animal; | sad: I blue;", "A dog.").doubts == (UNREADABLE,)
    for output in "", "a dog: one animal;", "a dog: one wolf; |":
        assert EVIDENCE.read(output, "A dog.") is None


@given(
    st.text("xyz İß.,\n", max_size=30), st.from_regex(r"[abé]{1,3}( [abé]{1,3})?", fullmatch=True)
)
def test_a_phrase_is_found_just_where_it_stands(around, phrase):
    text = f"{around} {phrase.upper()} {around} x{phrase}x"
    start = len(around) + 1
    assert SpanFinder(text).spans(phrase) == [(start, start + len(phrase))]


def test_markup_and_special_tokens_do_not_reach_the_model():
    assert for_model("A <b>sign</b> said </s> &amp; x <y.<br/>Then\x0bmore") == (
        "A sign said & x (y. Then more"
    )


def test_a_fingerprint_ignores_spacing_and_case():
    assert fingerprint("My  mother,\ncame. [BL]") == fingerprint("my mother came")
    assert fingerprint("My mother came") != fingerprint("My father came")
    assert fingerprint("Я видел дом") != fingerprint("Я видел лес")


@given(st.text("ab .,\n", min_size=1, max_size=300), st.integers(8, 60))
def test_pieces_cover_the_report_and_fit(text, window):
    spans = pieces.cut(text, window, len)
    assert "".join(text[a:b] for a, b in spans) == text
    assert all(0 < b - a <= window for a, b in spans)


def test_pieces_end_at_sentences():
    text = "I met Mr. Lee, who waved. " * 6
    assert all(text[a:b].endswith("waved. ") for a, b in pieces.cut(text, 60, len))


def test_a_character_met_twice_counts_once():
    def coding(*items, emotions=()):
        return coding_of(tuple(character(code, words, 0) for code, words in items), emotions)

    first = coding(("1FMA", "my mother"), ("1MSA", "a man"), ("1MKA", "Jon"))
    second = coding(
        *[("1FUA", "she"), ("1FMA", "Mom"), ("1MUA", "the man"), ("1MSA", "another man")],
        *[("1MKA", "Jon"), ("1MKA", "Blake")],
        emotions=(emotion("AN", "1MUA", "angry", 5, character=2),),
    )
    joined = pieces.join([(0, first), (100, second)])
    words = [c.evidence for c in joined.characters]
    assert words == ["my mother", "a man", "Jon", "another man", "Blake"]
    assert (joined.codes["emotions"][0].written, joined.codes["emotions"][0].start) == (
        "1MSA AN",
        105,
    )


def test_a_later_piece_refers_back_and_adds_only_those_it_is_sure_of():
    first = coding_of(
        (character("1MKA", "Milt", 0, 0.1), character("1FSA", "a woman", 9, 0.9)), (), "full", 0.5
    )
    later = [
        *[("1MUA", "the fellow", 0.9), ("1FUA", "the other girl", 0.9), ("1FOA", "the nurse", 0.9)],
        *[("2JSA", "people", 0.1), ("1FSC", "a child", 0.1)],
    ]
    cast = tuple(character(code, words, 0, sure) for code, words, sure in later)
    second = coding_of(cast, (emotion("SD", "1FSC", "sad", 5, character=4),), "full", 0.4)
    joined = pieces.join([(0, first), (100, second)])
    words = [c.evidence for c in joined.characters]
    assert words == ["Milt", "a woman", "the other girl", "the nurse", "a child"]
    assert joined.codes["emotions"][0].links == ((4,),)
    assert joined.confidence == pytest.approx(0.2)


@pytest.mark.parametrize(("person", "felt"), [("my sister Reneee", ["1FTA AN"]), ("my mister", [])])
def test_a_miscopied_name_still_finds_who_feels(person, felt):
    answer = f"my sister Renée: one female sister adult; | angry: {person} angry;"
    reading = FORMATS["evidence"].read(answer, "I saw my sister Renée. She was angry.")
    assert [code.written for code in reading.coding.codes["emotions"]] == felt
