"""The tagger's parts: words, anchors, heads and decoding."""

import random
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from dreamcoder.coders.pieces import join
from dreamcoder.coders.store.download import base_folder
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.coders.tagger.decoding import Decoder
from dreamcoder.coders.tagger.heads import Mark, StoredHeads
from dreamcoder.coders.tagger.layout import ROLES, Layout
from dreamcoder.coders.tagger.words import PREFIX_WORDS, split_words
from dreamcoder.coders.tokens import load_tokenizer
from dreamcoder.records import Code, Coding, Dream
from dreamcoder.scheme.categories import CATEGORIES
from dreamcoder.training.tagger.anchors import tag
from dreamcoder.training.tagger.heads import Heads
from dreamcoder.training.tagger.kinship import as_told
from dreamcoder.training.tagger.rewording import reworded

LAYOUT = Layout.of(CATEGORIES)
TEXT = "In the barn a big dog chased my mother and me. I was scared, and it bit my hand."


def code(symbol, words, *parties, text=TEXT):
    return Code(symbol, (), words, text.index(words)).with_members(parties)


DREAMER, DOG, MOTHER = ("D", None), ("1ANI", 0), ("1FMA", 1)
CODING = Coding(
    dict.fromkeys(CATEGORIES, ())
    | {
        "characters": (code("1ANI", "a big dog"), code("1FMA", "my mother")),
        "emotions": (code("AP", "scared", [DREAMER]),),
        "aggression": (
            code("6>", "chased", [DOG], [DREAMER, MOTHER]),
            code("7>", "bit my hand", [DOG], [DREAMER]),
        ),
        "settings": (code("IQ", "barn"),),
        "body_parts": (code("BE", "hand"),),
    }
)


@pytest.fixture(scope="module")
def tokenizer():
    return load_tokenizer(base_folder(ModelFolder.open()))


def marks_of(report):
    """What heads that had learnt the report perfectly would give."""
    marks = []
    for anchor in report.anchors:
        shares = np.zeros(len(LAYOUT.outputs), np.float32)
        shares[anchor.outputs] = 1
        pointers = np.zeros((ROLES, len(report.words.spans)), np.float32)
        for role, words in enumerate(anchor.parties):
            pointers[role, words] = 1 / len(words)
        marks.append(Mark(anchor.category, anchor.word, 1.0, shares, pointers))
    return marks


def decode(text, words, marks, **settings):
    plain = {"thresholds": {}, "class_biases": {}, "categories": tuple(CATEGORIES)}
    manifest = replace(ModelFolder.open().manifest, **plain | settings)
    return Decoder(LAYOUT, manifest).read(text, words, marks).coding


@given(st.text(max_size=60) | st.text("a B'.<>/s&;é\n", max_size=40))
def test_every_word_has_a_span_and_a_token_in_order(tokenizer, text):
    words = split_words(Dream("", "", text), tokenizer)
    edges = [edge for span in words.spans[PREFIX_WORDS:] for edge in span]
    assert edges == sorted(edges) and all(edge <= len(text) for edge in edges)
    assert len(words.first_tokens) == len(words.spans) == len(words.repeats)
    assert list(words.first_tokens) == sorted(words.first_tokens)
    assert words.ids.index(tokenizer.token_to_id("</s>")) == len(words.ids) - 1


def test_codes_become_anchors_and_the_same_codes_again(tokenizer):
    words = split_words(Dream("", "", TEXT), tokenizer)
    found = decode(TEXT, words, marks_of(tag(TEXT, words, CODING, LAYOUT)))
    assert found.mapped(lambda c: replace(c, confidence=None)).codes == CODING.codes
    assert found.confidence == 1


def test_a_category_with_an_untied_code_teaches_no_absence(tokenizer):
    words = split_words(Dream("", "", TEXT), tokenizer)
    codes = {"characters": CODING.characters, "emotions": (Code("HA", ("D",)),), "success": ()}
    assert tag(TEXT, words, Coding(codes), LAYOUT).coded == ["characters", "success"]


