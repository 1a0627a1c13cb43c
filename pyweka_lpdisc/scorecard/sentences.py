"""What the command line and the report say beside a card's tables."""

from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.scorecard.card import Card
from pyweka_lpdisc.table.labels import OTHER
from pyweka_lpdisc.table.weights import ABOUT_GIVEN_WEIGHTS


def how_to_read(card: Card, later: Discretization | None = None) -> str:
    """Return the text beside the card's table, which may have the counts of `later` rows."""
    has_weights = (later or card.fitted).shows_weights
    return f"{_how_to_score(card)} {ABOUT_GIVEN_WEIGHTS}" if has_weights else _how_to_score(card)


def _how_to_score(card: Card) -> str:
    header = card.fitted.header
    if card.is_tariff:
        rule = "Multiply the base by one row of each attribute; a label that is not listed has 1"
    else:
        rule = "Add the base and one row of each attribute; a label that is not listed adds nothing"
    if any(attribute.has_other for attribute in header.features):
        rule += f", or gets the row of {OTHER} where an attribute has that"
    if card.is_tariff:
        return (
            f"The target is {header.class_name!r}, and the objective is poisson: it is a rate, and "
            f"any weights are its exposure. {rule}."
        )
    if card.is_numeric:
        return f"The target is {header.class_name!r}, and the objective is squared_error. {rule}."
    options = card.options
    text = (
        f"The class is {header.class_name!r}, and the event is {card.fitted.event!r}. {rule}. A "
        f"total of {options['base_points']:g} means odds of {options['base_odds']:g} to 1 against "
        f"the event, and {options['pdo']:g} more double them."
    )
    if options["event_rate"]:
        text += f" The base is recalibrated for an event rate of {options['event_rate']:g}."
    return text


def about_changes(card: Card) -> str:
    """Return the sentence that explains the last column of the stability table."""
    if card.is_tariff:
        return "factor_change is what each shift has multiplied the typical rate by."
    if card.is_numeric:
        return "amount_change is what each shift has added to the mean prediction."
    return "points_change is what each shift has added to the mean score. Below 0 it is a cost."
