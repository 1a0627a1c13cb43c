"""The proof that `auto` keeps one interval, against every gain worked out and every size solved."""

import numpy as np
import pytest
from scipy.special import gammaln

from pyweka_lpdisc import LPDiscretizer, explore
from pyweka_lpdisc.solver import optima
from pyweka_lpdisc.solver.kernels import no_cut
from tests.support import count_values, free_positions


def noise_with_a_bump(rng, rows, n_classes):
    """The bump needs two cuts, and is about as strong as they are dear."""
    y = rng.integers(0, n_classes, rows)
    width = int(rng.integers(1, 90))
    bump = slice(start := int(rng.integers(rows - width)), start + width)
    y[bump] = np.where(rng.random(width) < rng.uniform(0, 10) / width**0.5, 0, y[bump])
    return np.arange(rows, dtype=float), y


def room_to_spare(cumulative, largest):
    """By how much cuts fall short of their price: exactly, and if each gained as the best does."""
    counts = np.abs(cumulative[None] - cumulative[:, None])
    n_classes, total = cumulative.shape[1], cumulative[-1].sum()
    lengths = gammaln(counts.sum(axis=2) + n_classes) - gammaln(counts + 1).sum(axis=2)
    lengths -= gammaln(n_classes)
    gains = lengths[0] - lengths[0][:, None] - lengths
    gains[0] = gains[np.tril_indices(len(gains))] = -np.inf
    sizes = np.arange(2, largest + 1)
    prices = gammaln(total + sizes) - gammaln(sizes) - gammaln(total + 1)
    chains, best = gains.max(axis=0), []
    for _ in sizes:
        best.append(chains[-1])
        chains = (chains[:, None] + gains).max(axis=0)
    at_most = gains[:, -1].max() + (sizes - 2) * gains[:, :-1].max()
    return (prices - best).min(), ((prices - at_most) / (sizes - 1)).min()


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("n_classes", [2, 3, 7, 26])
def test_it_succeeds_only_where_no_cuts_pay_and_wherever_that_is_plain(n_classes, weighted):
    rng, outcomes = np.random.default_rng(n_classes), set()
    for _ in range(40):
        weights = rng.uniform(0.2, 1.5, 300) if weighted else None
        counts = count_values(*noise_with_a_bump(rng, 300, n_classes), n_classes, weights)
        positions, largest = free_positions(counts), int(rng.choice([3, 10]))
        room, plain_room = room_to_spare(positions.cumulative, largest)
        outcomes.add(proven := no_cut.is_proven(positions, largest, lambda done: None))
        assert room > 0 if proven else plain_room < max(0.2, 0.02 * n_classes)
    assert outcomes == {True, False}


@pytest.mark.parametrize("options", [{}, {"min_interval_size": 9}, {"forced_cuts": [99.5]}])
def test_auto_picks_what_it_picks_with_every_size_solved(options):
    rng, sizes = np.random.default_rng(0), set()
    for _ in range(25):
        x, y = noise_with_a_bump(rng, 9000, 2)
        rows = explore(x[:, None], y, weka_mdl=False, **options)
        (expected,) = rows["cuts"][rows["picked_by"].str.contains("auto")]
        assert LPDiscretizer(**options).fit(x[:, None], y).cuts_["x0"] == expected
        sizes.add(len(expected))
    assert len(sizes) > 1


@pytest.mark.parametrize("shape", ["noise", "alternating"])
def test_a_column_without_signal_is_not_solved(shape, monkeypatch):
    monkeypatch.delattr(optima, "solve_shortest_path")
    rows = np.arange(20_000)
    y = rows % 2 if shape == "alternating" else np.random.default_rng(0).integers(0, 10, len(rows))
    assert LPDiscretizer(min_interval_size=0.05).fit(rows[:, None], y).cuts_ == {"x0": ()}


def test_chance_runs_among_many_classes_do_not_spoil_the_proof(monkeypatch):
    monkeypatch.delattr(optima, "solve_shortest_path")
    for seed in range(3):
        y = np.random.default_rng(seed).integers(0, 26, 50_000)
        assert LPDiscretizer().fit(np.arange(len(y))[:, None], y).cuts_ == {"x0": ()}
