import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from companion.course.problem_sets.cells import source_notebook
from companion.course.problem_sets.papers import SET_NUMBERS, problem_set, stream
from companion.course.problem_sets.parts import (
    Number,
    UnsuitableNumbersError,
)

ROOT = Path(__file__).parents[2]
every_set = pytest.mark.parametrize("number", SET_NUMBERS, ids="set{:02}".format)


@pytest.mark.parametrize(
    "number", [n for n in SET_NUMBERS if n <= 5], ids="set{:02}".format
)
def test_the_solutions_pass_their_own_tests(number, paper_seed, solve):
    solve(number, paper_seed)


@every_set
def test_many_seeds_give_sound_and_different_papers(number):
    for state in problem_set(number).problems:
        drawn = []
        for seed in range(200):
            try:
                drawn.append(state(stream(str(seed), state.__name__)))
            except UnsuitableNumbersError:
                continue
        # Then 500 attempts all fail for fewer than one seed in 10**20.
        assert len(drawn) >= 30, f"{state.__name__} is redrawn too often"
        for versions in zip(*(problem.parts for problem in drawn), strict=True):
            if not isinstance(versions[0], Number):
                continue
            name = versions[0].name
            rights = np.array([np.ravel(part.right) for part in versions])
            margins = np.array([np.ravel(part.tolerance) for part in versions])
            assert np.isfinite(rights).all() and (margins > 0).all(), name
            assert all(part.mistakes for part in versions), name
            if versions[0].probability:
                assert ((rights >= 0) & (rights <= 1)).all(), name
            rounded = np.vectorize(lambda value: float(f"{value:.3g}"))(rights)
            assert (abs(rounded - rights) <= margins).all(), f"{name}: three figures"
            copied = (abs(rights[:, None] - rights) <= margins).all(axis=-1)
            assert copied.mean() < 0.35, f"{name} varies too little between seeds"


@every_set
def test_a_set_has_the_agreed_shape(number):
    states = problem_set(number).problems
    assert len(states) in (4, 5)
    notebook = source_notebook(number, "shape")
    names = re.findall(r"Call your answer (\w+)", str(notebook))
    assert len(names) == len(set(names))
    written = [cell for cell in notebook.cells if "Marking guide" in cell.source]
    assert len(written) >= 2


@every_set
def test_the_solutions_pass_ruff(number):
    cells = source_notebook(number, "lint").cells
    code = [
        cell.source
        for cell in cells
        if cell.cell_type == "code" and not cell.metadata.nbgrader.grade
    ]
    # Students are handed imports that they may want, and cells end in a value to show.
    options = ["--ignore=F401,B018,E703", "--stdin-filename=solutions.py"]
    result = subprocess.run(
        [sys.executable, "-m", "ruff", "check", *options],
        input="\n\n".join(code) + "\n",
        cwd=ROOT,
        capture_output=True,
        encoding="utf-8",
    )
    assert result.returncode == 0, result.stdout
