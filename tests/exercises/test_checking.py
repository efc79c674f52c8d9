import numpy as np
import pandas as pd
import pytest

from companion import check
from companion.exercises.answers import Number, Numbers
from companion.exercises.checking import require_right


@pytest.fixture
def reply(capsys):
    def reply(exercise, answer):
        assert check(exercise, answer) is None
        return " ".join(capsys.readouterr().out.split())

    return reply


@pytest.mark.parametrize(
    "answer",
    [5 / 8, 0.62, 0.63, np.float32(0.625), "62.5%", [0.625], pd.Series({"old": 0.625})],
)
def test_a_right_answer_in_any_reasonable_form(reply, answer):
    assert reply("3.1", answer) == "Exercise 3.1: right."


@pytest.mark.parametrize(
    ("exercise", "answer", "hint"),
    [
        ("3.2", 0.99, "That is P(positive | ill). The question asks for P(ill |"),
        ("3.1", 62.5, "looks like a percentage"),
        ("2.6", {"Crew": 24, "3rd": 25}, "look like percentages"),
        ("2.6", {"Crew": 0.2, "3rd": 0.3}, "Round only at the end"),
        ("3.1", 0.6, "Round only at the end"),
        ("3.1", 0.123, "Go through your steps"),
        ("3.4", 7.9, "Go through your steps"),
        ("3.1", np.nan, "Your answer is nan"),
        ("3.1", {"old": 0.625}, "expected a single number"),
        ("3.1", [0.375, 0.625], "expected a single number"),
        ("3.1", print, "expected a single number"),
        ("3.3", 0.86, "with the labels ['two-tailed', 'fair', 'two-headed']"),
        ("1.7", "d", "Give one of ['a', 'b', 'c']"),
    ],
)
def test_any_other_answer_gets_advice_and_no_traceback(reply, exercise, answer, hint):
    assert hint in reply(exercise, answer)


@pytest.mark.parametrize("blank", [..., None, "", [], (..., ...), {"fair": ...}])
def test_a_blank_gets_a_prompt(reply, blank):
    assert "no answer yet" in reply("3.3", blank)


def test_a_choice_ignores_case_and_brackets(reply):
    assert reply("1.7", " (B) ") == "Exercise 1.7: right."


def test_an_unknown_exercise_lists_the_real_ones():
    with pytest.raises(ValueError, match=r"3\.1, 3\.2"):
        check("3.99", 1)
    with pytest.raises(ValueError, match="none"):
        check("99.1", 1)
    with pytest.raises(ValueError, match="in quotes"):
        check(3.1, 1)


@pytest.mark.parametrize("answer", [0.4, ...])
def test_a_worked_solution_must_be_right(answer):
    with pytest.raises(AssertionError, match="worked solution is wrong"):
        require_right("3.1", answer)


def test_rounding_is_accepted_but_rounding_too_early_is_not():
    key = Number(94 / 215)
    assert all(key.mark(answer).right for answer in (0.44, 0.437, 0.4372))
    assert not key.mark(0.159 / 0.364).right


@pytest.mark.parametrize("tolerance", [0, 0.05])
def test_rounding_that_hides_a_known_mistake_is_asked_for_more_digits(tolerance):
    one = Number(15.47, [(14.997, "A plain average.")], tolerance)
    two = Numbers([15.47, 2.0], [([14.997, 2.0], "A plain average.")], tolerance)
    for mark in one.mark, lambda first: two.mark([first, 2]):
        assert not mark(15).right and "more digits" in mark(15).hint
        assert mark(15.5).right
        assert mark(14.997) == (False, "A plain average.")


def test_the_odds_do_not_pass_for_a_small_probability():
    assert not Number(99 / 10_098).mark(0.0099).right


def test_an_interval_may_come_straight_from_hdi():
    key = Numbers([0.39, 0.79], tolerance=0.01)
    assert key.mark([(0.385, 0.795)]).right
    assert not key.mark([(0.795, 0.385)]).right
