"""Commands that put a model or a card to use."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import pyweka_lpdisc
from pyweka_lpdisc.cli.shared_options import (
    Contributions,
    Keep,
    NewRows,
    Reading,
    Source,
    Target,
)
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.options import UNSEEN


def predict(
    model: Annotated[
        Path,
        Argument(
            metavar="MODEL|CARD.json", help="A saved tree or card, or a Weka model that you trust."
        ),
    ],
    source: Source,
    target: Target,
    reading: NewRows,
    unseen: Literal[UNSEEN] | None = Option(
        None, help="What becomes of an unseen label. Default: as saved, or for a card neutral."
    ),
    keep: Keep = None,
    reasons: int = Option(
        0, metavar="N", min=0, max=1000, help="With a card, name the N attributes that cost most."
    ),
    contributions: Contributions = False,
    allow_broken: bool = Option(
        False, "--allow-broken", help="Score even if a whole attribute is blank or unknown."
    ),
) -> None:
    """Score the rows of a file with a saved model or card.

    It writes each row's class and probabilities, or its points.
    """
    pyweka_lpdisc.predict_file(
        model,
        source,
        target,
        unseen=unseen,
        reasons=reasons,
        contributions=contributions,
        allow_broken=allow_broken,
        keep=keep or (),
        **reading.keywords(),
    )


def pmml(
    model: Annotated[
        Path,
        Argument(
            metavar="MODEL|CARD.json", help="A saved tree or card, or a J48 model that you trust."
        ),
    ],
    target: Target,
) -> None:
    """Write a saved tree or card as PMML."""
    from pyweka_lpdisc.files.paths import read_saved
    from pyweka_lpdisc.files.safe_writing import check_outputs, write_text
    from pyweka_lpdisc.files.saved_json import is_card, is_model
    from pyweka_lpdisc.scorecard.pmml import card_pmml
    from pyweka_lpdisc.scorecard.saved import load_card

    check_outputs([target], [model])
    content = read_saved(model)
    if is_model(content):
        from pyweka_lpdisc.trees.model_files import load_for_export
        from pyweka_lpdisc.trees.pmml import pmml_lines

        write_text(target, pmml_lines(load_for_export(model, content)))
    elif is_card(content):
        write_text(target, card_pmml(load_card(model, content)))
    else:
        raise InputError(
            f"{model} is not a saved tree or card; save one with lpdisc tree --save-model, or "
            "lpdisc scorecard --save"
        )


def gui(
    reading: Reading,
    source: Annotated[Path | None, Argument(metavar="[FILE]", help="A table to open.")] = None,
) -> int:
    """Open Weka's Explorer, with our filter and our tree in it."""
    return pyweka_lpdisc.open_explorer(source, **reading.keywords())


def weka_package(target: Target) -> None:
    """Write a zip for the package manager of your own Weka."""
    pyweka_lpdisc.write_weka_package(target)


def classpath() -> None:
    """Print the class path for running our classes in plain Java."""
    print(pyweka_lpdisc.classpath())
