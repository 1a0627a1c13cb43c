"""Real LaTeX, and a reader of the tables that it is given."""

import re
import shutil

import pytest

from tests.support import run


def read(path):
    return path.read_text(encoding="utf-8", errors="replace")


def compiled(document):
    """The log of the last pass."""
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex")
    passes = ["pdflatex", "pdflatex"]
    if r"\bibliography{" in read(document):
        passes = ["pdflatex", "bibtex", *passes]
    for program in passes:
        flags = ["-halt-on-error"] if program == "pdflatex" else []
        run(program, *flags, document.stem, cwd=document.parent, input="", errors="replace")
    return read(document.with_suffix(".log"))


def compiled_body(body, folder, options=""):
    document = folder / "paper.tex"
    start = rf"\documentclass[{options}]{{article}}\usepackage{{booktabs,graphicx,rotating}}"
    # The log then has each table's natural width, and the width that it must fit into.
    spy = r"""\let\resize\resizebox
        \renewcommand{\resizebox}[3]{\sbox0{#3}\typeout{WIDTH \the\wd0\space\the\linewidth}%
        \resize{#1}{#2}{#3}}"""
    lines = [start, spy, r"\begin{document}", body, r"\end{document}"]
    document.write_text("\n".join(lines), encoding="utf-8")
    return compiled(document)


def faults_of(log):
    return re.findall(r"Overfull.*|.*Float too large.*|.*undefined.*|.*multiply defined.*", log)


def scales_of(log):
    widths = re.findall(r"WIDTH ([\d.]+)pt ?([\d.]+)pt", log)
    return [min(1, float(room) / float(natural)) for natural, room in widths]


def rows_of(latex):
    """The cells below the headings, by the first of their row, with each deviation joined on."""
    rows = {}
    for body in re.findall(r"\\midrule\n(.*?)\\bottomrule", latex, re.S):
        for line in body.replace("\\midrule\n", "").splitlines():
            line = re.sub(r"\\phantom\{.*?\}", "", line.removesuffix(r" \\"))
            name, *cells = line.replace(r" & $\pm$", "±").split(" & ")
            rows.setdefault(name, []).extend(cells)
    return rows
