"""`write_lp`: the linear program of one column, for a reader or for another solver."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.bins.attribute_options import constraints_by_name
from pyweka_lpdisc.bins.chunks import column_sums, target_of, with_counts
from pyweka_lpdisc.bins.one_column import as_table
from pyweka_lpdisc.checks import MAX_INTERVALS, ascending_numbers, require_count
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.files.lp_formats import Program, Variable, lp_lines, mps_lines
from pyweka_lpdisc.files.paths import FilePath, plain_name
from pyweka_lpdisc.files.safe_writing import is_stdout, write_text
from pyweka_lpdisc.options import Settings
from pyweka_lpdisc.solver.cuts import Cuts
from pyweka_lpdisc.solver.lp import LayeredLP, layered_lp, require_small
from pyweka_lpdisc.solver.network import Positions
from pyweka_lpdisc.solver.objectives import Objective, objective_of
from pyweka_lpdisc.solver.optima import cuts_at_positions, find_optima, network_for
from pyweka_lpdisc.solver.sums import RowTerms
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.text import number_text
from pyweka_lpdisc.user_functions import CountsFunction, as_word

_LAYOUTS = {".lp": lp_lines, ".mps": mps_lines}
_ABOUT_NAMES = [
    "interval2_from5_to9 is 1 if the second interval runs from position 5 to position 9.",
    "Its coefficient is what that interval adds to the score.",
    "start and end say that one interval starts at the first position and one ends at the last.",
    "cut2_at9 says that if the second interval ends at position 9, the third starts there.",
]


def write_lp(
    x: ArrayLike,
    y: ArrayLike,
    path: FilePath,
    *,
    n_intervals: int,
    objective: str | CountsFunction = "cami",
    sample_weight: ArrayLike | None = None,
    min_interval_size: float | None = None,
    forced_cuts: Iterable[float] | None = None,
    resolution: float | None = None,
    relative_weights: bool | None = None,
) -> None:
    """Write the linear program whose optimum is the `score` of one column's best partition.

    Comments at the top explain the names, and give the cut that each position stands for.

    Parameters
    ----------
    x : array-like of shape (n_rows,)
        The numbers to cut.
    y : array-like of shape (n_rows,)
        The classes, or a numeric target.
    path : str or path
        It ends in .lp for CPLEX's LP format, or in .mps for free MPS.
    n_intervals : int
        How many intervals.
    objective, sample_weight, min_interval_size, forced_cuts, resolution, relative_weights
        As in `optimal_partitions`.
    """
    settings = Settings(
        objective,
        require_count("n_intervals", n_intervals, 1, MAX_INTERVALS),
        min_interval_size=min_interval_size,
        forced_cuts=None if forced_cuts is None else ascending_numbers("a forced cut", forced_cuts),
        resolution=resolution,
        relative_weights=relative_weights,
    )
    data, _ = as_table(x, y, sample_weight, settings.has_numeric_target)
    write_program(path, data, settings)


def write_program(path: FilePath, data: Dataset, settings: Settings) -> None:
    """Write the program of a table that has one numeric attribute."""
    suffix = ".lp" if is_stdout(Path(path)) else plain_name(Path(path)).suffix.lower()
    if suffix not in _LAYOUTS:
        raise InputError(f"{path} must end in .lp or .mps")
    lines = _LAYOUTS[suffix](_program(with_counts(data, settings), settings))
    write_text(path, (f"{line}\n" for line in lines))


def _program(data: Dataset, settings: Settings) -> Program:
    ((name, constraints),) = constraints_by_name(settings, data.header).items()
    size = constraints.largest
    target = target_of(data.header, settings, data.classes)
    rows = RowTerms.of(target, data.classes, data.weights)
    target = target.with_totals(rows.totals, None, rows.unweighted)
    objective = objective_of(settings.objective, target)
    sums = column_sums(data, [name], rows, constraints)
    if not sums.lengths[0]:
        raise InputError(f"no row has both a value of {name!r} and a class")

    positions, _ = network_for(sums, target, objective, constraints)
    require_small(positions.last, size, "round the values with resolution=, or use fewer intervals")
    (best,) = find_optima(sums, target, objective, constraints)
    if size not in best.sizes:
        raise InputError(
            f"the program for {size} intervals of {name!r} has no solution; the most that the data "
            f"and the constraints can use is {best.sizes[-1]}"
        )

    variables = _variables(layered_lp(positions, objective, size), positions, objective)
    at_cuts = {row: 0 for variable in variables for row in variable.rows if row.startswith("cut")}
    remarks = [
        f"The best {size} intervals of {name!a} by {as_word(settings.objective)!a}.",
        *_ABOUT_NAMES,
        "",
        *_about_positions(cuts_at_positions(positions, sums)),
    ]
    maximises = objective.slope(positions.cumulative[-1]) < 0
    return Program(remarks, maximises, variables, {"start": 1, **at_cuts, "end": 1})


def _variables(lp: LayeredLP, positions: Positions, objective: Objective) -> list[Variable]:
    width = positions.last + 1
    size = lp.n_nodes // width - 1
    layers, starts = np.divmod(lp.tails, width)
    ends = lp.heads % width
    worths = _parts_of_score(lp.costs, starts, ends, positions, objective)

    variables = []
    arcs = zip((layers + 1).tolist(), starts.tolist(), ends.tolist(), worths.tolist(), strict=True)
    for number, start, end, worth in arcs:
        leaves = {"start": 1} if number == 1 else {f"cut{number - 1}_at{start}": -1}
        arrives = {"end": 1} if number == size else {f"cut{number}_at{end}": 1}
        variables.append(Variable(f"interval{number}_from{start}_to{end}", worth, leaves | arrives))
    return variables


def _parts_of_score(
    costs: Floats, starts: Ints, ends: Ints, positions: Positions, objective: Objective
) -> Floats:
    """Return what each interval adds to the score.

    A score is a constant plus a multiple of the cost. Intervals share the constant by weight.
    """
    totals = positions.cumulative[-1]
    slope = objective.slope(totals)
    constant = objective.score(totals[None]) - slope * float(objective.cost(totals[None])[0])
    below = positions.target.weight(positions.cumulative)
    return np.asarray(slope * costs + constant * (below[ends] - below[starts]) / below[-1])


def _about_positions(cuts: Cuts) -> list[str]:
    inner = (f"Position {at} is the cut {number_text(cut)}" for at, cut in enumerate(cuts, 1))
    return ["Position 0 is below all values", *inner, f"Position {len(cuts) + 1} is above them all"]