def test_rivals_add_up_to_one_code_and_thresholds_and_biases_decide(tokenizer):
    words = split_words(Dream("", "", TEXT), tokenizer)
    marks = marks_of(tag(TEXT, words, CODING, LAYOUT))
    barn = next(mark for mark in marks if mark.category == "settings")
    rivals = [replace(barn, probability=0.3), replace(barn, word=barn.word - 1, probability=0.2)]

    def settings(**changes):
        return [(c.symbol, c.evidence) for c in decode(TEXT, words, rivals, **changes).items]

    assert settings() == [("IQ", "barn")]
    assert settings(thresholds={"settings": 0.6}) == [("NS", "")]
    assert settings(class_biases={"settings place O": 50}) == [("OQ", "barn")]


def test_by_count_unsure_marks_far_apart_make_one_code(tokenizer):
    words = split_words(Dream("", "", TEXT), tokenizer)
    marks = marks_of(tag(TEXT, words, CODING, LAYOUT))
    bite = [mark for mark in marks if mark.category == "aggression"][-1]
    unsure = [replace(bite, probability=0.35), replace(bite, word=PREFIX_WORDS, probability=0.3)]
    assert decode(TEXT, words, unsure, by_count=False).codes["aggression"] == ()
    (found,) = decode(TEXT, words, unsure, by_count=True).codes["aggression"]
    assert (found.symbol, found.evidence) == ("7>", "bit my hand")


def test_doubtful_events_are_flagged_and_leave_the_confidence_alone(tokenizer):
    words = split_words(Dream("", "", TEXT), tokenizer)
    marks = marks_of(tag(TEXT, words, CODING, LAYOUT))
    unsure = [replace(m, probability=0.6) if m.category == "aggression" else m for m in marks]
    decoder = Decoder(LAYOUT, replace(ModelFolder.open().manifest, review_below=0.5))
    assert decoder.read(TEXT, words, marks).doubts == ()
    reading = decoder.read(TEXT, words, unsure)
    assert (reading.doubts, reading.coding.confidence) == (("uncertain events",), 1)


def test_one_name_is_one_character_and_two_men_are_two(tokenizer):
    text = "Howard met the man. Then, far away, Howard's hat angered that man."
    names = ("1MKA", "Howard"), ("1MSA", "the man"), ("1MKA", "Howard's"), ("1MSA", "that man")
    codes = {
        "characters": tuple(code(*name, text=text) for name in names),
        "emotions": (code("AN", "angered", [("1MSA", 3)], text=text),),
    }
    words = split_words(Dream("", "", text), tokenizer)
    found = decode(text, words, marks_of(tag(text, words, Coding(codes), LAYOUT)))
    assert [c.evidence for c in found.characters] == ["Howard", "the man", "that man"]
    assert found.codes["emotions"][0].links == ((2,),)


@pytest.mark.parametrize(
    ("text", "marked", "kept"),
    [
        ("Mrs. L.W. met Mrs. L.K.", ["Mrs. L", "Mrs. L.W", "Mrs. L.K"], 2),
        ("I saw my old friend Tom.", ["my old friend", "friend Tom"], 1),
        ("I held my sister's baby.", ["my sister's", "my sister's baby"], 2),
        ("HOWARD CAME IN, AND MUCH LATER HOWARD'S HAT FELL.", ["HOWARD", "HOWARD'S"], 1),
    ],
)
def test_one_thing_is_one_code(tokenizer, text, marked, kept):
    coding = Coding({"characters": tuple(code("1IKA", words, text=text) for words in marked)})
    words = split_words(Dream("", "", text), tokenizer)
    found = decode(text, words, marks_of(tag(text, words, coding, LAYOUT))).characters
    assert len(found) == kept and all(c.evidence in marked for c in found)


def test_emphasis_and_emoji_leave_the_models_input_alone(tokenizer):
    typed = [
        "A wolf followed me home and I was terrified.",
        "A wolf FOLLOWED me home and I was *terrified*!!",
        "A WOLF FOLLOWED ME HOME AND I WAS TERRIFIED",
        "A Wolf Followed Me Home And I Was Terrified.",
        "a wolf followed me home and i was terrified \U0001f631",
    ]
    assert len({tuple(split_words(Dream("", "", text), tokenizer).ids) for text in typed}) == 1


