"""Decide whether a sampler's draws can be trusted."""

import json
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import xarray as xr

from companion.mcmc.convergence import rhat_and_ess

CHAINS = 4  # what every engine runs, so that there are chains to compare
DOUBTFUL_R_HAT, UNUSABLE_R_HAT = 1.01, 1.05
DOUBTFUL_ESS, UNUSABLE_ESS = 400, 100
UNUSABLE_DIVERGENT_SHARE = 0.01
FEWEST_DRAWS = 10

# The attribute of a posterior that lists, in JSON, the variables that were sampled.
FREE_VARIABLES = "free_variables"


class DoubtfulFitWarning(UserWarning):
    """The draws may misrepresent the posterior."""


class UnusableFitError(RuntimeError):
    """The draws do not represent the posterior. They are kept in ``result``."""

    def __init__(self, message: str, result: xr.DataTree | None = None) -> None:
        super().__init__(message)
        self.result = result


@dataclass(frozen=True, repr=False)
class Diagnostics:
    """The worst R-hat, the least effective sample sizes, and what they amount to.

    ``verdict`` is ``"passed"``, ``"doubtful"`` or ``"unusable"``. Each of the
    ``problems`` says what is wrong and what to try.
    """

    verdict: str
    r_hat: float
    ess_bulk: float
    ess_tail: float
    divergences: int
    problems: tuple[str, ...]

    def __repr__(self) -> str:
        return (
            f"{self.verdict.capitalize()}: worst R-hat {self.r_hat:.3f}, least ESS "
            f"{self.ess_bulk:,.0f} (bulk) and {self.ess_tail:,.0f} (tail), "
            f"{self.divergences:,} divergence{'' if self.divergences == 1 else 's'}"
        )


def diagnose(
    result: xr.DataTree, var_names: Sequence[str] | None = None
) -> Diagnostics:
    """Warn if a fit is doubtful, raise if it is unusable, and return a short report.

    A fit is doubtful (``DoubtfulFitWarning``) with an R-hat over 1.01, a bulk or tail
    effective sample size (ESS) under 400, any divergence, or only one chain. It is
    unusable (``UnusableFitError``) with an R-hat over 1.05, an ESS under 100, over 1%
    of draws divergent, a NaN, or a continuous chain that never moves.

    ``result`` may come from any sampler. Only free variables are judged, since a
    derived one can rightly be constant. ``fit`` records which they are, and
    ``var_names`` can name them. Failing both, everything is judged but the values
    that are the same in every draw of every chain.

    >>> import arviz as az
    >>> draws = np.random.default_rng(1).normal(size=(4, 1000))
    >>> diagnose(az.from_dict({"posterior": {"mu": draws}}))
    Passed: worst R-hat 1.00..., least ESS ... (bulk) and ... (tail), 0 divergences
    """
    report = assess(result, var_names)
    problems = "".join(f"\n- {problem}" for problem in report.problems)
    if report.verdict == "unusable":
        raise UnusableFitError(
            f"These draws cannot be trusted.{problems}\n"
            "To inspect them, catch this error and look at its .result.",
            result,
        )
    if report.verdict == "doubtful":
        warnings.warn(
            f"These draws may be unreliable.{problems}",
            DoubtfulFitWarning,
            skip_file_prefixes=(str(Path(__file__).parent),),
        )
    return report


def assess(result: xr.DataTree, var_names: Sequence[str] | None = None) -> Diagnostics:
    """Return the report of ``diagnose`` without warning or raising.

    >>> import arviz as az
    >>> assess(az.from_dict({"posterior": {"mu": np.ones((4, 1000))}})).verdict
    'unusable'
    """
    if not isinstance(result, xr.DataTree) or "posterior" not in result.children:
        raise TypeError(
            "Expected the whole result of a fit: a DataTree with a posterior group. "
            "For plain arrays, use az.from_dict({'posterior': {'name': draws}})."
        )
    posterior = result.children["posterior"]
    chains, length = posterior.sizes.get("chain", 0), posterior.sizes.get("draw", 0)
    if not chains:
        raise ValueError("The posterior needs the dimensions chain and draw.")
    if var_names is None and FREE_VARIABLES in posterior.attrs:
        free = json.loads(posterior.attrs[FREE_VARIABLES])
        var_names = [name for name in free if name in posterior.variables] or None
    labels, draws, faults = _moving_quantities(posterior, var_names)
    if length < FEWEST_DRAWS:
        labels = []
        faults = [f"Each chain has only {length} draws. Take 1,000 or more."]

    # Each finding is a problem, and whether it makes the fit unusable.
    findings = [(fault, True) for fault in faults]
    r_hat = ess_bulk = ess_tail = np.nan
    if labels:
        r_hats, bulk, tail = rhat_and_ess(np.concatenate(draws))
        r_hat, ess_bulk, ess_tail = r_hats.max(), bulk.min(), tail.min()
        findings += _judge_r_hat(r_hat, labels[r_hats.argmax()])
        least = np.minimum(bulk, tail)
        findings += _judge_ess(least.min(), labels[least.argmin()])

    stats = result.children.get("sample_stats")
    divergences = 0
    if stats is not None and "diverging" in stats.variables:
        divergences = int(np.sum(stats.variables["diverging"].values))
        findings += _judge_divergences(divergences, stats.variables["diverging"].size)
    if chains == 1:
        lone = "One chain cannot show whether others would agree. Run four: chains=4."
        findings.append((lone, False))

    unusable = any(fatal for _, fatal in findings)
    return Diagnostics(
        verdict="unusable" if unusable else "doubtful" if findings else "passed",
        r_hat=float(r_hat),
        ess_bulk=float(ess_bulk),
        ess_tail=float(ess_tail),
        divergences=divergences,
        problems=tuple(problem for problem, _ in findings),
    )


