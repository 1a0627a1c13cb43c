"""A linear program as text, in CPLEX's LP format or in free MPS."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple


class Variable(NamedTuple):
    name: str
    worth: float
    """Its coefficient in the objective."""
    rows: dict[str, int]
    """Its coefficient in each constraint that it appears in."""


@dataclass(frozen=True)
class Program:
    """A linear program. Every variable is at least 0, and every constraint is an equation."""

    remarks: list[str]
    maximises: bool
    variables: list[Variable]
    right_sides: dict[str, int]
    """By constraint, in the order in which they are written."""


def lp_lines(program: Program) -> Iterator[str]:
    """Yield a line for each term, since some solvers refuse long lines."""
    yield from (f"\\ {remark}".rstrip() for remark in program.remarks)
    yield "Maximize" if program.maximises else "Minimize"
    yield " score:"
    terms: dict[str, list[str]] = {row: [] for row in program.right_sides}
    for name, worth, rows in program.variables:
        yield f"  {'-' if worth < 0 else '+'} {abs(worth)!r} {name}"
        for row, coefficient in rows.items():
            terms[row].append(f"  {'-' if coefficient < 0 else '+'} {name}")
    yield "Subject To"
    for row, right_side in program.right_sides.items():
        yield from (f" {row}:", *terms[row], f"  = {right_side}")
    yield "End"


def mps_lines(program: Program) -> Iterator[str]:
    yield from (f"* {remark}".rstrip() for remark in program.remarks)
    yield "NAME intervals"
    if program.maximises:
        yield from ("OBJSENSE", "    MAX")
    yield from ("ROWS", " N score", *(f" E {row}" for row in program.right_sides), "COLUMNS")
    for name, worth, rows in program.variables:
        yield f"    {name} score {worth!r}"
        yield from (f"    {name} {row} {coefficient}" for row, coefficient in rows.items())
    yield "RHS"
    yield from (f"    rhs {row} {side}" for row, side in program.right_sides.items() if side)
    yield "ENDATA"
