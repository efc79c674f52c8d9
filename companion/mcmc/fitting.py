"""Fit a PyMC model, with checks before and after."""

import json
from typing import Any

import pymc as pm
import pytensor
import xarray as xr

from companion.mcmc.data_checks import check_data, explaining_a_failed_start
from companion.mcmc.diagnostics import CHAINS, FREE_VARIABLES, diagnose

TARGET_ACCEPT = 0.9


def fit(model: pm.Model, seed: int | None = None, **sample_kwargs: Any) -> xr.DataTree:
    """Check the model's data, draw from its posterior, and check the draws.

    This is ``pm.sample`` with four chains, a ``target_accept`` of 0.9 and no output,
    between ``check_data`` and ``diagnose``. Other keywords, such as ``draws=2000`` or
    ``progressbar=True``, go to ``pm.sample``. The same seed gives the same draws on
    the same machine.

    >>> with pm.Model() as model:
    ...     theta = pm.Beta("theta", 6, 6)
    ...     _ = pm.Binomial("heads", n=10, p=theta, observed=pm.Data("count", 7))
    >>> result = fit(model, seed=1)
    >>> round(float(result.posterior["theta"].mean()), 1)
    0.6
    """
    initvals = sample_kwargs.get("initvals")
    check_data(model, initvals[0] if isinstance(initvals, list | tuple) else initvals)

    options: dict[str, Any] = {
        "chains": CHAINS,
        # PyMC would use half of the processors, which on a small machine is one.
        "cores": CHAINS,
        "random_seed": seed,
        "quiet": not sample_kwargs.get("progressbar"),
        "compute_convergence_checks": False,
    }
    sets_own_steps = "step" in sample_kwargs
    sets_own_target = "target_accept" in sample_kwargs.get("nuts", {})
    if model.continuous_value_vars and not (sets_own_steps or sets_own_target):
        options["target_accept"] = TARGET_ACCEPT
    by_pymc = sample_kwargs.get("nuts_sampler") == "pymc"
    if model.discrete_value_vars or sets_own_steps or by_pymc:
        # PyMC's own samplers would start processes, which lose the setting below.
        options["cores"] = 1

    # With fastmath, fresh and cached code round differently, and the chains part ways.
    with (
        pytensor.config.change_flags(numba__fastmath=False),
        explaining_a_failed_start(),
    ):
        result = pm.sample(model=model, **(options | sample_kwargs))
    free = [variable.name for variable in model.free_RVs]
    result["posterior"].attrs[FREE_VARIABLES] = json.dumps(free)
    diagnose(result)
    return result
