"""Correcting a model's counts by a random sample that a person also coded.

This is prediction-powered inference with PPI++'s weight on the model, which surveys know as the
regression estimator: a sum is the model's over all reports, times the weight, plus what that
leaves of the person's over the sample, scaled up to all reports.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array

from dreamcoder.statistics.comparison import (
    Correction,
    Estimate,
    Floats,
    Indices,
    jackknife,
    spread,
)
from dreamcoder.statistics.counts import Cells, Counts

#: With fewer sampled rows, unless they are all there is, a correction is too rough to make.
FEWEST_ROWS = 30


@dataclass(frozen=True)
class Sampled:
    """Hand-coded rows: their indices in a group, their counts, and how many each stands for."""

    indices: Indices
    counts: Counts
    weights: Sequence[float]


def unit_sums(cells: Cells, owners: Indices) -> Floats:
    """The rows added up for each unit, a dream or a dreamer. `owners` numbers them from 0."""
    belongs = csc_array((np.ones(len(owners)), owners, np.arange(len(owners) + 1)))
    return np.asarray(belongs @ cells)


def _total(cells: Cells) -> Floats:
    return np.asarray(cells.sum(axis=0, dtype=np.float64))


def _over(top: Floats | float, bottom: Floats) -> Floats:
    """A quotient that is 0 where there is nothing to divide by."""
    return top * (bottom > 0) / np.where(bottom > 0, bottom, 1)


def correct(
    plain: list[Estimate], model: Counts, owners: Indices, sampled: Sampled, is_rate: Cells
) -> list[Estimate]:
    """The `plain` estimates from the `model`'s counts, each corrected where the sample allows.

    An estimate's error is then the one that would remain if every report were coded by hand.
    """
    drawn, hand, weights = sampled.indices, sampled.counts, np.array(sampled.weights)
    both = hand.coded & model.coded[drawn]
    rows, reports = _total(both), _total(model.coded)
    top, bottom = hand.numerators * both, hand.denominators * both
    model_top, model_bottom = model.numerators[drawn] * both, model.denominators[drawn] * both
    stands_for = np.where(rows == reports, 1, weights[:, None]) * both
    stands_for = stands_for * _over(reports, _total(stands_for))
    relative = stands_for * _over(rows, reports)
    unseen = np.maximum(stands_for * (stands_for - 1), 0)

    def centred(cells: Floats) -> Floats:
        return (cells - _over(_total(stands_for * cells), reports)) * both

    # The weight is the slope of the person's deviations on the model's. One imagined code on
    # which they agree settles it where the sample has none.
    alone_top, alone_bottom = _total(stands_for * top), _total(stands_for * bottom)
    alone = _over(alone_top, alone_bottom)
    theirs, its = top - alone * bottom, centred(model_top - alone * model_bottom)
    squares = _total(relative * its**2) + 1
    weight = np.clip((_total(relative * theirs * its) + 1) / squares, 0, 1)
    missed_top = _total(model.numerators) - _total(stands_for * model_top)
    missed_bottom = _total(model.denominators) - _total(stands_for * model_bottom)
    weight = weight * (alone_bottom + weight * missed_bottom > 0)
    numerator, denominator = alone_top + weight * missed_top, alone_bottom + weight * missed_bottom
    value = _over(numerator, denominator)

    left = top - value * bottom - weight * (model_top - value * model_bottom)
    residuals = centred(left)
    unit_top, unit_bottom, unit_reports = (
        unit_sums(cells, owners) for cells in (model.numerators, model.denominators, model.coded)
    )
    pulls = weight * (unit_top - value * unit_bottom)
    pulls += unit_reports * _over(_total(stands_for * left), reports)
    np.add.at(pulls, owners[drawn], stands_for * residuals)
    np.add.at(unit_bottom, owners[drawn], bottom.astype(np.float64))
    pulls, error_freedom = jackknife(_over(pulls, denominator), unit_bottom)
    # The pulls vary by both the choice of units and the draw, so the draw's part is taken out.
    by_draw = _over(_total(unseen * residuals**2), denominator**2)
    error = np.sqrt(np.maximum(_total(pulls**2) - by_draw, 0))

    # A small sample looks surer than it is. So each residual is taken as if its row had been left
    # out of the fit. To see no error is not to show that there is none, so one miscoded item is
    # added as far as the model is relied on, and elsewhere codes count as independent at best.
    leverage = relative * (_over(1, rows) + its**2 / squares)
    doubts = _total(unseen * _over(residuals, 1 - leverage) ** 2)
    doubts += weight**2 * _over(_total(unseen), rows)
    edge = 1 / (np.maximum(_total(bottom), 1) + 1)
    own = spread(np.clip(value, edge, np.where(is_rate, np.inf, 1 - edge)), is_rate)
    independent = (1 - _over(rows, reports)) * edge
    dispersion = np.maximum(_over(doubts, denominator**2) / own, (1 - weight) ** 2 * independent)
    freedom = np.maximum(_total(bottom + model_bottom > 0) - 1, 1)

    alone_doubts = _total(unseen * theirs**2) * _over(rows, rows - 1)
    without_model = np.maximum(_over(alone_doubts, alone_bottom**2) / own, independent)
    saved = _over(dispersion, without_model)
    worth = _over(reports, 1 + (_over(reports, rows) - 1) * saved)
    usable = ((rows >= FEWEST_ROWS) & (alone_bottom > 0)) | ((rows == reports) & (rows > 0))
    numerator = np.clip(numerator, 0, np.where(is_rate, np.inf, denominator))
    found = list(plain)
    for i in np.flatnonzero(usable).tolist():
        bought = (float(own[i]) for own in (dispersion, freedom, worth))
        audit = Correction(plain[i].value, int(rows[i]), int(reports[i]), *bought)
        part, whole, se, df = (float(f[i]) for f in (numerator, denominator, error, error_freedom))
        found[i] = Estimate(part, whole, se if df else None, df, audit, pulls[:, i])
    return found
