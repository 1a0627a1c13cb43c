"""Score a file with a saved model or a saved card."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.bins.monitoring import FeedCheck
from pyweka_lpdisc.checks import require_count
from pyweka_lpdisc.errors import InputError, notify
from pyweka_lpdisc.files.formats import write_table
from pyweka_lpdisc.files.paths import FilePath, read_saved
from pyweka_lpdisc.files.safe_writing import check_outputs
from pyweka_lpdisc.files.saved_json import is_card
from pyweka_lpdisc.files.source import Request, Source
from pyweka_lpdisc.options import ReadOptions
from pyweka_lpdisc.reading import open_in_parts, open_source
from pyweka_lpdisc.scorecard.card import Card
from pyweka_lpdisc.scorecard.saved import load_card
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Attribute, Header


def predict_file(
    model: FilePath,
    source: FilePath,
    target: FilePath,
    *,
    unseen: str | None = None,
    reasons: int = 0,
    contributions: bool = False,
    allow_broken: bool = False,
    **options: Any,
) -> None:
    """Write each row's class and its probabilities, or a card's points.

    Parameters
    ----------
    model : str or path
        A saved tree or card, or a Weka model that you trust.
    source, target : str or path
        The file to read, and the file to write. The suffixes say the formats.
    unseen : str, optional
        "error", "missing" or "neutral", for a label that training did not have. By default it is
        neutral for a card. For a model it is as saved, or else an error.
    reasons : int, default=0
        With a card, name so many attributes on which each row lost most.
    contributions : bool, default=False
        With a card, add a column for each attribute, such as `points(age)`.
    allow_broken : bool, default=False
        Score the file even if a whole attribute is blank or unknown.
    **options
        The keywords of `read_dataset`, and `keep`, for columns to carry through unchanged.
    """
    reading = ReadOptions(**options)
    require_count("reasons", reasons, 0, 1000)
    check_outputs([target], [model, source])
    content = read_saved(model)
    if is_card(content):
        card = load_card(model, content)
        unseen = unseen or "neutral"
        rows = open_for(card, source, reading, unseen)
        if not allow_broken:
            rows = _refused_if_broken(rows, source, FeedCheck(card.blank_shares))
        _write_scores(card, rows, target, reasons, contributions, unseen)
        return

    if reasons or contributions:
        option = "reasons" if reasons else "contributions"
        raise InputError(f"{option}= needs a scorecard, and this is a model")
    from pyweka_lpdisc.trees.model_files import load_for_scoring  # A card needs none of this.

    saved = load_for_scoring(model, content)
    unseen = unseen or saved.parameters.get("unseen") or "error"
    rows = open_source(Request(source, reading, trained=saved.needed, unseen=unseen))
    if not allow_broken:
        rows = _refused_if_broken(rows, source, saved.feed_check())
    data = rows.whole()
    distributions = saved.distributions(data)
    table = _predictions(rows, data, distributions, saved.predicted(distributions))
    write_table(target, ".csv", table.header, [table])


def open_for(card: Card, path: FilePath, reading: ReadOptions, unseen: str = "neutral") -> Source:
    """Open a file of rows to score with the card.

    The file need not have the attributes that the card dropped.
    """
    rows = open_in_parts(path, reading, card.fitted.header, unseen, idle=tuple(card.dropped))
    say_once = cache(notify)
    effect = "get a factor of 1" if card.is_tariff else "add nothing"

    def noted(data: Dataset) -> Dataset:
        for name in data.unseen:
            if unseen == "neutral" and name in card.points:
                say_once(f"{path}, column {name!r}: labels that training did not have {effect}")
        return data

    return replace(rows, chunks=lambda: map(noted, rows.chunks()))


def _refused_if_broken(rows: Source, path: FilePath, check: FeedCheck) -> Source:
    """Return the same rows, which raise an error if their feed looks broken.

    It is refused after its last row, and so before any output takes its place.
    """

    def chunks() -> Iterator[Dataset]:
        for chunk in rows.chunks():
            check.add(chunk)
            yield chunk
        check.refuse(path)

    return replace(rows, chunks=chunks)


def _write_scores(
    card: Card, rows: Source, target: FilePath, n_reasons: int, contributions: bool, unseen: str
) -> None:
    scale = card.scale
    reasons = [Attribute(f"reason_{at + 1}", "string") for at in range(n_reasons)]
    part_names = list(map(scale.part_name, card.points)) if contributions else []
    attributes = (*map(Attribute, scale.outputs), *reasons, *map(Attribute, part_names))
    header = rows.with_kept(Header("scores", attributes, scale.outputs[0]))

    def scored(data: Dataset) -> Dataset:
        if unseen == "missing":
            data = replace(data, unseen={})
        totals = card.totals(data)
        columns = dict(zip(scale.outputs, (totals, scale.predictions(totals)), strict=False))
        if n_reasons:
            columns |= card.reasons(data, n_reasons)
        if contributions:
            columns |= zip(part_names, card.parts(data), strict=True)
        columns |= {column.name: data.columns[column.name] for column in rows.kept}
        return Dataset(header, columns)

    write_table(target, ".csv", header, map(scored, rows.chunks()))


def _predictions(source: Source, rows: Dataset, distributions: Floats, classes: Ints) -> Dataset:
    predicted = replace(source.header.class_attribute, name="predicted")
    names = [f"p({label})" for label in predicted.labels]
    columns = dict(zip(names, distributions.T, strict=True))
    columns |= {column.name: rows.columns[column.name] for column in source.kept}
    header = Header("predictions", (predicted, *map(Attribute, names)), predicted.name)
    return Dataset(source.with_kept(header), columns | {predicted.name: classes})
