"""Summaries of draws, each paired with its Monte Carlo error, to hand to ``claim``."""

from typing import Any

import numpy as np

from companion.mcmc.monte_carlo_error import mcse
from companion.summaries import hdi

type Estimate = tuple[float, float]


def mean_and_error(draws: Any) -> Estimate:
    """Return the mean of one quantity's draws, and the Monte Carlo error of that mean.

    The draws may have a row for each chain, or hold the chains end to end.

    >>> from companion import claim
    >>> draws = np.random.default_rng(1).normal(5, 1, size=4000)
    >>> claim("5.0", *mean_and_error(draws))
    """
    return float(np.mean(draws)), mcse(np.squeeze(draws))


def hdi_and_errors(draws: Any) -> tuple[Estimate, Estimate]:
    """Return the two outer ends of the 95% HDI, each with its Monte Carlo error.

    >>> from companion import claim
    >>> draws = np.random.default_rng(1).normal(5, 1, size=4000)
    >>> lower, upper = hdi_and_errors(draws)
    >>> claim("3.0", *lower)
    >>> claim("7.0", *upper)
    """
    low, high = _outer_ends(draws)
    low_error, high_error = mcse(np.squeeze(draws), _outer_ends)
    return (low, low_error), (high, high_error)


def _outer_ends(draws: Any) -> tuple[float, float]:
    pieces = hdi(draws)
    return pieces[0][0], pieces[-1][1]
