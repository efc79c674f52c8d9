"""Checks on what is handed to Stan and to JAGS."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from companion.mcmc.diagnostics import CHAINS


def floats_with_gaps(value: Any, name: str) -> np.ndarray:
    """Return a number, list, array or table as floats, with NaN for what is missing.

    >>> floats_with_gaps([1, None, 0], "y")
    array([ 1., nan,  0.])
    """
    try:
        if isinstance(value, np.ma.MaskedArray):
            return np.ma.filled(value.astype(float), np.nan)
        return np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(
            f"{name!r} must be a number, or an array of numbers with rows of one "
            "length. Give categories the codes 1, 2, 3 and so on."
        ) from None


def inits_by_chain(
    inits: Mapping[str, Any] | Sequence[Mapping[str, Any]] | None,
) -> list[Mapping[str, Any]]:
    """Return one dictionary of initial values for each chain.

    >>> inits_by_chain({"theta": 0.5})[3]
    {'theta': 0.5}
    """
    if inits is None or isinstance(inits, Mapping):
        return [inits or {}] * CHAINS
    if len(inits) != CHAINS or not all(isinstance(one, Mapping) for one in inits):
        raise ValueError(
            "inits must be one dictionary, such as {'theta': 0.5}, or a list of "
            f"{CHAINS} dictionaries, one for each chain."
        )
    return list(inits)


def check_lengths(draws: int, warmup: int) -> None:
    """Raise an error unless both are possible numbers of iterations.

    >>> check_lengths(draws=1000, warmup=500)
    """
    for name, count in {"draws": draws, "warmup": warmup}.items():
        if not isinstance(count, int | np.integer) or count < 1:
            raise ValueError(f"{name} must be a whole number from 1 up, not {count}.")
