"""The kinds of answer that a key can hold, and how each is marked."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from companion.claims import read_number

_NO_HINT = "Go through your steps again, printing each result as you go."
_CLOSE = "That is close. Round only at the end, to two or more significant figures."
_TOO_ROUND = (
    "Rounded that far, it could be the right answer or a common mistake. "
    "Give more digits."
)


class Verdict(NamedTuple):
    """Whether an answer is right, and if it is not, why."""

    right: bool
    hint: str = ""


class UnreadableAnswerError(ValueError):
    """The answer is not the kind of thing that the question asks for."""


@dataclass(frozen=True)
class Number:
    """One number. ``mistakes`` pairs each likely wrong answer with its hint.

    An answer may be rounded to two or more significant figures, unless the right one
    is an ``int``, or the rounding hides its difference from a mistake. Give a
    ``tolerance`` only where the answer is sampled or read from a grid.

    >>> Number(94 / 127).mark(0.74)
    Verdict(right=True, hint='')
    """

    right: float
    mistakes: Sequence[tuple[float, str]] = ()
    tolerance: float = 0

    def mark(self, answer: Any) -> Verdict:
        value = _as_number(answer)
        mistakes = [([mistake], hint) for mistake, hint in self.mistakes]
        if verdict := _recognise([value], [self.right], mistakes, self.tolerance):
            return verdict
        if 0 < self.right < 1 and _agrees(
            value, 100 * self.right, 100 * self.tolerance
        ):
            return Verdict(False, "That looks like a percentage. Divide it by 100.")
        if isinstance(self.right, float) and _nearly(value, self.right):
            return Verdict(False, _CLOSE)
        return Verdict(False, _NO_HINT)


@dataclass(frozen=True)
class Numbers:
    """Several numbers: by label if ``right`` is a mapping, otherwise in order.

    >>> Numbers({"rain": 2 / 3, "dry": 1 / 3}).mark({"dry": 0.33, "rain": 0.67}).right
    True
    """

    right: Any
    mistakes: Sequence[tuple[Any, str]] = ()
    tolerance: float = 0

    def mark(self, answer: Any) -> Verdict:
        values = self._in_order(answer)
        right = self._in_order(self.right)
        mistakes = [(self._in_order(mistake), hint) for mistake, hint in self.mistakes]
        if verdict := _recognise(values, right, mistakes, self.tolerance):
            return verdict
        if _all_agree([value / 100 for value in values], right, self.tolerance):
            return Verdict(False, "Those look like percentages. Divide them by 100.")
        if all(map(_nearly, values, right)):
            return Verdict(False, _CLOSE)
        return Verdict(False, _NO_HINT)

    def _in_order(self, answer: Any) -> list[float]:
        if isinstance(self.right, Mapping | pd.Series):
            labels = list(self.right.keys())
            labelled = isinstance(answer, Mapping | pd.Series)
            if not labelled or set(answer.keys()) != set(labels):
                raise UnreadableAnswerError(
                    f"Give a dictionary or a Series with the labels {labels}."
                )
            return [_as_number(answer[label]) for label in labels]
        values = np.ravel(np.asarray(answer, dtype=object))
        if len(values) != len(self.right):
            raise UnreadableAnswerError(f"Give a list of {len(self.right)} numbers.")
        return [_as_number(value) for value in values]


@dataclass(frozen=True)
class Choice:
    """One of several options. ``mistakes`` pairs every other option with its hint.

    >>> Choice("b", [("a", "That is the prior.")]).mark("A")
    Verdict(right=False, hint='That is the prior.')
    """

    right: str
    mistakes: Sequence[tuple[str, str]]

    def mark(self, answer: Any) -> Verdict:
        chosen = str(answer).strip(" ().").casefold()
        if chosen == self.right.casefold():
            return Verdict(True)
        for option, hint in self.mistakes:
            if chosen == option.casefold():
                return Verdict(False, hint)
        options = sorted([self.right, *(option for option, _ in self.mistakes)])
        raise UnreadableAnswerError(f"Give one of {options}, in quotes.")


type Key = Number | Numbers | Choice


def _as_number(answer: Any) -> float:
    try:
        if isinstance(answer, str):
            return read_number(answer).value
        value = float(np.asarray(answer, dtype=float).item())
    except (TypeError, ValueError):
        raise UnreadableAnswerError(
            f"I expected a single number, but got this {type(answer).__name__}: "
            f"{' '.join(repr(answer).split())[:60]}"
        ) from None
    if not math.isfinite(value):
        raise UnreadableAnswerError(
            f"Your answer is {value}. Look for a missing value, a division by zero, "
            "or labels that do not match."
        )
    return value


def _recognise(
    values: list[float],
    right: list[float],
    mistakes: list[tuple[list[float], str]],
    tolerance: float,
) -> Verdict | None:
    """Match the values with the right answer or a known mistake, if either fits."""
    if all(_within(*pair, tolerance) for pair in zip(values, right, strict=True)):
        return Verdict(True)
    hints = [hint for wrong, hint in mistakes if _all_agree(values, wrong, tolerance)]
    if _all_agree(values, right, tolerance):
        return Verdict(False, _TOO_ROUND) if hints else Verdict(True)
    return Verdict(False, hints[0]) if hints else None


def _all_agree(values: list[float], targets: list[float], tolerance: float) -> bool:
    return all(_agrees(*pair, tolerance) for pair in zip(values, targets, strict=True))


def _within(value: float, target: float, tolerance: float) -> bool:
    return math.isclose(value, target, rel_tol=1e-6, abs_tol=tolerance)


def _agrees(value: float, target: float, tolerance: float) -> bool:
    if _within(value, target, tolerance):
        return True
    if isinstance(target, int):
        return False
    # One part in a billion lets an exact half, such as 0.125, round either way.
    return any(
        math.isclose(value, float(f"{target * nudge:.{figures}g}"), rel_tol=1e-9)
        for figures in range(2, 8)
        for nudge in (1 - 1e-9, 1 + 1e-9)
    )


def _nearly(value: float, target: float) -> bool:
    return math.isclose(value, target, rel_tol=0.01) or value == float(f"{target:.1g}")
