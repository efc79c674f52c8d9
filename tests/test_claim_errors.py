import numpy as np
import pytest

from companion.claim_errors import hdi_and_errors, mean_and_error


def test_the_error_of_a_mean_is_the_same_for_chains_stacked_or_end_to_end():
    chains = np.random.default_rng(0).normal(3, 2, size=(4, 1000))
    mean, error = mean_and_error(chains)
    assert error == pytest.approx(2 / np.sqrt(4000), rel=0.3)
    assert mean_and_error(chains.ravel()) == pytest.approx((mean, error))


def test_each_end_of_an_hdi_comes_with_its_own_error():
    draws = np.random.default_rng(0).exponential(size=4000)
    (low, low_error), (high, high_error) = hdi_and_errors(draws)
    assert low < 0.01 and abs(high + np.log(0.05)) < 4 * high_error < 0.5
    assert low_error < high_error / 10


def test_several_quantities_are_not_pooled_into_one():
    with pytest.raises(ValueError, match="one element"):
        mean_and_error(np.zeros((4, 1000, 2)))
