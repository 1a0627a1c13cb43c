"""The card as a PMML 4.4 Scorecard. That can only add, so a tariff adds its factors' logarithms."""

import math
from collections.abc import Iterator

import numpy as np

from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.files.pmml_fields import (
    data_field,
    label_fields,
    mining_field,
    require_free,
    tested_field,
    tested_value,
)
from pyweka_lpdisc.files.pmml_syntax import (
    LABEL_TYPE,
    NUMBER_TYPE,
    call,
    compound,
    computed_output,
    document,
    field_value,
    number_constant,
    section,
)
from pyweka_lpdisc.files.xml_text import element, start_tag
from pyweka_lpdisc.scorecard.card import Card
from pyweka_lpdisc.scorecard.scales import Points
from pyweka_lpdisc.scorecard.tables import BASE, UNSEEN
from pyweka_lpdisc.table.header import Attribute, Header, unused_name
from pyweka_lpdisc.table.labels import OTHER
from pyweka_lpdisc.text import number_text

_MOST_REASONS = 4
# As a share of the largest points. Times the most attributes, it is still far below one point.
_HAIR = 1e-11


def card_pmml(card: Card) -> list[str]:
    """Return the lines of a card's PMML."""
    header = card.fitted.header
    columns = [attribute.name for attribute in header.features]
    require_free([*card.scale.outputs, *_reason_names(card)], columns)
    # The target is no output, so it can give way to a column.
    score = unused_name("score", header.by_name)
    data_fields = [data_field(attribute, header) for attribute in header.features]
    data_fields.append(element("DataField", name=score, **NUMBER_TYPE))
    mining_fields = [mining_field(attribute, False) for attribute in header.features]
    mining_fields.append(element("MiningField", name=score, usageType="target"))
    labels = [
        field
        for attribute in header.features
        if attribute.kind == "nominal"
        for field in label_fields(attribute, header, _label_for_unseen(attribute))
    ]
    model = [
        start_tag(
            "Scorecard",
            modelName=header.class_name,
            functionName="regression",
            initialScore=_partial_score(card, card.base),
            useReasonCodes="true",
            reasonCodeAlgorithm="pointsBelow",
            baselineMethod="max",
        ),
        *section("MiningSchema", mining_fields),
        *section("Output", [*_score_outputs(card), *_reason_outputs(card)]),
        *section("LocalTransformations", labels),
        *section("Characteristics", _characteristics(card)),
        "</Scorecard>",
    ]
    return document(data_fields, model)


def _label_for_unseen(attribute: Attribute) -> str:
    if attribute.has_other:
        return OTHER
    return unused_name(UNSEEN, attribute.labels)


def _partial_score(card: Card, points: float) -> str:
    return number_text(card.scale.additive(np.array([points]))[0])


def _score_outputs(card: Card) -> Iterator[str]:
    scale = card.scale
    total = scale.outputs[0]
    if card.is_tariff:
        total = unused_name("log(prediction)", card.fitted.header.by_name)
    yield element("OutputField", name=total, feature="predictedValue", **NUMBER_TYPE)
    if card.is_tariff:
        rate = call("exp", field_value(total))
        yield computed_output("prediction", rate, NUMBER_TYPE)
    if isinstance(scale, Points):
        above_even = call("-", field_value(total), number_constant(scale.even))
        odds = call("exp", call("*", above_even, number_constant(scale.slope)))
        chance = call("/", number_constant(1), call("+", number_constant(1), odds))
        yield computed_output("probability", chance, NUMBER_TYPE)


def _reason_names(card: Card) -> list[str]:
    return [f"reason_{rank}" for rank in range(1, min(_MOST_REASONS, len(card.points)) + 1)]


def _reason_outputs(card: Card) -> Iterator[str]:
    for rank, name in enumerate(_reason_names(card), 1):
        yield element("OutputField", name=name, feature="reasonCode", rank=str(rank), **LABEL_TYPE)


def _characteristics(card: Card) -> Iterator[str]:
    if not card.points:  # PMML asks for at least one.
        nothing = element("Attribute", element("True"), partialScore="0")
        yield element("Characteristic", nothing, reasonCode=BASE, baselineScore="0")
    baselines = _baselines(card)
    for name, binning in card.fitted.bins.items():
        points = card.points[name]
        lines = [
            element("Attribute", predicate, partialScore=_partial_score(card, points[number]))
            for predicate, number in _bin_predicates(binning, card.fitted.header)
        ]
        if binning.groups:
            neutral = _partial_score(card, card.scale.neutral)
            lines.append(element("Attribute", element("True"), partialScore=neutral))
        baseline = baselines[name]
        yield from section(
            "Characteristic", lines, name=name, reasonCode=name, baselineScore=baseline
        )


def _baselines(card: Card) -> dict[str, str]:
    """Return each attribute's baseline for reasons.

    Each lies a hair below the attribute's best points, and further for a later attribute.

    A reader then gives no reason on which nothing was lost, and breaks ties as `reasons` does.
    """
    additive = card.scale.additive
    largest = max((np.abs(additive(points)).max() for points in card.points.values()), default=0)
    hair = _HAIR * 10 ** math.ceil(math.log10(largest or 1))
    best = additive(np.array([card.best_points(name) for name in card.points]))
    lowered = best - hair * np.arange(1, len(best) + 1)
    return {name: f"{score:.15g}" for name, score in zip(card.points, lowered, strict=True)}


def _bin_predicates(binning: Binning, header: Header) -> Iterator[tuple[str, int]]:
    """Yield the predicates, each with the number of its bin.

    A reader takes the first that holds.
    """
    field = tested_field(binning.attribute, header)

    def simple(operator: str, **value: str) -> str:
        return element("SimplePredicate", field=field, operator=operator, **value)

    yield simple("isMissing"), binning.missing_number
    if binning.groups:
        for number, labels in enumerate(binning.members):
            if labels:
                yield (
                    compound(
                        "or", [simple("equal", value=tested_value(label)) for label in labels]
                    ),
                    number,
                )
        return
    for code, at in binning.special.pairs:
        yield simple("equal", value=number_text(code)), binning.n_ordinary + at
    cuts = list(map(number_text, binning.cuts))
    for number in range(binning.n_ordinary):
        bounds = []
        if number > 0:
            bounds.append(simple("greaterThan", value=cuts[number - 1]))
        if number < len(cuts):
            bounds.append(simple("lessOrEqual", value=cuts[number]))
        yield compound("and", bounds or [simple("isNotMissing")]), number
