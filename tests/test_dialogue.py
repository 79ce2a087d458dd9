"""A report that is an interview is coded from what the dreamer says."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dreamcoder.text.dialogue import telling

TOLD = "I was alone in a field, counting fence posts."


@pytest.mark.parametrize(
    "layout",
    [
        "Marta: Hello, what was on your mind?\nSubject: {}\nMarta: Was my colleague there?\n"
        "Subject: No.\nMarta: Thanks, go back to sleep.",
        "Dr Pell: What did you see? Tom: {} Dr Pell: Was a dog there? Tom: No, no.",
        "[00:01:02] Speaker 1: What did you see?\n[00:01:09] Speaker 2: {}",
        "**Interviewer:** Go ahead.\r\n\r\n**P07:** {}\r\n\r\n**Interviewer:** Thank you.",
        "Q1. Report, please.\nA1. {}\nQ2. Any animals?\nA2. Uh-uh.",
        "E - What was in your mind?\nS - {}\nE - Were you angry?\nS - Not at all.",
        "{}\nInterviewer: Was your mother there?\nNo.",
        "(Go ahead.) {} (Were you afraid?) No. (Any people?) Nobody.",
        "[E: Anything?] {} [E: Did it attack?] No.",
        "{} Was your mother there? No.",
        "What do you remember? {} Was a dog there? I don't think so.",
    ],
)
def test_only_the_telling_is_left_and_it_stays_in_place(layout):
    text = layout.format(TOLD)
    assert telling(text).strip() == TOLD
    assert telling(text).index(TOLD) == text.index(TOLD)


@pytest.mark.parametrize(
    "text",
    [
        'My aunt turned round. "Were you there? No. Did you see it?" I ran.',
        "A guard stopped me and asked. Did you pay? No, I said.",
        "We were in the kitchen.\nMom: Where were you?\nTom: At school.",
        "Mom: Where were you?\nMe: At school.",
        "Mom: come here\nDad: stay there",
        "Setting: a barn?\nCharacters: my uncle\nI was feeding hens.",
        "A man (my uncle?) waved. Was it a mill? No, a barn. (Why a barn?) I went in.",
    ],
)
def test_speech_and_doubts_within_a_dream_are_left(text):
    assert telling(text) == text


@given(st.lists(st.sampled_from(["E: ", "S: ", "Was your cat there? ", "No. ", "\n", *'()["é'])))
def test_words_are_only_ever_blanked(parts):
    text = "".join(parts)
    assert all(new in (old, " ") for old, new in zip(text, telling(text), strict=True))
