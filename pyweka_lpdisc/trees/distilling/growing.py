"""Split rows again and again by the criterion, for as long as a subtree could earn its price."""

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.machine import packed_once
from pyweka_lpdisc.trees.distilling.examples import LEAF, ExampleTable, above, children, is_leaf
from pyweka_lpdisc.trees.kernels import offers
from pyweka_lpdisc.trees.kernels.offers import Offers, Room
from pyweka_lpdisc.trees.kernels.subtrees import COLUMN, N_FIELDS, TIE, Price, Subtree


class Grower:
    def __init__(self, table: ExampleTable, criterion: str, price: Price) -> None:
        self._table = table
        self._criterion = criterion
        self._price = price
        n_columns, n_bins = table.columns.bin_ends.shape
        width = table.n_classes + 1
        room = Room(
            table=np.zeros((n_columns, n_bins, width)),
            all_rows=np.zeros(width),
            left=np.zeros(width),
            present=np.zeros(width, np.int64),
            order=np.zeros(n_bins, np.int64),
            keys=np.zeros(max(n_bins, width)),
        )
        questions = np.zeros((n_columns, N_FIELDS), np.int64)
        questions[:, COLUMN] = np.arange(n_columns)
        made = Offers(np.zeros(n_columns), questions, np.zeros((n_columns, width)))
        self._room, self._offers = packed_once(room), packed_once(made)
        self._least_losses = np.zeros(len(table.all_rows))
        offers.find_least_losses(table.examples, price, np.zeros(width), self._least_losses)

    def nodes(self, rows: Ints, depth: int) -> Ints:
        """Return the nodes of an unpruned subtree for rows at this depth."""
        nodes = []
        waiting = [(rows, depth)]
        while waiting:
            rows, depth = waiting.pop()
            question = self._best_question(rows) if depth < self._table.max_depth else None
            nodes.append(LEAF[0] if question is None else question)
            if question is not None:
                left, right = self._table.sides(question, rows)
                waiting += [(right, depth + 1), (left, depth + 1)]
        return np.array(nodes)

    def extended(self, tree: Subtree, rows: Ints, depth: int) -> Ints:
        """Return the same nodes, with a subtree grown in the place of each leaf."""
        if is_leaf(tree):
            return self.nodes(rows, depth)
        sides = self._table.sides(tree.nodes[0], rows)
        left, right = map(self.extended, children(tree), sides, [depth + 1] * 2)
        return above(tree.nodes[0], left, right)

    def offer(self, column: int, rows: Ints, least_size: float, keeps_trend: bool) -> Ints | None:
        """Return a column's best question with sides of this size, however little it gains."""
        table = self._table
        is_made = offers.make_offers(
            table.examples._replace(least_size=least_size),
            rows,
            self._price._replace(of_leaf=-np.inf),
            table.columns._replace(trends=table.columns.trends * keeps_trend),
            self._least_losses,
            self._room,
            self._offers,
        )
        is_made = is_made and self._offers.gains[column] > -1
        return np.array(self._offers.questions[column]) if is_made else None

    def _best_question(self, rows: Ints) -> Ints | None:
        table = self._table
        made = self._offers
        may_pay = offers.make_offers(
            table.examples, rows, self._price, table.columns, self._least_losses, self._room, made
        )
        gains = np.where(made.gains > TIE, made.gains, 0)
        if not (may_pay and gains.any()):
            return None
        scores = _scores(self._criterion, gains, made.lefts[:, :-1], self._room.all_rows[:-1])
        return np.array(made.questions[scores.argmax()])


def _scores(criterion: str, gains: Floats, lefts: Floats, all_rows: Floats) -> Floats:
    """Return the criterion's score of each offer. With two branches, three of them are the gain."""
    if criterion not in ("gain_ratio", "cair"):
        return gains
    cells = np.stack([lefts, all_rows - lefts], axis=1) / all_rows.sum()
    if criterion == "gain_ratio":
        cells = cells.sum(axis=2, keepdims=True)
    entropies = -(cells * np.log(cells.clip(1e-300))).sum(axis=(1, 2))
    # A ratio favours splits that gain almost nothing, so C4.5 demands the average gain first.
    is_enough = gains >= gains[gains > 0].mean() - TIE
    return np.asarray(np.where(is_enough, gains / entropies.clip(TIE), 0))
