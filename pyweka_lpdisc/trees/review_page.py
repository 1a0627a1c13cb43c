"""A tree as one page that a reviewer can sign off. What a reviewer asks first comes first."""

import json
from collections.abc import Mapping
from itertools import islice

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats, Values
from pyweka_lpdisc.display.pages import Page
from pyweka_lpdisc.display.tables import Bold
from pyweka_lpdisc.evidence.figures import side_by_side
from pyweka_lpdisc.evidence.report_parts import (
    ABOUT_STABILITY,
    DPI,
    NO_LATER_ROWS,
    UNSTABLE,
    about_shift,
    add_data,
    add_figures,
    count_text,
    events_text,
    report_page,
)
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.files.saved_json import as_json_types
from pyweka_lpdisc.options import DISTILLING_OPTIONS
from pyweka_lpdisc.table.weights import ABOUT_GIVEN_WEIGHTS, as_given
from pyweka_lpdisc.trees.fitted_model import FittedModel
from pyweka_lpdisc.trees.review_pictures import curves_picture, leaf_pictures, tree_parts
from pyweka_lpdisc.trees.structure import Tree
from pyweka_lpdisc.trees.tallies import NO_ROWS, NOT_HELD, Tally, watched_classes

_OPTIONS = ("criterion", *DISTILLING_OPTIONS, "trend", "costs")
_MOST_DRAWN_LEAVES = 200
_MOST_DRAWN_CLASSES = 10
_MOST_LISTED = 10
# At this resolution the words in a box are as large as those of the page.
_TREE_DPI = 120

Samples = Mapping[str, Tally]


def write_report(path: FilePath, model: FittedModel, later: Tally | None) -> None:
    tree = model.tree_for_reader
    samples = {"training": Tally.of_training(model)} | ({"later": later} if later else {})
    judged = {name: tally for name, tally in samples.items() if tally.has_outcomes}
    tables = {name: tally.rules() for name, tally in samples.items()}
    with report_page(path, f"Tree for {tree.header.class_name}") as page:
        _add_data(page, tree, samples)
        _add_options(page, model)
        if later:
            _add_flags(page, later, tables["later"])
        _add_tree(page, tree)
        _add_rules(page, tree, tables)
        _add_performance(page, tree, judged)
        _add_decisions(page, tree, judged)
        if later:
            _add_stability(page, later, tables["later"]["rule"])


def _add_data(page: Page, tree: Tree, samples: Samples) -> None:
    facts = {"Class": tree.header.class_name}
    if tree.event is not None:
        facts["Event"] = tree.labels[tree.event]
    facts["Training rows"] = _about_rows(samples["training"])
    facts["Later rows"] = _about_rows(samples["later"]) if "later" in samples else NO_LATER_ROWS
    facts["Attributes in the tree"] = f"{len(tree.attributes)} of {len(tree.header.features)}"
    add_data(page, tree.header, facts)


def _about_rows(tally: Tally) -> str:
    weights = as_given(tally.weights, tally.weight_unit)
    total = float(weights.sum())
    text = count_text(total) if tally.weight_unit is None else f"A weight of {count_text(total)}"
    if not tally.has_outcomes:
        return f"{text}, with {events_text(np.nan, total)}"
    if tally.tree.event is None:
        return f"{text}, in {len(np.unique(tally.classes))} classes"
    return f"{text}, with {events_text(weights[tally.classes == tally.tree.event].sum(), total)}"


def _add_options(page: Page, model: FittedModel) -> None:
    facts = {"Kind": "Distilled" if model.is_distilled else "J48"}
    for name in _OPTIONS:
        if (value := as_json_types(model.parameters.get(name))) is not None:
            facts[name] = (
                value
                if isinstance(value, str)
                else json.dumps(value, ensure_ascii=False).removesuffix(".0")
            )
    if not model.is_distilled:
        facts["In Weka"] = model.command
    page.heading("Options")
    page.facts(facts)


def _add_flags(page: Page, later: Tally, rules: pd.DataFrame) -> None:
    classes, expected = watched_classes(later.tree)
    broken = rules[rules["verdict"].isin(NOT_HELD)].nlargest(len(rules), "count")
    texts = [
        f"Leaf {leaf} did not hold. It predicts {expected[leaf]:.1%} for "
        f"{later.tree.labels[classes[leaf]]}, and its later rows have {rule['observed']:.1%}: "
        f"{rule['rule']}"
        for leaf, rule in zip(broken.index, broken[:_MOST_LISTED].to_dict("records"), strict=False)
    ]
    if len(broken) > _MOST_LISTED:
        texts.append(f"In all, {len(broken):,} rules did not hold. They are marked below.")
    if n_empty := (rules["verdict"] == NO_ROWS).sum():
        texts.append(f"No later row reaches {n_empty:,} of the {len(rules):,} leaves.")
    if later.stability_index > UNSTABLE:
        texts.append(about_shift("The spread over the leaves", later.stability_index))
    page.heading("Flags")
    for text in texts:
        page.text(text, is_flag=True)
    if not texts:
        page.text(f"None: {'every rule held; ' * later.has_outcomes}nothing has shifted.")


