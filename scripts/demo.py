"""What `make demo` runs: a CSV file to discretized ARFF, a tree, and a comparison with J48."""

import shlex
import subprocess
import sys
from pathlib import Path

from pyweka_lpdisc import (
    DistilledJ48,
    J48Classifier,
    LPDiscretizer,
    compare,
    format_table,
    read_dataset,
)

_TABLE = "arff_data/penguins.csv"
_FOLDER = "build/demo"
_VERDICTS = {
    "win": "Significantly more accurate than stock J48",
    "loss": "Significantly less accurate than stock J48",
    "tie": "Not significantly different from stock J48",
}
_ACTIVATE = r".venv\Scripts\activate" if sys.platform == "win32" else "source .venv/bin/activate"
_CLOSING = f"""
This is one small table. docs/benchmarks.md has many more, with the losses.

The files are in {_FOLDER}: penguins.arff, tree.png and tree.json.

Try next:
  {_ACTIVATE}
  lpdisc tree {_TABLE} --class species --distill --max-leaves 4
  lpdisc sql {_FOLDER}/tree.json --table penguins
  lpdisc compare YOUR.csv --distill

docs/tutorial.md takes the same path in Python, and lpdisc --help lists every command."""


def _heading(text: str) -> None:
    print(f"\n{text}\n{'=' * len(text)}", flush=True)


def _run(arguments: str) -> None:
    print(f"$ lpdisc {arguments}\n", flush=True)
    subprocess.run([sys.executable, "-m", "pyweka_lpdisc", *shlex.split(arguments)], check=True)


def _compare_with_stock() -> None:
    methods = {
        name: J48Classifier(name, discretizer=LPDiscretizer())
        for name in ("cami", "effcami", "cair")
    }
    penguins = read_dataset(_TABLE, class_column="species")
    summary = compare(penguins, methods=methods | {"distilled": DistilledJ48()}, n_jobs=-1).summary
    columns = ["accuracy", "accuracy_std", "leaves", "p_value", "versus_stock"]
    print(format_table(summary[columns]), end="\n\n")
    for verdict, rows in summary.groupby("versus_stock"):
        print(f"{_VERDICTS[str(verdict)]}, at the 5% level: {', '.join(rows.index)}.")


def main() -> None:
    Path(_FOLDER).mkdir(parents=True, exist_ok=True)
    _heading("1. From CSV to discretized ARFF")
    _run(f"discretize {_TABLE} --class species -o {_FOLDER}/penguins.arff")
    _heading("2. J48 on those intervals, with CAMI as its split rule")
    outputs = f"--plot {_FOLDER}/tree.png --save-model {_FOLDER}/tree.json"
    _run(f"tree {_TABLE} --class species --criterion cami {outputs}")
    _heading("3. Our trees beside stock J48, on the same 10 folds")
    _compare_with_stock()
    print(_CLOSING)


if __name__ == "__main__":
    main()
