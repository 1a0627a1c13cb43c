"""The sources of the methods, as BibTeX. A Weka class gives its own."""

import re
import unicodedata
from collections.abc import Iterable

Reference = dict[str, str]
"""BibTeX's fields, in LaTeX. The field "kind" has the type of the entry."""

_JMLR = "Journal of Machine Learning Research"
_WEKAS_FIELDS = (
    *("kind", "author", "title", "journal", "booktitle", "volume", "number", "pages"),
    *("publisher", "institution", "school", "year"),
)


def _article(
    author: str, title: str, journal: str, volume: int, pages: str, year: int
) -> Reference:
    place = {"journal": journal, "volume": str(volume), "pages": pages}
    return {"kind": "article", "author": author, "title": title, **place, "year": str(year)}


def _in_proceedings(author: str, title: str, meeting: str, pages: str, year: int) -> Reference:
    place = {"booktitle": meeting, "pages": pages}
    return {"kind": "inproceedings", "author": author, "title": title, **place, "year": str(year)}


SOURCES = {
    "lp": _in_proceedings(
        "K.-M. Bryson and K. Giles",
        "Attribute Discretization for Classification",
        "Americas Conference on Information Systems (AMCIS)",
        "391--395",
        2001,
    ),
    "modl": _article(
        r"M. Boull{\'e}",
        "MODL: A Bayes Optimal Discretization Method for Continuous Attributes",
        "Machine Learning",
        65,
        "131--165",
        2006,
    ),
    "weka_mdl": _in_proceedings(
        "U. M. Fayyad and K. B. Irani",
        "Multi-Interval Discretization of Continuous-Valued Attributes for Classification Learning",
        "13th International Joint Conference on Artificial Intelligence",
        "1022--1027",
        1993,
    ),
    "pkid": _in_proceedings(
        "Y. Yang and G. I. Webb",
        "Proportional k-Interval Discretization for Naive-Bayes Classifiers",
        "12th European Conference on Machine Learning",
        "564--575",
        2001,
    ),
    "caim": _article(
        "L. A. Kurgan and K. J. Cios",
        "CAIM Discretization Algorithm",
        "IEEE Transactions on Knowledge and Data Engineering",
        16,
        "145--153",
        2004,
    ),
    "ameva": _article(
        "L. Gonzalez-Abril and F. J. Cuberos and F. Velasco and J. A. Ortega",
        "Ameva: An Autonomous Discretization Algorithm",
        "Expert Systems with Applications",
        36,
        "5327--5332",
        2009,
    ),
    "chimerge": _in_proceedings(
        "R. Kerber",
        "ChiMerge: Discretization of Numeric Attributes",
        "Tenth National Conference on Artificial Intelligence",
        "123--128",
        1992,
    ),
    "fusinter": _article(
        r"D. A. Zighed and S. Rabas{\'e}da and R. Rakotomalala",
        "FUSINTER: A Method for Discretization of Continuous Attributes",
        "International Journal of Uncertainty, Fuzziness and Knowledge-Based Systems",
        6,
        "307--326",
        1998,
    ),
    "hellinger": _in_proceedings(
        "D. A. Cieslak and N. V. Chawla",
        "Learning Decision Trees for Unbalanced Data",
        "European Conference on Machine Learning and Knowledge Discovery in Databases",
        "241--256",
        2008,
    ),
    "born_again": {
        "kind": "techreport",
        "author": "L. Breiman and N. Shang",
        "title": "Born Again Trees",
        "institution": "University of California, Berkeley",
        "year": "1996",
    },
    "t_test": _article(
        "C. Nadeau and Y. Bengio",
        "Inference for the Generalization Error",
        "Machine Learning",
        52,
        "239--281",
        2003,
    ),
    "ranks": _article(
        r"J. Dem{\v{s}}ar",
        "Statistical Comparisons of Classifiers over Multiple Data Sets",
        _JMLR,
        7,
        "1--30",
        2006,
    ),
    "weka": _article(
        "M. Hall and E. Frank and G. Holmes and B. Pfahringer and P. Reutemann and I. H. Witten",
        "The WEKA Data Mining Software: An Update",
        "SIGKDD Explorations",
        11,
        "10--18",
        2009,
    ),
    "scikit-learn": _article(
        "F. Pedregosa and G. Varoquaux and A. Gramfort and others",
        "Scikit-learn: Machine Learning in Python",
        _JMLR,
        12,
        "2825--2830",
        2011,
    ),
}


def from_wekas_fields(fields: Reference) -> Reference:
    """Return the reference that Weka's fields describe.

    Weka's texts are meant for BibTeX, but some have a bare ampersand.
    """
    kept = {
        name: re.sub(r"(?<!\\)([&%#_])", r"\\\1", fields[name])
        for name in _WEKAS_FIELDS
        if name in fields
    }
    if "pages" in kept:
        kept["pages"] = re.sub("-+", "--", kept["pages"])
    return kept


class Bibliography:
    """The references that have been cited."""

    def __init__(self) -> None:
        self._cited: dict[str, Reference] = {}

    def cite(self, references: Iterable[Reference]) -> str:
        """Return the citation with a space before it, or nothing if there are no references."""
        by_key = {_key(reference): reference for reference in references}
        self._cited = by_key | self._cited
        return rf"~\cite{{{','.join(by_key)}}}" if by_key else ""

    def bibtex(self) -> str:
        return "\n\n".join(_entry(key, self._cited[key]) for key in sorted(self._cited))


def _key(reference: Reference) -> str:
    """Return the reference's key for BibTeX.

    A source that both we and Weka know gets the same key from either.

    >>> _key(SOURCES["ranks"])
    'demsar2006statistical'
    """
    first_author = reference.get("author", "").partition(" and ")[0]
    surname = _plain_words(first_author.partition(",")[0])[-1:]
    title = [word for word in _plain_words(reference.get("title", "")) if len(word) > 3][:1]
    return "".join([*surname, *_plain_words(reference.get("year", "")), *title])


def _plain_words(latex: str) -> list[str]:
    without_accents = unicodedata.normalize("NFKD", re.sub(r"\\.", "", latex))
    return re.sub(r"[^a-z0-9 ]", "", without_accents.lower()).split()


def _entry(key: str, reference: Reference) -> str:
    lines = [f"@{reference['kind']}{{{key},"]
    for name, text in reference.items():
        if name == "title":  # The inner braces keep the capitals of names such as CAIM.
            lines.append(f"  title = {{{{{text}}}}},")
        elif name != "kind":
            lines.append(f"  {name} = {{{text}}},")
    return "\n".join([*lines, "}"])
