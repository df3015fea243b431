"""Ratings drawn from the model that plans studies."""

import numpy as np

from evaluation.analysis.power import WITH_HUMAN_PUNS, RaterModel
from evaluation.analysis.scores import Scores

# Fitted to the grammar ratings of the same crowd.
GRAMMAR = RaterModel(0.71, 0.55, 0.30, 0.47, 0.68, (0.125, 0.200, 0.171, 0.260, 0.245))


def simulate(random, leads=(0, 0), *, raters=5, setups=40, model=WITH_HUMAN_PUNS, missing=0.0):
    """Every rater scores every system on every set-up, but for a share that goes missing."""
    systems, normal = len(leads), random.standard_normal
    system, rater, setup = (axis.ravel() for axis in np.indices((systems, raters, setups)))
    impression = (
        np.array(leads)[system]
        + model.leniency * normal(raters)[rater]
        + model.taste * normal((systems, raters))[system, rater]
        + model.setup * normal(setups)[setup]
        + model.output * normal((systems, setups))[system, setup]
        + model.topic * normal((raters, setups))[rater, setup]
        + normal(len(system))
    )
    scores = Scores(system, rater, setup, 1.0 + np.searchsorted(model.cuts, impression))
    return scores.where(random.random(len(system)) >= missing)


def scores_of(*rows):
    """From (system, rater, set-up, score)."""
    system, rater, setup, value = np.array(rows, dtype=float).reshape(-1, 4).T
    return Scores(system.astype(int), rater.astype(int), setup.astype(int), value)
