"""The small public tables that come with the package."""

from pathlib import Path

from pyweka_lpdisc.checks import require_choice

_FOLDER = Path(__file__).parent.parent / "resources" / "arff_data"
_NAMES = ("penguins.csv", "iris.csv", "iris.arff", "breast-cancer-wisconsin.arff")


def sample_file(name: str) -> Path:
    """Return the path of a table that comes with the package. The README beside it has the credits.

    Parameters
    ----------
    name : str
        "penguins.csv", whose class is the column `species`, or one whose class is the last column:
        "iris.csv", "iris.arff" or "breast-cancer-wisconsin.arff".

    Returns
    -------
    Path
        Inside the installed package, so copy the file before you change it.
    """
    require_choice("the sample file", name, _NAMES)
    return _FOLDER / name
