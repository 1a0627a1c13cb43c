"""The Python end of our classes in Weka. `PythonProcess.java` is the other end."""

import os
import signal
import struct
import threading
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from importlib import import_module
from queue import SimpleQueue
from typing import IO, TYPE_CHECKING, Any, cast
from urllib.parse import unquote

import typer

from pyweka_lpdisc.cli.flags import BinFlags, flatten_groups, with_switch_words
from pyweka_lpdisc.cli.messages import USAGE_ERROR, one_line
from pyweka_lpdisc.cli.shared_options import Distilling
from pyweka_lpdisc.errors import DataWarning, InputError, WekaError, notify
from pyweka_lpdisc.options import Settings, named_columns

if TYPE_CHECKING:
    from pyweka_lpdisc import Dataset
    from pyweka_lpdisc.bins.discretization import Discretization


_GREETING = b"lpdisc filter protocol 3\n"
_NULL_LABELS = "--null-labels"
_LENGTH = struct.Struct(">i")


def serve() -> None:
    """Find cuts and distill trees for our classes in Weka, over standard input and output."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the JVM to act on.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever else gets printed must not pass for an answer.
    answers.write(_GREETING)
    answers.flush()
    # On Windows, loading NumPy or SciPy can hang while a thread waits on standard input. So load
    # first, and move the requests to another descriptor for whatever is loaded later.
    import_module("pyweka_lpdisc.weka.recipe")
    stream = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    requests: SimpleQueue[list[bytes]] = SimpleQueue()
    threading.Thread(target=_listen, args=(stream, requests), daemon=True).start()
    while True:
        parts = [text.encode(errors="replace") for text in _answer(iter(requests.get()))]
        answers.write(_LENGTH.pack(len(parts)))
        answers.writelines(_LENGTH.pack(len(part)) + part for part in parts)
        answers.flush()


def _listen(stream: IO[bytes], requests: "SimpleQueue[list[bytes]]") -> None:
    """Put the JVM's requests in the queue.

    On a thread, so that the end of the JVM is seen in the middle of a fit too.
    """

    def number() -> int:
        return int(_LENGTH.unpack(stream.read(_LENGTH.size))[0])

    try:
        while True:
            requests.put([stream.read(number()) for _ in range(number())])
    finally:
        os._exit(0)


def _answer(parts: Iterator[bytes]) -> list[str]:
    """Return an error, or else the notices on a line each and then the result."""
    flags = _texts(parts)
    work = _distilled_tree if flags[0] == "--distill" else _bin_lists
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always", DataWarning)
        try:
            result = work(flags, parts)
        except (InputError, WekaError, USAGE_ERROR) as error:
            return [one_line(error, dashes="-", typed=flags)]
    return ["\n".join(one_line(notice.message, dashes="-") for notice in notices), *result]


def _distilled_tree(flags: list[str], parts: Iterator[bytes]) -> list[str]:
    from pyweka_lpdisc.table.identifiers import Advice, find_identifiers
    from pyweka_lpdisc.trees.distilled import DistilledJ48
    from pyweka_lpdisc.trees.for_weka import given_tree
    from pyweka_lpdisc.trees.model_files import tree_json_text

    def parse(
        bin_flags: BinFlags, distilling: Distilling, criterion: str = "cami", seed: int = 1
    ) -> "DistilledJ48":
        distilling.require_no_intervals(bin_flags)
        return distilling.classifier(bin_flags, criterion=criterion, seed=seed)

    # After the first, they are pairs of Weka's flag and its value.
    tree = _parsed(parse, [f"-{word}" if at % 2 else word for at, word in enumerate(flags)])
    data, _ = _table(parts, dates_as_numbers=False)
    named = named_columns(tree.get_params())
    left_out = find_identifiers(
        data.header, lambda: [data], named, Advice("fit the tree in Python")
    )
    model = tree.fit(data.X.drop(columns=left_out), data.y, data.weights)._saved()
    return given_tree(model, tree_json_text(model), data.header.names).parts()


def _bin_lists(flags: list[str], parts: Iterator[bytes]) -> list[str]:
    from pyweka_lpdisc.weka.recipe import bin_lists

    fitted, numbers = _fit(flags, *_table(parts, dates_as_numbers=True))
    for remark in fitted.remarks():
        notify(remark)
    return list(bin_lists(fitted, numbers))


def _fit(
    flags: list[str], data: "Dataset", numbers: list[int]
) -> tuple["Discretization", list[int]]:
    """Return the bins, and Weka's number for each attribute of their header."""
    from pyweka_lpdisc.weka.recipe import Recipe, fit_for_filter, named_as, with_null_bins

    if flags[0] != "--recipe":  # LPDiscretize sends options, and FittedCuts a recipe.
        settings, named = _settings([flag for flag in flags if flag != _NULL_LABELS])
        fitted = fit_for_filter(data, _suited(settings, data), named)
        return with_null_bins(fitted) if _NULL_LABELS in flags else fitted, numbers
    _, word, columns = flags
    recipe = Recipe.from_word(word)

    def search_sizes(rows: "Dataset") -> dict[str, int]:
        from pyweka_lpdisc.comparison.size_search import search_again  # It starts a JVM.

        return search_again(recipe, rows)

    data = named_as(data, [unquote(name) for name in columns.split(",")])
    fitted = with_null_bins(recipe.fit(data, search_sizes))
    number_of = dict(zip(data.header.names, numbers, strict=True))
    return fitted, [number_of[name] for name in fitted.header.names]


