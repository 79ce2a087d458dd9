"""The scorer and the coefficients of agreement, on codes worked by hand and published examples."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dreamcoder.evaluation.agreement import agreement
from dreamcoder.evaluation.disagreements import disagreements
from dreamcoder.evaluation.indicators import compare_indicators
from dreamcoder.evaluation.matching import Pair, make_pairs
from dreamcoder.evaluation.reliability import alpha, icc, kappa, presence_kappa
from dreamcoder.evaluation.scores import MAIN, PAPER_METRICS, score, tally
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.records import (
    SKIPPED,
    Code,
    CodedDream,
    Coding,
    Dream,
    Status,
)
from dreamcoder.scheme.categories import CATEGORIES
from dreamcoder.study.usable_rows import human_coded

DREAM = Dream("a", "1", "")


def coding(scheme="full", **categories):
    """Each code is its symbol, then its parties."""
    return Coding(
        {
            name: tuple(Code(code.split(" ")[0], tuple(code.split(" ")[1:])) for code in codes)
            for name, codes in categories.items()
        },
        scheme,
    )


def counts(pairs, metric):
    entry = score(pairs, "merged", 0).scores[metric]
    return entry.agreed, entry.predicted, entry.gold


def test_an_event_matches_on_its_subclass_and_strictly_on_parties_and_sign():
    gold = coding(
        aggression=["7> 1MBA D", "7R D 1MBA", "2= D+1FKA 2JSA", "1* D"],
        success=[" D", " 1MKA"],
        settings=["IF", "OU"],
        body_parts=["BH", "AR"],
    )
    guess = coding(
        aggression=["7> 1MKA D", "7> D 1MKA", "2= 2JSA D", "1* D D", "4> Q D"],
        success=[" D", " D"],
        settings=["IF", "OF"],
        body_parts=["BH"],
    )
    pairs = [Pair(DREAM, gold, guess)]
    assert counts(pairs, "aggression") == (4, 5, 5)
    assert counts(pairs, "aggression_strict") == (3, 5, 5)
    assert (counts(pairs, "success"), counts(pairs, "success_strict")) == ((2, 2, 2), (1, 2, 2))
    assert (counts(pairs, "settings"), counts(pairs, "body_parts")) == ((1, 2, 2), (1, 1, 1))
    assert [row[2:5] for row in disagreements(pairs, "merged")] == [
        ("aggression", "D 7R 1MKA", "D 7> 1MKA"),
        ("aggression", "1FKA 2= 2JSA", "Q 4> D"),
        ("success", "1MKA", "D"),
        ("settings", "OU", "OF"),
    ]


def test_a_category_is_scored_only_on_the_dreams_that_both_sides_coded_for_it():
    guess = coding(characters=["1ANI"], settings=["IF"], sexuality=[])
    pairs = [Pair(DREAM, coding(settings=["IF"]), guess), Pair(DREAM, coding(characters=[]), guess)]
    scores = score(pairs, "merged", 0).scores
    assert (scores["settings"].f1, scores["settings"].dreams) == (100, 1)
    assert (scores["character"].predicted, scores["emotion"].f1) == (1, None)
    assert set(scores) == {*PAPER_METRICS, "character_full", "settings"}


def test_full_codes_stand_beside_merged_ones_where_both_sides_have_them():
    gold = CodedDream(DREAM, coding(characters=["1FMA"], emotions=["AN 1FMA"], failure=[" D"]))
    guess = {"characters": ["1FKA"], "emotions": ["AN 1FKA"], "failure": []}
    skipped = CodedDream(DREAM, None, Status(SKIPPED))
    pairs = make_pairs([gold] * 2, [CodedDream(DREAM, coding(**guess)), skipped])
    assert [counts(pairs, m)[0] for m in ("character", "character_full", "emotion_full")] == [
        1,
        0,
        0,
    ]
    assert counts(pairs, "failure") == (0, 0, 2)
    merged = make_pairs([gold] * 2, [CodedDream(DREAM, coding("merged", **guess)), skipped])
    assert "character_full" not in score(merged, "merged", 0).scores


def test_a_rare_event_leaves_wide_intervals_whether_it_was_missed_or_found():
    none, one = coding(success=[]), coding(success=[" D"])
    missed, found = (
        [Pair(DREAM, one, own), *[Pair(DREAM, none, none)] * 29] for own in (none, one)
    )
    low, high = score(missed, "merged", 0).scores["success"].f1_interval
    assert low == 0 and 50 < high < 95
    low, high = score(found, "merged", 0).scores["success"].f1_interval
    assert low < 50 and high == 100
    entry = agreement(found, "merged", 0)["success"]
    assert entry.presence_kappa_interval[0] < 0.5 > entry.icc_interval[0]


def test_kappas_interval_holds_for_a_rare_category():
    cells, shares = np.array([[1.0, 1], [1, 0], [0, 1], [0, 0]]), [0.015, 0.015, 0.015, 0.955]
    true = 1 - 0.03 / (2 * 0.03 * 0.97)
    samples = np.random.default_rng(0).choice(cells, (200, 100), p=shares)
    ends = [found for sample in samples if (found := presence_kappa(sample, 0)[1])]
    assert np.mean([low <= true <= high for low, high in ends]) > 0.92


def test_activities_match_on_their_letter_and_modifiers_with_their_pole():
    gold = coding(
        activities=["M D", "V> 1FMA D", "P D+1FKA"], objects=["AR", "HH"], modifiers=["S+"]
    )
    guess = coding(activities=["M D", "V 1FMA", "P D"], objects=["AR"], modifiers=["S-", "S+"])
    pairs = [Pair(DREAM, gold, guess)]
    found = [counts(pairs, m) for m in ("activities", "activities_strict", "objects", "modifiers")]
    assert found == [(3, 3, 4), (2, 3, 4), (1, 1, 2), (1, 2, 1)]


@pytest.mark.parametrize("name", CATEGORIES)
@given(data=st.data())
def test_every_category_agrees_with_itself_in_any_order(name, data):
    category = CATEGORIES[name]
    parties = st.tuples(*[st.sampled_from(["D", "1FMA", "D+2JSA"])] * category.parties)
    codes = data.draw(
        st.lists(st.builds(Code, st.sampled_from([*category.symbols]), parties), max_size=4)
    )
    pair = Pair(DREAM, Coding({name: tuple(codes)}), Coding({name: tuple(codes[::-1])}))
    assert tally(pair, MAIN[name], "merged") == (len(pair.gold.single(name)),) * 3
    assert not list(disagreements([pair], "full"))


def test_all_indicators_are_compared_and_the_mean_takes_the_well_founded_ones():
    gold = coding(characters=["1MSA", "1FSA"], aggression=["7> 1MSA D"], sexuality=["1* D"])
    guess = coding(characters=["1MSA", "1MSA"], aggression=["2> 1MSA D"] * 2, sexuality=[])
    found = compare_indicators([Pair(DREAM, gold, guess)] * 25, 0)
    entries = found.indicators
    assert len(entries) == 29
    assert entries["physical_aggression"].h == pytest.approx(-math.pi)
    assert (entries["ac_index"].h, entries["befriender"].dreams) == (None, 0)
    assert entries["ac_index"].log_ratio == pytest.approx(math.log(2))
    assert entries["sc_index"].log_ratio == pytest.approx(math.log(0.5 / 25))
    assert "physical_aggression" not in found.mean_abs_h_of
    assert found.mean_abs_h == pytest.approx(math.pi / 2 / 7)


def test_series_ed_is_scored_for_emotions_alone(dreambank):
    rows = read_coded([dreambank / "coded_dreams.xml"], ReadOptions())
    kept = human_coded(rows)
    assert {name for r in kept if r.dream.series == "ed" for name in r.coding.codes} == {"emotions"}
    assert all("aggression" in r.coding.codes for r in kept if r.dream.series != "ed")


def test_icc_of_shrout_and_fleiss():
    ratings = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]
    value, (low, high) = icc(np.array(ratings, float), 0)
    assert (round(value, 2), round(low, 3)) == (0.29, 0.019)
    assert 0.761 <= round(high, 3) < 0.9


def test_kappa_of_cohen():
    table = [[88, 14, 18], [10, 40, 10], [2, 6, 12]]
    ratings = [(i, j) for i, row in enumerate(table) for j, n in enumerate(row) for _ in range(n)]
    assert round(kappa(ratings), 3) == 0.492


def test_alpha_of_krippendorff():
    def rated(*coders):
        return np.array([[math.nan if c == "." else int(c) for c in coder] for coder in coders]).T

    assert round(alpha(rated("0100000010", "1110010000")), 3) == 0.095
    with_gaps = rated("123321412...", "1233224125.3", ".3332342251.", "12332441251.")
    assert round(alpha(with_gaps), 3) == 0.849


def test_ratings_that_do_not_vary_give_no_coefficient():
    assert presence_kappa(np.ones((3, 2)), 0) == icc(np.ones((3, 2)), 0) == (None, None)
    assert alpha(np.ones((3, 3))) is None


def test_agreement_worked_by_hand():
    sides = [(["IF"], ["IF"]), (["OU"], ["IF"]), (["OU"], ["OU"]), (["IF"], []), ([], [])]
    pairs = [Pair(DREAM, coding(settings=a), coding(settings=b)) for a, b in sides]
    (entry,) = agreement(pairs, "merged", 0).values()
    assert entry.perfect_agreement == pytest.approx(400 / 7)
    assert entry.kappa == pytest.approx((1 / 2 - 6 / 16) / (1 - 6 / 16))
    assert entry.presence_agreement == 80
    assert entry.presence_kappa == pytest.approx((0.8 - 0.56) / (1 - 0.56))