def _add_tree(page: Page, tree: Tree) -> None:
    page.heading("The tree")
    page.text(
        f"It has {len(tree.leaves):,} leaves. A box gives its node's number and its training rows, "
        "and its bar shows their classes."
    )
    is_too_large = len(tree.leaves) > _MOST_DRAWN_LEAVES
    if is_too_large:
        page.text("It is too large to draw whole. The rules below have every path.")
    for top, picture in islice(tree_parts(tree), 1 if is_too_large else None):
        title = f"Below node {tree.nodes.index(top)}" if top.depth else "The top of the tree"
        with page.kept_together():
            if top.depth:
                page.heading(title, 3)
            page.picture(picture.figure(), title, _TREE_DPI)


def _add_rules(page: Page, tree: Tree, tables: Mapping[str, pd.DataFrame]) -> None:
    page.heading("The rules")
    subject = "the predicted class" if tree.event is None else tree.labels[tree.event]
    page.text(f"p is the leaf's probability of {subject}, and observed is its share of the rows.")
    if "later" in tables:
        page.text(
            "A rule held if p lies in the 95% interval of its later rows. By chance alone, about "
            "one sound rule in twenty does not. A wide interval means too few rows to tell."
        )
    page.titled_table(_rules_side_by_side(tree, tables))
    if any(table.attrs["counts"] != "rows" for table in tables.values()):
        page.text(ABOUT_GIVEN_WEIGHTS)
    if len(tree.leaves) <= _MOST_DRAWN_LEAVES:
        for figure in leaf_pictures(tree, tables):
            page.picture(figure, "Each leaf's predicted and observed share, with its interval", DPI)


def _rules_side_by_side(tree: Tree, tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    table = tables["training"][["rule", "predicted"]].assign(p=watched_classes(tree)[1])
    for name, rules in tables.items():
        table[f"{name} rows"] = _as_counts(rules["count"].to_numpy())
        table[f"{name} observed"] = rules["observed"]
    if (later := tables.get("later")) is not None:
        table[["low", "high"]] = later[["low", "high"]]
        marked = [Bold(word) if word in NOT_HELD else word for word in later["verdict"]]
        table["verdict"] = pd.Series(marked, dtype=object)
    return table.rename_axis("leaf")


def _as_counts(weights: Floats) -> Values:
    """Return whole numbers as integers, which print without decimals."""
    return weights.astype(np.int64) if (weights % 1 == 0).all() else weights


def _add_performance(page: Page, tree: Tree, samples: Samples) -> None:
    # The figures after this one are about the decisions, which have their own section.
    figures = {name: tally.figures().loc[:"psi"] for name, tally in samples.items()}
    groups = [] if tree.event is None else [tally.groups(tree.event) for tally in samples.values()]
    add_figures(page, side_by_side(figures, groups), "tree")
    if tree.event is not None:
        page.picture(curves_picture(samples, tree.event), "The ROC curve and calibration", DPI)
        return
    commonest = sorted(tree.shown, key=lambda label: -tree.root.counts[label])
    if len(commonest) > _MOST_DRAWN_CLASSES:
        page.text(f"The curves are those of the {_MOST_DRAWN_CLASSES} commonest classes.")
    for label in commonest[:_MOST_DRAWN_CLASSES]:
        with page.kept_together():
            page.heading(f"{tree.labels[label]} against the rest", 3)
            page.picture(curves_picture(samples, label), "The ROC curve and calibration", DPI)


def _add_decisions(page: Page, tree: Tree, samples: Samples) -> None:
    page.heading("Confusion matrix and cost")
    costs = 1 - np.eye(len(tree.labels)) if tree.costs is None else tree.costs
    priced = "Every error costs 1" if tree.costs is None else "The costs are those of the options"
    page.text(f"A row is a true class, and a column a predicted one. {priced}.")
    for name, tally in samples.items():
        counts = as_given(tally.confusion, tally.weight_unit)
        matrix = pd.DataFrame(
            _as_counts(counts), pd.Index(tree.labels, name="true class"), list(tree.labels)
        )
        total = (counts * costs).sum()
        with page.kept_together():
            page.heading(f"{name.capitalize()} rows", 3)
            page.table(matrix.iloc[:, np.sort(tree.shown)], wraps=True)
            page.text(
                f"The accuracy is {tally.figures()['accuracy']:.2%}. The cost is "
                f"{count_text(total)} in all, or {total / counts.sum():.4f} a row."
            )


def _add_stability(page: Page, later: Tally, rules: "pd.Series[str]") -> None:
    page.heading("Stability")
    page.text(
        f"The stability index of the leaves' shares is {later.stability_index:.4f}. "
        f"{ABOUT_STABILITY} These leaves have changed most in their share of the rows."
    )
    before, after = (load / load.sum() for load in (later.training_load, later.load))
    table = pd.DataFrame(
        {"rule": rules, "training share": before, "later share": after, "change": after - before}
    )
    largest = np.argsort(-np.abs(after - before), kind="stable")[:_MOST_LISTED]
    page.table(table.rename_axis("leaf").iloc[largest], wraps=True)
