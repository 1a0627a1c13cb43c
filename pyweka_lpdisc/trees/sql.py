"""A SELECT that gives what `predict` and `predict_proba` give.

A missing value takes every branch, so nested CASEs would have to repeat each subtree. Instead, a
node's probability is a sum over its branches: that of the child, times how much of the row takes
the branch. Each node is then written once for each class.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.bins.sql import bin_tests, by_bin
from pyweka_lpdisc.databases.dialect import Dialect, case
from pyweka_lpdisc.files.source import require_unused
from pyweka_lpdisc.trees.conditions import Condition, runs
from pyweka_lpdisc.trees.kernels.scoring import SAME_SHARE
from pyweka_lpdisc.trees.structure import TIE, Branch, Node, Step, Tree, merits
from pyweka_lpdisc.trees.tested_bins import binnings_of, one_of_each_bin

_UNREADABLE = -1

# Databases limit how long a chain of operators may be, and how many arguments a function takes.
_LONGEST_CHAIN = 25
# SQLite's parser keeps 100 open symbols at most, and a user's own query needs some of them.
_DEEPEST = 40
# A subtree with more tests than this is skipped for the rows that do not reach it.
_MOST_IDLE_TESTS = 12


@dataclass(frozen=True)
class _Sum:
    """One class's probability, for the rows that reach some node."""

    text: str
    nesting: int
    """About how many open symbols a parser must keep to read it."""
    n_tests: int
    """How many tests it costs every such row."""


def select_predictions(
    tree: Tree, table: str, dialect: str, keep: Sequence[str] = (), leaf: bool = False
) -> str:
    sql = Dialect(dialect, table)
    names = {number: sql.allowed_name(name) for number, name in tree.probability_names.items()}
    require_unused(keep, ["predicted", *names.values(), *["leaf"] * leaf])
    # The inner queries have names of our own, which cannot clash with the user's.
    kept = {name: f"k{at}" for at, name in enumerate(dict.fromkeys(keep))}
    binnings = binnings_of(tree)
    bins = {name: f"b{at}" for at, name in enumerate(binnings)}
    sums = {number: f"p{number}" for number in sorted(names)}

    def carried(*aliases: str) -> list[tuple[str, str]]:
        return [(alias, sql.column(alias)) for alias in (*kept.values(), *aliases)]

    first = [(alias, sql.column(name)) for name, alias in kept.items()]
    first += [(bins[name], _bin(sql, tree, binning)) for name, binning in binnings.items()]
    query = sql.select(first or [("one", "1")])

    bin_columns = {name: sql.column(alias) for name, alias in bins.items()}
    writer = _SumWriter(sql, tree, binnings, bin_columns)
    second = [(alias, writer.probability(number)) for number, alias in sums.items()]
    is_unreadable = [(f"{sql.column(alias)} = {_UNREADABLE}", "NULL") for alias in bins.values()]
    second.append(("readable", case(is_unreadable, "1")))
    for_leaf = [*bins.values()] if leaf else []
    if leaf:
        second.append(("most", writer.largest_share()))
    query = sql.select([*carried(*for_leaf), *second], sql.computed_once(query))

    columns = {number: sql.column(alias) for number, alias in sums.items()}
    total = sql.column("readable")
    if tree.needs_rescaling:
        total += f" * ({_chained(list(columns.values()), ' + '.join)})"
    scores = _merits(sql, tree, columns)
    highest = _chained(list(scores.values()), sql.greatest)
    third = [*carried(*sums.values()), ("total", total), ("highest", highest)]
    if leaf:
        third.append(("leaf", writer.first_leaf_with(sql.column("most"))))
    query = sql.select(third, sql.computed_once(query))

    total = sql.column("total")
    enough = f"{sql.column('highest')} - {TIE}"
    choices = [(f"{total} IS NULL", "NULL")]
    choices += [(f"{p} >= {enough}", sql.text(tree.labels[at])) for at, p in scores.items()]
    outputs = [(name, sql.column(alias)) for name, alias in kept.items()]
    outputs.append(("predicted", case(choices, "NULL")))
    outputs += [(name, f"{sql.as_number(columns[at])} / {total}") for at, name in names.items()]
    if leaf:
        outputs.append(("leaf", case([(f"{total} IS NULL", "NULL")], sql.column("leaf"))))
    return sql.select(outputs, query)


def _merits(sql: Dialect, tree: Tree, probabilities: dict[int, str]) -> dict[int, str]:
    """Return what each class is judged by. The first of the highest is predicted."""
    if tree.costs is None:
        return probabilities
    factors = merits(tree.costs)
    sums = {}
    for predicted in probabilities:
        terms = [f"{p} * {sql.number(factors[at, predicted])}" for at, p in probabilities.items()]
        sums[predicted] = _chained(terms, " + ".join)
    return sums


def _bin(sql: Dialect, tree: Tree, binning: Binning) -> str:
    """Return the expression for a value's bin.

    It is NULL for a missing value that has no bin. What Python would refuse is unreadable.
    """
    numbers = [str(number) for number in range(len(binning.labels))]
    unreadable = str(_UNREADABLE)
    missing = numbers[binning.missing_number] if binning.missing_number >= 0 else "NULL"
    # With a last bin for them, the tests tell missing values from unreadable ones.
    tests = bin_tests(sql, replace(binning, missing_bin=True), tree.header)
    unseen = unreadable if tree.refuses_unseen else missing
    return by_bin(tests, [*numbers, missing, unseen, unreadable])


