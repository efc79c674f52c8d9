"""The settings of PyMC and ArviZ that chapter 11 makes by hand."""

import arviz as az
import pytensor

from companion.notices import quieten_libraries


def use_book_settings() -> None:
    """Make ArviZ report unrounded 95% HDIs, and make a seed repeat its draws exactly.

    Left alone, ArviZ gives 89% equal-tailed intervals and rounds to two significant
    figures. This also calls ``quieten_libraries``. The settings last until Python is
    restarted, and are these::

        az.rcParams["stats.ci_prob"] = 0.95
        az.rcParams["stats.ci_kind"] = "hdi"
        az.rcParams["stats.round_to"] = "none"
        pytensor.config.numba__fastmath = False

    >>> with az.rc_context(), pytensor.config.change_flags(numba__fastmath=True):
    ...     use_book_settings()
    ...     az.rcParams["stats.ci_kind"], pytensor.config.numba__fastmath
    ('hdi', False)
    """
    quieten_libraries()
    az.rcParams["stats.ci_prob"] = 0.95
    az.rcParams["stats.ci_kind"] = "hdi"
    az.rcParams["stats.round_to"] = "none"
    pytensor.config.numba__fastmath = False
