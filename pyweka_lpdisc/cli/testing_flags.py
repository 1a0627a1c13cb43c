"""The options with which a command evaluates the model that it has trained."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from typer import Option

from pyweka_lpdisc.cli.shared_options import Reading
from pyweka_lpdisc.errors import InputError, about
from pyweka_lpdisc.options import UNSEEN
from pyweka_lpdisc.text import visible_lines

if TYPE_CHECKING:
    from pyweka_lpdisc.table.dataset import Dataset
    from pyweka_lpdisc.table.folds import Split
    from pyweka_lpdisc.trees.fitted_model import FittedModel


Fit = Callable[["Dataset"], "FittedModel"]


@dataclass
class Testing:
    test: Path | None = Option(None, metavar="FILE", help="Print Weka's evaluation on this file.")
    unseen: Literal[UNSEEN] | None = Option(
        None, help="With --test, what becomes of an unseen label. Default: error."
    )
    folds: int | None = Option(
        None, metavar="N", help="Print Weka's cross-validation. Each fold fits its own cuts."
    )
    seed: int | None = Option(
        None, metavar="N", help="With --folds, their seed, as Weka's -s. Default: 1."
    )

    def __post_init__(self) -> None:
        if self.test and self.folds is not None:
            raise InputError("give --test or --folds, and not both")
        if self.unseen and not self.test:
            raise InputError("--unseen goes only with --test")
        if self.seed is not None and self.folds is None:
            raise InputError("--seed goes only with --folds")

    def inputs(self, source: Path) -> list[Path]:
        if self.test is None:
            return [source]
        self.test.stat()  # A wrong name fails now, and not after the training.
        return [source, self.test]

    def splits(self, rows: "Dataset") -> list["Split"]:
        from pyweka_lpdisc.table.folds import cross_validation

        if self.folds is None:
            return []
        return cross_validation(rows, self.folds, 1, 1 if self.seed is None else self.seed)

    def later_rows(self, reading: Reading, trained: "FittedModel") -> "Dataset | None":
        from pyweka_lpdisc.reading import read_test_set

        if self.test is None:
            return None
        return read_test_set(self.test, reading.options(), trained.header, self.unseen or "error")

    def evaluation(
        self, rows: "Dataset", later: "Dataset | None", fit: Fit, trained: "FittedModel"
    ) -> list[str]:
        """Return Weka's text, if any is wanted. `trained` is what `fit` gives for all the rows."""
        from pyweka_lpdisc.trees.evaluation import cross_validation_text, held_out_text

        if self.folds is not None:
            return [visible_lines(cross_validation_text(fit, rows, self.splits(rows)))]
        if later is None:
            return []
        with about(self.test, is_file=True):
            return [visible_lines(held_out_text(trained, rows, later))]
