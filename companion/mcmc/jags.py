"""Run a BUGS program in JAGS, and bring its draws back as ArviZ data."""

import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import xarray as xr

from companion.mcmc.coda import read_coda
from companion.mcmc.diagnostics import CHAINS, diagnose
from companion.mcmc.engines import check_lengths, floats_with_gaps, inits_by_chain


def run_jags(
    file: str | Path,
    data: Mapping[str, Any],
    *,
    seed: int,
    monitor: str | Sequence[str],
    inits: Mapping[str, Any] | Sequence[Mapping[str, Any]] | None = None,
    draws: int = 1000,
    warmup: int = 1000,
    keep_warmup: bool = False,
) -> xr.DataTree:
    """Sample four chains from the BUGS program in ``file``, and diagnose them.

    ``monitor`` names what to record, such as ``["theta", "y[8]"]``. The deviance is
    always recorded. A NaN or None in ``data`` is a missing value, which JAGS samples.
    ``inits`` holds initial values: one dictionary for all chains, or a list of four.
    Arrays are labelled from 1, as in BUGS, and JAGS reports six significant digits.

    With ``keep_warmup``, the result has a ``warmup_posterior`` group too. If JAGS has
    samplers to tune, it first spends another ``warmup`` iterations on that, and those
    it cannot record. A conjugate model needs no tuning.

    >>> from companion.models.files import model_file
    >>> data = {"y": 7, "J": 10, "alpha": 6, "beta": 6}
    >>> result = run_jags(model_file("binomial.bug"), data, seed=1, monitor="theta")
    >>> round(float(result.posterior["theta"].mean()), 1)
    0.6
    """
    check_lengths(draws, warmup)
    names = [monitor] if isinstance(monitor, str) else list(monitor)
    if not names:
        raise ValueError("Name something to record, as in monitor=['theta'].")
    files = {
        "model.bug": Path(file).read_text(encoding="utf-8-sig") + "\n",
        "data.R": _in_r_format(data),
    }
    seeds = np.random.default_rng(seed).integers(1, 2**31, size=CHAINS)
    for chain, start in enumerate(inits_by_chain(inits)):
        files[f"inits{chain + 1}.R"] = (
            '".RNG.name" <- "base::Mersenne-Twister"\n'
            + _in_r_format({**start, ".RNG.seed": seeds[chain]})
        )
    chains = range(1, CHAINS + 1)
    script = [
        "load dic",
        'model in "model.bug"',
        'data in "data.R"',
        f"compile, nchains({CHAINS})",
        *(f'parameters in "inits{chain}.R", chain({chain})' for chain in chains),
        "initialize",
        f"adapt {warmup}",
        *(f"monitor {name}" for name in dict.fromkeys([*names, "deviance"])),
        f"update {warmup + draws}",
        "coda *",
        "exit\n",
    ]
    files["script.txt"] = "\n".join(script)

    # JAGS sees only these plain names, so a space in your own path cannot trouble it.
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
        _run_script(folder)
        everything = read_coda(
            folder / "CODAindex.txt", [folder / f"CODAchain{c}.txt" for c in chains]
        )["posterior"].to_dataset()

    # JAGS lets some impossible data through, such as a Bernoulli outcome of 2.
    if not np.isfinite(everything["deviance"]).all():
        raise ValueError(
            "The deviance is not finite: the model gives the data no chance at all. "
            "Check that each observed value is one that its distribution can produce."
        )
    kept = everything.isel(draw=slice(warmup, None)).assign_coords(draw=range(draws))
    result = xr.DataTree.from_dict({"posterior": kept})
    if keep_warmup:
        result["warmup_posterior"] = everything.isel(draw=slice(warmup))
    diagnose(result)
    return result


def _in_r_format(values: Mapping[str, Any]) -> str:
    lines = []
    for name, value in values.items():
        numbers = floats_with_gaps(value, name)
        if numbers.size == 0 or np.isinf(numbers).any():
            raise ValueError(f"{name!r} is empty or infinite, which JAGS cannot take.")
        # R, and so JAGS, fills an array column by column.
        entries = ["NA" if np.isnan(x) else f"{x:.17g}" for x in numbers.ravel("F")]
        text = f"c({', '.join(entries)})"
        if numbers.ndim > 1:
            text = f"structure({text}, .Dim = c{numbers.shape})"
        lines.append(f'"{name}" <- {text}\n')
    return "".join(lines)


def _run_script(folder: Path) -> None:
    jags = shutil.which("jags")
    if jags is None:
        raise RuntimeError(
            "JAGS was not found: run `conda install -c conda-forge jags`."
        )
    run = subprocess.run(
        [jags, "script.txt"],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    # JAGS carries on after a misspelt name, so a complaint counts as failure too.
    # Its remarks on adaptation do not: the diagnostics judge how well it sampled.
    complaints = [
        line
        for line in run.stderr.splitlines()
        if line.strip() and not line.startswith("Adaptation")
    ]
    if run.returncode or complaints:
        message = "\n".join(complaints) or run.stdout
        raise ValueError(f"JAGS could not run the model:\n{message}")
