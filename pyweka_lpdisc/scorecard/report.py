"""A card as one page that a reviewer can sign off. What a reviewer asks first comes first."""

import json

import numpy as np
import pandas as pd

from pyweka_lpdisc.display.pages import Page
from pyweka_lpdisc.evidence.groups import ScoreGroups
from pyweka_lpdisc.evidence.report_parts import (
    ABOUT_STABILITY,
    DPI,
    NO_LATER_ROWS,
    add_data,
    add_figures,
    count_text,
    events_text,
    report_page,
)
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.files.saved_json import as_json_types
from pyweka_lpdisc.scorecard import flags
from pyweka_lpdisc.scorecard.card import Card
from pyweka_lpdisc.scorecard.monitoring import CardMonitor
from pyweka_lpdisc.scorecard.options import card_options
from pyweka_lpdisc.scorecard.performance import figures_table, samples_of
from pyweka_lpdisc.scorecard.pictures import attribute_picture, performance_picture
from pyweka_lpdisc.scorecard.sentences import about_changes, how_to_read
from pyweka_lpdisc.scorecard.tables import (
    band_table,
    cutoff_table,
    summary_table,
    training_table,
)
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.weights import ABOUT_GIVEN_WEIGHTS, as_given


def write_report(path: FilePath, card: Card, later: Dataset | None) -> None:
    kind = "Tariff" if card.is_tariff else "Scorecard"
    with report_page(path, f"{kind} for {card.fitted.header.class_name}") as page:
        samples = samples_of(card, later)
        monitor = CardMonitor(card).add(later) if later else None
        _add_data(page, card, samples, later)
        _add_options(page, card)
        _add_left_out(page, card)
        _add_flags(page, card, monitor)
        _add_card(page, card)
        _add_performance(page, card, samples)
        if monitor:
            page.heading("Stability")
            page.text(ABOUT_STABILITY)
            page.text(about_changes(card))
            page.table(monitor.stability(), wraps=True)
        _add_attributes(page, card, monitor)


def _add_data(
    page: Page, card: Card, samples: dict[str, ScoreGroups], later: Dataset | None
) -> None:
    header = card.fitted.header
    facts = {}
    if card.is_numeric:
        facts["Target"] = header.class_name
        facts["Objective"] = card.objective
    else:
        facts["Class"] = header.class_name
        facts["Event"] = str(card.fitted.event)
    n_used = card.n_rows.used if card.n_rows else None
    facts["Training rows"] = _about_rows(card, samples["training"], n_used)
    if card.n_rows and card.n_rows.given > card.n_rows.used:
        n_idle = card.n_rows.given - card.n_rows.used
        facts["Rows left out"] = f"{n_idle:,}, which have no target or a weight of zero"
    facts["Later rows"] = NO_LATER_ROWS
    if later:
        n_known = int(later.has_target.sum())
        facts["Later rows"] = _about_rows(card, samples["later"], n_known or later.n_rows)
        if 0 < n_known < later.n_rows:
            facts["Later rows without an outcome"] = f"{later.n_rows - n_known:,} more"
    n_given = len(card.points) + len(card.dropped)
    facts["Attributes on the card"] = f"{len(card.points)} of {n_given}"
    add_data(page, header, facts)


def _about_rows(card: Card, groups: ScoreGroups, n_rows: int | None) -> str:
    weight = as_given(groups.weights, groups.weight_unit).sum()
    actual = as_given(groups.actual, groups.weight_unit).sum()
    parts = [count_text(n_rows or weight)]
    if n_rows and not np.isclose(weight, n_rows, rtol=1e-12):
        parts.append(f"{'an exposure' if card.is_tariff else 'a weight'} of {count_text(weight)}")
    if card.is_numeric and not np.isnan(actual):
        parts.append(f"a mean of {actual / weight:.6g}")
    else:
        parts.append(events_text(actual, weight))
    return f"{parts[0]}, with {' and '.join(parts[1:])}"


def _add_options(page: Page, card: Card) -> None:
    changed = {}
    unchanged = []
    for name, declared in card_options(card.is_numeric).items():
        value = as_json_types(card.options.get(name, declared.default))
        text = json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else str(value)
        if value != declared.default:
            changed[name] = text
        elif value is not None:
            unchanged.append(f"{name} {text}")
    page.heading("Options")
    page.facts(
        changed | {"Left at their defaults": ", ".join([*unchanged, "and all others unset"])}
    )


