"""Answers that hold no dream are skipped, and short or hedged dreams are not."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dreamcoder.coders.coder import load_coder
from dreamcoder.coders.pipeline import code_dreams
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.records import Dream
from dreamcoder.text.screening import NO_RECALL, NO_WORDS, NOT_ENGLISH, skip_reason
from tests.helpers import ROOT

REASONS = {
    NO_WORDS: [
        *["", "-99", "'999'", "N/A", "#NAME?", "#DIV/0!", "Err:502", "NULL", "<br>"],
        *["[illegible]", "[no response]", "Prefer not to say", "I'd rather not share this one"],
    ],
    NO_RECALL: [
        "none",
        "Sorry, I can\u2019t recall any dreams from last night",
        "I rarely recall my dreams",
        "Woke up too early and forgot it",
        "No dreams that I can think of, I took a sleeping pill",
        "Baby kept me up so I didn't dream",
        "Can't remember anything (hangover)",
        "Uh... hang on. No, it's gone. That's all I've got.",
        "Mmm... I can't, um, I can't remember. Done.",
        "Huh? Sorry, what? No, there wasn't a dream. Okay.",
        "Um, one sec... nope, can't think of anything, finished.",
        "Uh, I don't remember. Yeah. That's everything.",
    ],
    NOT_ENGLISH: ["Soñé que mi madre estaba en la playa.", "Я видел сон", "我梦见了妈妈"],
    None: [
        "nightmare",
        "No one came.",
        "mom, dog, beach, scared",
        "I saw Renée in Berlin",
        "I don't remember much, only my father.",
        "I couldn't remember my lines",
        "I forgot my passport",
        "I was not in bed",
        "I don't want to jump",
        "No dream as such, but a man stood by the door",
        "Er, I was on a bus with my uncle, I think. That's all.",
    ],
}


@pytest.mark.parametrize(("text", "reason"), [(t, r) for r in REASONS for t in REASONS[r]])
def test_why_an_answer_is_skipped_in_any_case(text, reason):
    assert {skip_reason(typed) for typed in (text, text.upper(), text.lower())} == {reason}


def test_wordings_of_no_recall_in_a_file():
    lines = (ROOT / "tests/inputs/no_recall_wordings.csv").read_text("utf-8").splitlines()[1:]
    assert [bool(skip_reason(line[2:])) for line in lines] == [True] * 5 + [False]


@given(st.lists(st.sampled_from(REASONS[NO_RECALL]), min_size=2, max_size=4), st.integers(0, 4))
def test_one_phrase_of_a_dream_outweighs_the_denials_around_it(denials, place):
    told = [*denials[:place], "my aunt was ironing a map.", *denials[place:]]
    assert skip_reason(" ".join(denials)) == NO_RECALL
    assert skip_reason(" ".join(told)) is None


@given(st.text())
def test_any_text_gets_a_verdict_and_screening_only_adds_to_those_skipped(text):
    assert skip_reason(text) in REASONS
    assert skip_reason(text, screen=False) in (None, skip_reason(text))


def test_the_coder_sees_only_the_dreamers_words_and_may_see_what_is_screened_out():
    asked = "Marta: Was your mother there?\nSubject: No.\nMarta: Were you afraid?\nSubject: "
    texts = [asked + "I was following a policeman.", asked + "No.", "I don't remember", "999"]
    dreams = [Dream("", "", text) for text in texts]
    coder = load_coder(ModelFolder.open())
    told, *skipped = code_dreams(coder, dreams)
    (man,) = told.coding.characters
    assert (told.dream.text, man.symbol, told.coding.codes["emotions"]) == (texts[0], "1MOA", ())
    assert texts[0].startswith(man.evidence, man.start)
    assert [str(row.status) for row in skipped] == [
        *["skipped: no recall"] * 2,
        "skipped: no words",
    ]
    unscreened = code_dreams(coder, dreams, screen=False)
    assert [bool(row.coding) for row in unscreened] == [True, True, True, False]
    assert not unscreened[1].coding.characters
