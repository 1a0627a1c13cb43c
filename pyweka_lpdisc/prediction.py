"""Score a file with a saved model or a saved card."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.bins.monitoring import FeedCheck
from pyweka_lpdisc.errors import notify
from pyweka_lpdisc.files.formats import open_in_parts, write_table
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.files.source import ReadOptions, Source
from pyweka_lpdisc.scorecard.card import Card
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Attribute, Header


def open_for(card: Card, path: FilePath, reading: ReadOptions, unseen: str = "neutral") -> Source:
    """The file need not have the attributes that the card dropped."""
    rows = open_in_parts(path, reading, card.fitted.header, unseen, idle=tuple(card.dropped))
    say_once = cache(notify)

    def noted(data: Dataset) -> Dataset:
        for name in data.unseen:
            if unseen == "neutral" and name in card.points:
                say_once(f"{path}, column {name!r}: labels that training did not have add nothing")
        return data

    return replace(rows, chunks=lambda: map(noted, rows.chunks()))


def checked_feed(rows: Source, path: FilePath, blank_shares: Mapping[str, float]) -> Source:
    """It is refused after its last row, and so before any output takes its place."""

    def chunks() -> Iterator[Dataset]:
        check = FeedCheck(blank_shares)
        for chunk in rows.chunks():
            check.add(chunk)
            yield chunk
        check.refuse(path)

    return replace(rows, chunks=chunks)


def score_file(card: Card, rows: Source, target: FilePath, n_reasons: int, unseen: str) -> None:
    names = ["prediction"] if card.is_numeric else ["points", "probability"]
    reasons = [Attribute(f"reason_{at + 1}", "string") for at in range(n_reasons)]
    header = rows.with_kept(Header("scores", (*map(Attribute, names), *reasons), names[0]))

    def scored(data: Dataset) -> Dataset:
        data = replace(data, unseen={}) if unseen == "missing" else data
        totals = card.totals(data)
        columns = dict(zip(names, (totals, card.predictions(totals)), strict=False))
        columns |= card.reasons(data, n_reasons) if n_reasons else {}
        return Dataset(header, columns | {each.name: data.columns[each.name] for each in rows.kept})

    write_table(target, ".csv", header, map(scored, rows.chunks()))


def predictions(source: Source, rows: Dataset, distributions: Floats) -> Dataset:
    predicted = replace(source.header.class_attribute, name="predicted")
    names = [f"p({label})" for label in predicted.labels]
    columns = dict(zip(names, distributions.T, strict=True))
    columns |= {each.name: rows.columns[each.name] for each in source.kept}
    header = Header("predictions", (predicted, *map(Attribute, names)), predicted.name)
    return Dataset(
        source.with_kept(header), columns | {predicted.name: distributions.argmax(axis=1)}
    )