def _add_left_out(page: Page, card: Card) -> None:
    page.heading("What was left out")
    if not card.dropped:
        page.text("Every attribute is on the card.")
        return
    names_by_reason: dict[str, list[str]] = {}
    for name, reason in card.dropped.items():
        names_by_reason.setdefault(reason, []).append(name)
    rows = [(", ".join(names), reason) for reason, names in names_by_reason.items()]
    page.table(pd.DataFrame(rows, columns=["attributes", "for each, because"]), wraps=True)


def _add_flags(page: Page, card: Card, monitor: CardMonitor | None) -> None:
    texts = [flags.about_leak(name) for name in flags.leaks(card)]
    texts += [flags.about_contrary(card, name) for name in flags.against_their_rates(card)]
    if monitor:
        texts += flags.about_shifts(monitor.stability())
    page.heading("Flags")
    for text in texts:
        page.text(text, is_flag=True)
    if not texts:
        checked = [f"no {card.scale.plural} run against their rates"]
        if not card.is_numeric:
            checked.append("no attribute looks like a leak")
        if monitor:
            checked.append("nothing has shifted")
        page.text(f"None: {'; '.join(checked)}.")


def _add_card(page: Page, card: Card) -> None:
    page.heading("The card")
    page.text(how_to_read(card))
    page.table(training_table(card), wraps=True)
    page.heading("Evidence for every attribute")
    if card.is_numeric:
        alone = "explained is the share of the target that it explains alone"
    else:
        alone = "iv is its information value alone"
    page.text(
        f"An attribute's importance is its share of the spread of the {card.scale.plural}, and "
        f"{alone}. The closest is the attribute that says most nearly the same."
    )
    summary = summary_table(card).sort_values("importance", ascending=False, kind="stable")
    summary["kept"] = np.where(summary["kept"], "yes", "no")
    page.table(summary.drop(columns="reason"), wraps=True)


def _add_performance(page: Page, card: Card, samples: dict[str, ScoreGroups]) -> None:
    add_figures(page, figures_table(card, samples), "card")
    page.picture(performance_picture(card, samples), "Calibration and the spread of scores", DPI)
    if not card.is_numeric:
        page.heading("Cut-offs")
        page.text("A row is accepted if it has at least these points.")
        page.table(_cutoffs_side_by_side(card, samples), wraps=True)
    for name, groups in samples.items():
        page.heading(f"Score bands, {name} rows")
        page.table(band_table(card, groups))
        if card.fitted.count_unit(groups.weight_unit):
            page.text(ABOUT_GIVEN_WEIGHTS)


def _cutoffs_side_by_side(card: Card, samples: dict[str, ScoreGroups]) -> pd.DataFrame:
    """Return the samples' cutoffs at the first score of each band."""
    scores = card.training.band_edges + 1
    tables = []
    for name, groups in samples.items():
        table = cutoff_table(groups, scores).set_index("points")
        tables.append(table.set_axis(table.columns.str.replace("_", " ") + f", {name}", axis=1))
    return pd.concat(tables, axis="columns")


def _add_attributes(page: Page, card: Card, monitor: CardMonitor | None) -> None:
    page.heading("Attributes")
    counted = monitor.counted("error") if monitor else None
    training = training_table(card)[1:]
    later = monitor.table()[1:] if monitor else None
    contrary = flags.against_their_rates(card)
    for name in card.points:
        with page.kept_together():
            page.heading(name, 3)
            if name in contrary:
                page.text(flags.about_contrary(card, name), is_flag=True)
            page.picture(attribute_picture(card, name, counted), f"The bins of {name}", DPI)
            if later is not None:
                page.table(_bins_side_by_side(card, name, training, later), wraps=True)


def _bins_side_by_side(
    card: Card, name: str, training: pd.DataFrame, later: pd.DataFrame
) -> pd.DataFrame:
    samples = {
        sample: table[table["attribute"] == name].reset_index(drop=True)
        for sample, table in (("training", training), ("later", later))
    }
    # The later table leads, since it may have a row for unseen labels.
    table = samples["later"][["label", card.scale.unit]].copy()
    for sample, rows in samples.items():
        table[f"share, {sample}"] = rows["count"] / rows["count"].sum()
    for sample, rows in samples.items():
        table[f"{card.scale.rate.replace('_', ' ')}, {sample}"] = rows[card.scale.rate]
    return table