class _SumWriter:
    def __init__(
        self, sql: Dialect, tree: Tree, binnings: dict[str, Binning], bin_columns: dict[str, str]
    ) -> None:
        self._sql = sql
        self._bin_values = {name: one_of_each_bin(binning) for name, binning in binnings.items()}
        self._tree = tree
        self._bin_columns = bin_columns
        self._tests = {
            step.condition: self._test(step.condition)
            for node in tree.nodes
            for step, _ in node.branches
        }

    def probability(self, label: int) -> str:
        """Return the expression for a class's probability, from the leaves up.

        A subtree in which the class has no chance is left out.
        """
        root = self._tree.root
        if not root.branches:
            return self._sql.number(root.probabilities[label])
        sums: dict[Node, _Sum] = {}
        too_deep: dict[Node, _Sum] = {}
        for node in reversed(self._tree.nodes):
            terms = self._leaf_terms(node, label)
            for step, child in node.branches:
                if child in sums and sums[child].nesting > _DEEPEST:
                    too_deep[child] = sums.pop(child)
                elif child in sums:
                    terms.append(self._weighted(sums.pop(child), [step]))
            if terms:
                sums[node] = _added(terms)

        # A subtree that would nest too deeply is added at the top, with its whole route.
        terms = list(sums.values())
        for node, route in self._tree.routes() if too_deep else ():
            if node in too_deep:
                terms.append(self._weighted(too_deep[node], list(route.values())))
        return _added(terms).text if terms else "0"

    def largest_share(self) -> str:
        """Return the most of a row that any leaf gets. That is all of it unless it is shared."""
        steps = (step for node in self._tree.nodes for step, _ in node.branches)
        sharing = {step.condition.attribute.name for step in steps if step.condition.shares_missing}
        if not sharing:
            return "1"
        tests = [
            f"{column} IS NULL" for name, column in self._bin_columns.items() if name in sharing
        ]
        most = _chained(self._leaf_shares, self._sql.greatest)
        return case([(_chained(tests, " OR ".join), most)], "1")

    def first_leaf_with(self, share: str) -> str:
        enough = f"{share} * {self._sql.number(1 - SAME_SHARE)}"
        tests = [f"{own} >= {enough}" for own in self._leaf_shares[:-1]]
        return case([(test, str(number)) for number, test in enumerate(tests)], str(len(tests)))

    @cached_property
    def _leaf_shares(self) -> list[str]:
        routes = (route for node, route in self._tree.routes() if not node.branches)
        return [self._share(list(route.values())) for route in routes]

    def _share(self, steps: list[Step]) -> str:
        """Return how much of a row gets through all these steps."""
        return _chained(
            [self._case([(step.condition, 1)], step.share) for step in steps], " * ".join
        )

    def _leaf_terms(self, node: Node, label: int) -> list[_Sum]:
        """Return the terms for a node's leaves. One CASE serves them all."""
        leaves: list[Branch] = [
            branch
            for branch in node.branches
            if not branch.child.branches and branch.child.probabilities[label]
        ]
        if not leaves:
            return []
        results = [(step.condition, leaf.probabilities[label]) for step, leaf in leaves]
        if_missing = sum(step.share * leaf.probabilities[label] for step, leaf in leaves)
        return [_Sum(self._case(results, if_missing), nesting=0, n_tests=1)]

    def _weighted(self, inner: _Sum, steps: list[Step]) -> _Sum:
        weight = self._share(steps)
        product = f"({inner.text})\n    * {weight}"
        if inner.n_tests <= _MOST_IDLE_TESTS:
            return _Sum(product, inner.nesting + 1, inner.n_tests + 1)
        return _Sum(f"CASE WHEN {weight} > 0 THEN\n    {product} ELSE 0 END", inner.nesting + 6, 1)

    def _case(self, results: list[tuple[Condition, float]], if_missing: float) -> str:
        """Return a CASE of these results.

        The conditions are on one attribute. A row that meets none gets 0.
        """
        whens = [
            (self._tests.get(condition) or self._test(condition), result)
            for condition, result in results
        ]
        condition = results[0][0]
        if condition.shares_missing:
            whens.append((f"{self._bin_columns[condition.attribute.name]} IS NULL", if_missing))
        parts = (f"WHEN {test} THEN {self._sql.number(result)}" for test, result in whens)
        return f"CASE {' '.join(parts)} ELSE 0 END"

    def _test(self, condition: Condition) -> str:
        column = self._bin_columns[condition.attribute.name]
        tests = []
        taken = condition.is_met(self._bin_values[condition.attribute.name])
        for first, last in runs(taken):
            if first == last:
                tests.append(f"{column} = {first}")
            elif first == 0:
                tests.append(f"{column} <= {last}")
            elif last == len(taken) - 1:
                tests.append(f"{column} >= {first}")
            else:
                tests.append(f"{column} BETWEEN {first} AND {last}")
        return _chained(tests, " OR ".join) if tests else "1 = 0"


def _added(terms: list[_Sum]) -> _Sum:
    """Return the sum of the terms. The deepest goes first, where the parser has least to keep."""
    deepest, *others = sorted(terms, key=lambda term: -term.nesting)
    nesting = max([deepest.nesting, *(term.nesting + 2 for term in others)])
    if len(terms) > _LONGEST_CHAIN:
        nesting += 3
    text = _chained([term.text for term in (deepest, *others)], "\n    + ".join)
    return _Sum(text, nesting, sum(term.n_tests for term in terms))


def _chained(parts: list[str], join: Callable[[list[str]], str]) -> str:
    """Return the parts joined, in brackets of a length that every database takes."""
    while len(parts) > _LONGEST_CHAIN:
        starts = range(0, len(parts), _LONGEST_CHAIN)
        parts = [f"({join(parts[start : start + _LONGEST_CHAIN])})" for start in starts]
    return join(parts)