def _moving_quantities(
    posterior: xr.DataTree, var_names: Sequence[str] | None
) -> tuple[list[str], list[np.ndarray], list[str]]:
    """Return the labels and draws of what moves, and the faults of the rest."""
    known_free = var_names is not None
    if var_names is None:
        var_names = [str(name) for name in posterior.data_vars]
    elif isinstance(var_names, str):
        var_names = [var_names]
    if not var_names or not set(var_names) <= set(posterior.data_vars):
        raise ValueError(
            f"Cannot judge {var_names}: the posterior has {list(posterior.data_vars)}."
        )

    labels, draws, broken, stuck, constant = [], [], [], [], []
    for name in var_names:
        variable = posterior.variables[name].transpose(..., "chain", "draw")
        if not variable.size:
            continue
        values = variable.values.reshape(-1, *variable.shape[-2:]).astype(float)
        if not np.isfinite(values).all():
            broken.append(name)
            continue
        # A quantity fixed by construction, such as a sum of shares, still has rounding.
        rounding = 8 * np.spacing(np.abs(values).max(axis=(1, 2)))
        varies = np.ptp(values, axis=(1, 2)) > rounding
        continuous = variable.dtype.kind == "f"
        if continuous and not varies.any():
            constant.append(name)
        # Stan and JAGS store whole numbers as floats.
        fractional = known_free | (values != values.round()).any(axis=(1, 2))
        has_still_chain = (np.ptp(values, axis=2) == 0).any(axis=1)
        if continuous and (varies & fractional & has_still_chain).any():
            stuck.append(name)
        names = element_labels(posterior, name, variable.dims[:-2])
        labels += [names[i] for i in np.flatnonzero(varies)]
        draws.append(values[varies])

    if known_free or not labels:
        stuck += constant
    faults = []
    if broken:
        faults.append(
            f"The draws of {', '.join(broken)} contain NaN or infinity. Look for a "
            "logarithm, root or division that can fail, or a run that was cut short."
        )
    if stuck:
        faults.append(
            f"At least one chain never moves in {', '.join(stuck)}. Check the data and "
            "the starting values, and put the predictors on a scale near 1."
        )
    return labels, draws, faults


def element_labels(posterior: xr.DataTree, name: str, dims: Sequence) -> list[str]:
    """Name each element of a variable as ArviZ does, as in ``theta[Choate]``."""
    if not dims:
        return [name]
    axes = [np.asarray(posterior[dim]) for dim in dims]
    return [f"{name}[{', '.join(map(str, index))}]" for index in product(*axes)]


def _judge_r_hat(r_hat: float, label: str) -> list[tuple[str, bool]]:
    if r_hat <= DOUBTFUL_R_HAT:
        return []
    problem = (
        f"The chains disagree about {label}: R-hat is {r_hat:.3f}, and should be at "
        f"most {DOUBTFUL_R_HAT}. Try more draws and more tuning. If that fails, plot "
        "the chains: the posterior may have several peaks, or need firmer priors."
    )
    return [(problem, not r_hat <= UNUSABLE_R_HAT)]


def _judge_ess(ess: float, label: str) -> list[tuple[str, bool]]:
    if ess >= DOUBTFUL_ESS:
        return []
    problem = (
        f"The effective sample size of {label} is {np.floor(ess):.0f}, and should be "
        f"at least {DOUBTFUL_ESS}. Take more draws, or centre any predictors."
    )
    return [(problem, not ess >= UNUSABLE_ESS)]


def _judge_divergences(count: int, total: int) -> list[tuple[str, bool]]:
    if not count:
        return []
    problem = (
        f"{count:,} of {total:,} draws diverged, so part of the posterior may have "
        "been missed. Try target_accept=0.99, firmer priors or, in a hierarchical "
        "model, the non-centred form."
    )
    return [(problem, count > UNUSABLE_DIVERGENT_SHARE * total)]
