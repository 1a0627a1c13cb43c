"""The SELECT that scores a database's rows with a card."""

from collections.abc import Sequence

from pyweka_lpdisc.bins.sql import bin_tests, by_bin
from pyweka_lpdisc.databases.dialect import Dialect
from pyweka_lpdisc.files.source import require_unused
from pyweka_lpdisc.scorecard.card import Card
from pyweka_lpdisc.scorecard.scales import Points

# A long sum goes in brackets of so many terms, because databases limit how deep one may nest.
_TERMS = 25


def select_scores(
    card: Card, table: str, dialect: str, keep: Sequence[str] = (), contributions: bool = False
) -> str:
    sql = Dialect(dialect, table)
    scale = card.scale
    terms = {name: _term(sql, card, name) for name in card.points}
    parts = {}
    if contributions:
        parts = {sql.allowed_name(scale.part_name(name)): term for name, term in terms.items()}
    require_unused(keep, [*scale.outputs, *parts])
    kept = {name: sql.column(name) for name in keep}
    total = _total(sql, card, list(terms.values()))
    if not isinstance(scale, Points):
        return sql.select([*kept.items(), ("prediction", total), *parts.items()])

    # The probability needs the total, so that comes from an inner query. Our own names there
    # cannot clash with the user's, and are never too long.
    before = {name: f"k{at}" for at, name in enumerate(kept)}
    after = {name: f"c{at}" for at, name in enumerate(parts)}
    inner = [(before[name], column) for name, column in kept.items()]
    inner += [("points", total), *((after[name], term) for name, term in parts.items())]
    points = sql.column("points")
    above_even = f"{sql.as_number(points)} - ({sql.number(scale.even)})"
    outer = [(name, sql.column(alias)) for name, alias in before.items()]
    outer.append(("points", points))
    outer.append(("probability", f"1 / (1 + EXP(({above_even}) * {sql.number(scale.slope)}))"))
    outer += [(name, sql.column(alias)) for name, alias in after.items()]
    return sql.select(outer, sql.select(inner))


def _term(sql: Dialect, card: Card, name: str) -> str:
    tests = bin_tests(sql, card.fitted.bins[name], card.fitted.header)
    return by_bin(tests, [*map(sql.number, [*card.points[name], card.scale.neutral]), "NULL"])


def _total(sql: Dialect, card: Card, terms: list[str]) -> str:
    base = sql.number(card.base)
    if card.is_numeric:
        # One chain in Python's order makes the last digit agree too. Large amounts are whole, and
        # without the cast they would overflow as integers.
        operator = " * " if card.is_tariff else " + "
        return operator.join([sql.as_number(base), *terms])
    if len(terms) > _TERMS:
        terms = [f"({' + '.join(terms[at : at + _TERMS])})" for at in range(0, len(terms), _TERMS)]
    return " + ".join([base, *terms])
