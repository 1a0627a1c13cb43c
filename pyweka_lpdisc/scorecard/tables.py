"""A card and its evidence as tables: its bins, its attributes, and its cut-offs."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.evidence.groups import ScoreGroups
from pyweka_lpdisc.scorecard.card import Card, Screened
from pyweka_lpdisc.solver.measures import weights_of_evidence
from pyweka_lpdisc.solver.targets import Target, explained
from pyweka_lpdisc.table.header import unused_name
from pyweka_lpdisc.table.weights import as_given, what_is_counted

BASE = "(base)"
UNSEEN = "(unseen)"
_NOT_SCREENED = Screened(np.nan, None, None)


def training_table(card: Card) -> pd.DataFrame:
    groups = card.training
    weight = groups.weights.sum()
    actual = groups.actual.sum()
    if card.is_tariff:
        whole = {"count": groups.rows.sum(), "exposure": weight, "mean": actual / weight}
    elif card.is_numeric:
        whole = {"count": weight, "mean": actual / weight}
    else:
        whole = {"count": weight, "events": actual, "event_rate": actual / weight, "woe": np.nan}
    counts = {name: _counts(card, card.fitted.counts(name)) for name in card.points}
    return _card_table(card, pd.DataFrame([whole]), counts, card.fitted.weight_unit)


def later_table(
    card: Card, whole: Floats, sums: Mapping[str, Floats], unit: float | None
) -> pd.DataFrame:
    """Return the card's table with the counts of later rows.

    They come as the sums of all rows, and those of each attribute's bins and then its unseen
    labels.

    Without a target, the sums are only the rows.
    """
    counts = {name: _counts(card, by_bin) for name, by_bin in sums.items()}
    of_all = _counts(card, whole[None])
    if "woe" in of_all:
        of_all["woe"] = np.nan
    return _card_table(card, of_all, counts, unit)


def _counts(card: Card, sums: Floats) -> pd.DataFrame:
    target = card.fitted.target
    if sums.shape[1] == 1:
        unknown = _counts(card, np.full((len(sums), target.width), np.nan))
        return unknown.assign(count=sums[:, 0])
    table = pd.DataFrame({"count": target.weight(sums)})
    if card.is_tariff:
        table["exposure"] = target.rate(sums)[1]
    if card.is_numeric:
        return table.assign(mean=target.means(sums))
    woe = weights_of_evidence(sums[:, target.present])[0]
    return table.assign(events=target.rate(sums)[0], event_rate=target.means(sums), woe=woe)


def _card_table(
    card: Card, whole: pd.DataFrame, counts: dict[str, pd.DataFrame], unit: float | None
) -> pd.DataFrame:
    scale = card.scale
    parts = [whole]
    names = [BASE]
    labels = [""]
    points = [card.base]
    for name, binning in card.fitted.bins.items():
        n_bins = len(binning.labels)
        labels += _full_labels(binning)
        points += card.points[name].tolist()
        if counts[name]["count"][n_bins:].any():
            labels.append(unused_name(UNSEEN, binning.labels))
            points.append(scale.neutral)
            n_bins += 1
        parts.append(counts[name][:n_bins])
        names += [name] * n_bins
    table = pd.concat(parts, ignore_index=True)
    table.insert(0, "attribute", names)
    table.insert(1, "label", labels)
    table[scale.unit] = points
    count_unit = card.fitted.count_unit(unit)
    for name, its_unit in (("count", count_unit), ("events", unit), ("exposure", unit)):
        if name in table:
            table[name] = as_given(table[name].to_numpy(), its_unit)
    table = _with_whole_numbers(table, ["count", "events", "points"])
    table.attrs.update(event=card.fitted.event, counts=what_is_counted(count_unit))
    return table


def _full_labels(binning: Binning) -> list[str]:
    """Return the labels of the bins in full.

    Groups list every member, so that a person with the table can score any row.
    """
    labels = list(binning.labels)
    if binning.groups:
        labels[: binning.n_ordinary] = map("|".join, binning.members[: binning.n_ordinary])
    return labels


def _with_whole_numbers(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Return the table, with integers in those of these columns that hold only whole numbers."""
    whole = [name for name in names if name in table and (table[name] % 1 == 0).all()]
    return table.astype(dict.fromkeys(whole, np.int64))


def strength_of(target: Target, sums: Floats) -> float:
    """Return the bins' information value, or the share of a numeric target that they explain."""
    if target.is_numeric:
        return explained(sums)
    return float(weights_of_evidence(sums[:, target.present])[1].sum())


def summary_table(card: Card) -> pd.DataFrame:
    spreads = {name: _spread(card, name) for name in card.points}
    all_spreads = sum(spreads.values()) or 1
    names = list(dict.fromkeys([*card.columns, *card.dropped]))
    rows = []
    for name in names:
        strength, closest, correlation = card.screened.get(name, _NOT_SCREENED)
        is_kept = name in card.points
        if is_kept:
            strength = strength_of(card.fitted.target, card.fitted.counts(name))
        rows.append(
            {
                "kept": is_kept,
                "importance": spreads.get(name, 0) / all_spreads,
                "explained" if card.is_numeric else "iv": strength,
                "closest": closest,
                "correlation": np.nan if correlation is None else correlation,
                "reason": card.dropped.get(name, ""),
            }
        )
    return pd.DataFrame(rows, pd.Index(names, name="attribute"))


def _spread(card: Card, name: str) -> float:
    """Return the standard deviation of an attribute's points over the training rows."""
    points = card.scale.additive(card.points[name])
    return float(np.sqrt(np.cov(points, aweights=card.rows_by_bin(name), bias=True)))


def cutoff_table(groups: ScoreGroups, scores: Floats | None = None) -> pd.DataFrame:
    """Return a row for each of `scores`, or for each score that these rows have."""
    if scores is None:
        scores = groups.scores
    n_below = groups.scores.searchsorted(scores)

    def below(sums: Floats) -> Floats:
        return np.asarray(np.append(0, sums.cumsum())[n_below])

    def from_there(sums: Floats) -> Floats:
        return np.asarray(np.append(sums[::-1].cumsum()[::-1], 0)[n_below])

    accepted = from_there(groups.weights)
    rejected = below(groups.weights)
    return pd.DataFrame(
        {
            "points": scores.astype(np.int64),
            "accepted": accepted / (accepted + rejected),
            "accepted_event_rate": from_there(groups.actual) / np.where(accepted, accepted, np.nan),
            "rejected_event_rate": below(groups.actual) / np.where(rejected, rejected, np.nan),
        }
    )


def band_table(card: Card, groups: ScoreGroups) -> pd.DataFrame:
    """Return a table of these rows in the tenths of the training rows' scores."""
    edges = card.training.band_edges
    rows = groups.by_band(groups.rows, edges)
    weights = groups.by_band(groups.weights, edges)
    weights[weights == 0] = np.nan
    table = {
        "score": _band_labels(edges),
        "count": as_given(rows, card.fitted.count_unit(groups.weight_unit)),
        "share": rows / rows.sum(),
        "predicted": groups.by_band(groups.predicted, edges) / weights,
        card.scale.rate: groups.by_band(groups.actual, edges) / weights,
    }
    return _with_whole_numbers(pd.DataFrame(table), ["count"])


def _band_labels(edges: Floats) -> list[str]:
    if not len(edges):
        return ["all"]
    texts = [f"{edge:.6g}" for edge in edges]
    inner = [f"over {lower}, up to {upper}" for lower, upper in pairwise(texts)]
    return [f"up to {texts[0]}", *inner, f"over {texts[-1]}"]
