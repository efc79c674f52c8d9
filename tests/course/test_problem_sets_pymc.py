import pytest

from companion.course.problem_sets.papers import SET_NUMBERS


@pytest.mark.parametrize(
    "number", [n for n in SET_NUMBERS if n > 5], ids="set{:02}".format
)
def test_the_solutions_pass_their_own_tests(number, paper_seed, solve):
    solve(number, paper_seed)
