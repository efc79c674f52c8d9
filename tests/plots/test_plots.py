import numpy as np
import pytest
from scipy import stats

from companion.plots.distributions import plot_bars, plot_draws, plot_intervals
from companion.plots.regression import plot_lines
from companion.plots.style import LIKELIHOOD, POSTERIOR, PREDICTION, PRIOR


def test_every_role_has_its_own_colour_and_line_style():
    roles = [PRIOR, LIKELIHOOD, POSTERIOR, PREDICTION]
    assert len({role["color"] for role in roles}) == len(roles)
    assert len({role["linestyle"] for role in roles}) == len(roles)


def test_bars_never_round_to_impossible_or_certain():
    ax = plot_bars({"a": 0, "b": 0.0004, "c": 0.9996})
    assert [text.get_text() for text in ax.texts] == ["0", "<0.01", ">0.99"]
    assert [bar.get_height() for bar in ax.patches] == [0, 0.0004, 0.9996]


@pytest.mark.parametrize(
    ("centre", "sd", "label"),
    [
        (0, 1, "−2.0 to 2.0"),
        (174.3, 0.4, "173.5 to 175.1"),
        (5000, 100, "4804 to 5196"),
    ],
)
def test_the_marked_hdi_is_the_normal_one_to_a_useful_precision(centre, sd, label):
    draws = stats.norm(centre, sd).ppf((np.arange(100_000) + 0.5) / 100_000)
    ax = plot_draws(draws)
    assert ax.texts[0].get_text() == f"95% HDI: {label}"
    expected = stats.norm(centre, sd).interval(0.95)
    assert ax.lines[0].get_xdata() == pytest.approx(expected, abs=0.01 * sd)


def test_two_peaks_get_two_bars():
    draws = np.random.default_rng(0).normal([-5, 5], 1, size=(2000, 2)).ravel()
    assert len(plot_draws(draws).lines) == 2


def test_each_line_keeps_its_own_intercept_and_slope():
    slopes = np.linspace(1, 5, 1000)
    ax = plot_lines([0, 20], 100 - 10 * slopes, slopes, count=7)
    assert [line.get_ydata().mean() for line in ax.lines] == pytest.approx([100] * 7)
    with pytest.raises(ValueError, match="2 intercepts and 3 slopes"):
        plot_lines([0, 1], [1, 2], [1, 2, 3])


def test_each_interval_is_on_its_own_row_with_the_first_at_the_top():
    normal = stats.norm.ppf((np.arange(20_000) + 0.5) / 20_000)
    ax = plot_intervals({"one": 3 + normal, "two": np.hstack([normal - 9, normal + 9])})
    drawn = [(line.get_ydata()[0], list(line.get_xdata())) for line in ax.lines]
    expected = [[1.04, 4.96], [3], [-10.96, -7.04], [7.04, 10.96], [0]]
    assert [row for row, _ in drawn] == [0, 0, 1, 1, 1] and ax.yaxis_inverted()
    for (_, xs), right in zip(drawn, expected, strict=True):
        assert xs == pytest.approx(right, abs=0.05)
