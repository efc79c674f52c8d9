"""Summaries of draws, where the difficulty is to tell shape from noise."""

from functools import cached_property
from itertools import pairwise
from math import ceil

import numpy as np

from companion.summaries import peaks
from companion.summaries.regions import Intervals, flat_error, tie_error
from companion.summaries.windows import shortest_windows

FEW_VALUES = 25


class Draws:
    """The pooled draws of one quantity."""

    def __init__(self, draws: np.ndarray) -> None:
        self.draws = draws
        self.sorted = np.sort(draws)
        self.values, self.counts = np.unique(draws, return_counts=True)
        self.whole = not (self.values % 1).any()

    def mean(self) -> float:
        return self.draws.mean()

    def sd(self) -> float:
        return self.draws.std(ddof=1)

    def quantile(self, q: float) -> float:
        if self.whole and self.counts.max() > 1:
            return self.sorted[_at_least(q, len(self.sorted)) - 1]
        return np.quantile(self.sorted, q)

    def between(self, low: float, high: float) -> float:
        return np.mean((self.draws >= low) & (self.draws <= high))

    def hdi(self, prob: float) -> Intervals:
        if len(self.values) == 1:
            return [(self.values[0], self.values[0])]
        needed = _at_least(prob, len(self.sorted))
        cuts = peaks.valleys(self.spread_out, self.repeats, self.memory)
        windows = shortest_windows(self.spread_out, cuts, needed)
        ends = np.searchsorted(self.values, self.sorted[np.array(windows)])
        pieces: Intervals = []
        for low, high in self.values[self._trimmed(ends, needed)]:
            if pieces and low - pieces[-1][1] < 1.5 * self.step:
                low = pieces.pop()[0]
            pieces.append((low, high))
        return pieces

    def mode(self) -> float:
        if len(self.values) == 1:
            return self.values[0]
        if self._could_be_flat():
            raise flat_error()
        shape = self.spread_out, self.repeats, self.memory
        cuts = peaks.valleys(*shape) or peaks.dips(*shape)
        hills = [slice(*ends) for ends in pairwise([0, *cuts, len(self.sorted)])]
        if self.counts.max() > len(self.sorted) / 2 or (
            self.stepped and len(self.values) <= FEW_VALUES
        ):
            return self._commonest(hills)
        return self._smoothed_mode(hills)

    @cached_property
    def step(self) -> float:
        """The distance between neighbouring possible values."""
        if self.whole and len(self.values) == 2:
            return 1.0
        return np.diff(self.values).min()

    @cached_property
    def stepped(self) -> bool:
        """Whether the draws are counts, or rounded, or picked from an even grid."""
        gaps = np.diff(self.values)
        return len(gaps) == 1 or bool(np.median(gaps) < 2.5 * self.step)

    @cached_property
    def repeats(self) -> float:
        """How much repeated values, as from Metropolis's rejections, add to noise."""
        if not self.stepped:
            stays = self.counts
        elif np.ptp(np.sign(np.diff(self.draws))) < 2:  # sorted, so not a chain
            return 1.0
        else:
            moves = np.flatnonzero(np.diff(self.draws, prepend=np.inf, append=np.inf))
            stays = np.diff(moves)
        # The longest stay is left out, in case that value really has a probability.
        return 2 * np.sort(stays)[:-1].mean() - 1

    @cached_property
    def memory(self) -> float:
        """The autocorrelation of the draws' ranks, between 0 and 1."""
        ranks = np.unique(self.draws, return_inverse=True)[1].astype(float)
        ranks -= ranks.mean()
        # Several lags, because chains may be interleaved.
        products = [ranks[lag:] @ ranks[:-lag] for lag in range(1, 9)]
        return np.clip(max(products) / (ranks @ ranks), 0, 0.999)

    @cached_property
    def spread_out(self) -> np.ndarray:
        """The sorted draws, less the middle one, with equal ones spread over a step."""
        size = len(self.sorted)
        rank = np.arange(size) - np.repeat(
            self.counts.cumsum() - self.counts, self.counts
        )
        offset = (rank + 0.5) / np.repeat(self.counts, self.counts) - 0.5
        return np.sort(self.sorted - self.sorted[size // 2] + self.step * offset)

    def _trimmed(self, ends: np.ndarray, needed: int) -> np.ndarray:
        """Drop end values that can be spared, now that equal draws count together."""
        spare = sum(self.counts[a : b + 1].sum() for a, b in ends) - needed
        while True:
            cost = np.where(ends[:, :1] < ends[:, 1:], self.counts[ends], np.inf)
            piece, side = np.unravel_index(cost.argmin(), cost.shape)
            if cost[piece, side] > spare:
                return ends
            spare -= cost[piece, side]
            ends[piece, side] += -1 if side else 1

    def _could_be_flat(self) -> bool:
        """Compare the sorted draws with a straight line, as Kolmogorov's test does."""
        x = self.spread_out
        if len(x) < 200:
            return False
        distance = np.abs((x - x[0]) / (x[-1] - x[0]) - np.linspace(0, 1, len(x))).max()
        effective_size = len(x) * (1 - self.memory) / (1 + self.memory)
        return distance < min(2.2 / np.sqrt(effective_size), 0.06)

    def _commonest(self, hills: list[slice]) -> float:
        top = self.values[self.counts == self.counts.max()]
        if len(top) > 1:
            raise tie_error(top)
        tallies = [np.unique(self.sorted[hill], return_counts=True) for hill in hills]
        return self._clear_winner([(v[n.argmax()], int(n.max())) for v, n in tallies])

    def _smoothed_mode(self, hills: list[slice]) -> float:
        x = self.spread_out
        finest = np.spacing(np.abs(x[[0, -1]]).max()) if len(hills) > 1 else 1e-300
        widths = np.maximum([peaks.bandwidth_for(x[hill]) for hill in hills], finest)
        found = [peaks.summit(x[h], w) for h, w in zip(hills, widths, strict=True)]
        heights = np.log([height for _, height in found]) - np.log(widths)
        rivals = np.flatnonzero(heights > heights.max() - np.log(10))
        contest = []
        for i in rivals:
            place = peaks.peak(x[hills[i]], widths[i])
            # A close contest is fair only with equal smoothing.
            _, height = peaks.summit(x[hills[i]], widths[rivals].min())
            # A smoothed height is about as noisy as a count of twice as many draws.
            contest.append((self.sorted[np.abs(x - place).argmin()], 2 * height))
        return self._clear_winner(contest)

    def _clear_winner(self, peaks_and_counts: list[tuple[float, float]]) -> float:
        """Return the peak with the most draws, unless its lead could be luck."""
        places, counts = np.array(peaks_and_counts).T
        noise = np.sqrt(self.repeats * (counts + counts.max()))
        tied = (counts.max() - counts < 3.5 * noise) & (counts > counts.max() / 2)
        if tied.sum() > 1:
            raise tie_error(places[tied])
        return places[counts.argmax()]


def _at_least(share: float, size: int) -> int:
    # Rounding first stops 0.025000000000000022 of 4,000 from being 101.
    return max(1, ceil(round(share * size, 6)))