def _suited(settings: Settings, data: "Dataset") -> Settings:
    """Return the settings that suit these rows.

    The filter's defaults are for classes. Weka has already said which attributes are dates.
    """
    if data.header.has_numeric_target and settings.objective == "cami":
        settings = replace(settings, objective="squared_error")
    if data.header.has_numeric_target and settings.n_intervals == "joint":
        settings = replace(settings, n_intervals="auto")
    return replace(settings, cut_dates=False)


def _settings(flags: list[str]) -> Any:
    """Return the settings, and the attributes that the options name."""

    def parse(
        bin_flags: BinFlags, use: list[str] | None = typer.Option(None)
    ) -> tuple[Settings, frozenset[str]]:
        return bin_flags.settings(jobs=-1), named_columns(bin_flags.given() | {"group_labels": use})

    return _parsed(parse, flags)


def _parsed(parse: Callable[..., object], flags: list[str]) -> Any:
    """Return what the function makes of the flags, if it is run as a command."""
    app = typer.Typer(add_completion=False)
    app.command()(flatten_groups(parse))
    return typer.main.get_command(app).main(with_switch_words(flags), standalone_mode=False)


def _texts(parts: Iterator[bytes]) -> list[str]:
    return [next(parts).decode() for _ in range(int(next(parts)))]


def _table(parts: Iterator[bytes], dates_as_numbers: bool) -> tuple["Dataset", list[int]]:
    """Return the rows, and Weka's number for each of their attributes."""
    import numpy as np

    from pyweka_lpdisc.table.columns import as_weights
    from pyweka_lpdisc.table.dataset import from_numbers
    from pyweka_lpdisc.table.header import Attribute, Header

    (class_name,) = _texts(parts)
    weights = np.frombuffer(next(parts), ">f8").astype(float)
    numbers = []
    attributes = []
    columns = []
    for _ in parts:  # This part is the count of the three texts that follow.
        number, name, kind = (next(parts).decode() for _ in range(3))
        numbers.append(int(number))
        labels = tuple(_texts(parts))
        if kind == "date" and dates_as_numbers:
            attributes.append(Attribute(name, unit="date"))
        else:
            attributes.append(Attribute(name, cast(Any, kind), labels))
        columns.append(np.frombuffer(next(parts), ">f8").astype(float))
    as_weights(weights, len(weights), may_all_be_zero=True)
    header = Header("rows", tuple(attributes), class_name)
    return from_numbers(header, columns, weights, {}), numbers