def test_joined_pieces_keep_every_category_and_count_a_setting_once():
    later = Coding(
        dict.fromkeys(CATEGORIES, ())
        | {
            "characters": (Code("1FMA", (), "Mother", 0),),
            "friendliness": (Code("4>", (), "helped", 7).with_members([[("1FMA", 0)], [DREAMER]]),),
            "settings": (Code("IF", (), "the barn", 20),),
        }
    )
    nowhere = Coding(dict.fromkeys(CATEGORIES, ()) | {"settings": (Code("NS", evidence=""),)})
    joined = join([(0, CODING), (100, later), (200, nowhere)])
    (helped,) = joined.codes["friendliness"]
    assert (helped.start, helped.links) == (107, ((1,), (None,)))
    assert {**joined.codes, "friendliness": ()} == CODING.codes


def test_the_heads_compute_the_same_in_training_and_in_coding(tokenizer, tmp_path):
    torch.manual_seed(0)
    words, heads = split_words(Dream("", "", TEXT), tokenizer), Heads(16, LAYOUT)
    for weight in heads.repeats, heads.distance, heads.norm.bias:
        torch.nn.init.normal_(weight)
    torch.nn.init.zeros_(heads.detect.bias)
    StoredHeads({n: t.numpy() for n, t in heads.state_dict().items()}, LAYOUT).write(tmp_path / "h")
    states, report = torch.randn(len(words.ids), 16), tag(TEXT, words, CODING, LAYOUT)

    likelihoods, anchors = [], {(a.category, a.word): a for a in report.anchors}
    for mark in StoredHeads.read(tmp_path / "h").marks(states.numpy(), words):
        if anchor := anchors.get((mark.category, mark.word)):
            likelihoods += [mark.probability, *mark.shares[anchor.outputs]]
            for role, party in enumerate(anchor.parties):
                likelihoods += list(mark.pointers[role, party] ** (1 / len(party)))
        else:
            likelihoods.append(1 - mark.probability)
    assert -np.log(likelihoods).sum() == pytest.approx(heads.loss(states, report).item(), abs=0.1)


def test_heads_keep_what_they_know_when_a_category_is_added():
    old, new = Heads(8, Layout.of(["characters", "settings"])), Heads(8, LAYOUT)
    new.continue_from(StoredHeads({n: t.numpy() for n, t in old.state_dict().items()}, old.layout))
    assert torch.equal(new.detect.weight[LAYOUT.categories.index("settings")], old.detect.weight[1])
    old_rows, new_rows = (heads.layout.slices["settings"]["place"] for heads in (old, new))
    assert torch.equal(new.classes.weight[new_rows], old.classes.weight[old_rows])


def test_a_reworded_report_keeps_its_codes_on_their_words():
    seen = set()
    for seed in range(60):
        text, coding = reworded(TEXT, CODING, random.Random(seed))
        hand, mother = coding.codes["body_parts"][0], coding.characters[1]
        assert text[hand.start :].startswith("hand")
        assert text[mother.start :].split(" and")[0].strip() in ("my mother", "Mother")
        assert bool(coding.codes["emotions"]) == ("I was scared" in text)
        seen.add(("Mother" in text, "I was scared" in text))
    assert {(True, True), (False, False), (False, True)} <= seen


@pytest.mark.parametrize(
    ("text", "words", "taught"),
    [
        (
            "Walter was reading a map on the floor of the hall when my sister came.",
            "Walter",
            "1MKA",
        ),
        ("Walter was reading a map on the floor. Then Walter, my brother, left.", "Walter", "1MBA"),
        ("Brother was reading a map.", "Brother", "1MBA"),
        ("I had a brother, and on the floor of the hall he was reading.", "he", "1MBA"),
    ],
)
def test_a_name_alone_teaches_no_kinship(text, words, taught):
    assert as_told(Code("1MBA", evidence=words), text) == taught
