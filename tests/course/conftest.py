"""Ways to solve, release and mark a problem set, which two modules share."""

import os

import matplotlib as mpl
import numpy as np
import pytest

from companion.course.problem_sets.cells import source_notebook
from companion.course.problem_sets.papers import draw_problems
from companion.course.problem_sets.parts import Number

SEEDS = os.environ.get("PROBLEM_SEEDS", "heron-on-the-weir").split()


@pytest.fixture(params=SEEDS)
def paper_seed(request):
    return request.param


def number_parts(number, seed):
    parts = [part for problem in draw_problems(number, seed) for part in problem.parts]
    return [part for part in parts if isinstance(part, Number)]


@pytest.fixture
def solve():
    """Run a source notebook, tests and all, and print how close each answer came."""

    def solve(number, seed):
        variables = {}
        waiting = {part.name: part for part in number_parts(number, seed)}
        for cell in source_notebook(number, seed).cells:
            if cell.cell_type == "code":
                exec(compile(cell.source, cell.id, "exec"), variables)
            for name in waiting.keys() & variables.keys():
                part, answer = waiting.pop(name), np.asarray(variables[name], float)
                used = np.max(np.abs(answer - part.right) / part.tolerance)
                print(f"{name} = {answer.round(4)} uses {used:.0%} of its tolerance")

    with mpl.rc_context():
        yield solve
