"""Run every cell on every fold, and keep finished folds so that a stopped study can go on."""

import json
import secrets
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn import get_config

from pyweka_lpdisc import __version__
from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.comparison.fingerprints import digest_of, fingerprint
from pyweka_lpdisc.comparison.fold_bins import data_checksum
from pyweka_lpdisc.comparison.scores import Predictions
from pyweka_lpdisc.comparison.trials import Cell, Outcome, run_cells, run_each
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.files.saved_json import as_json_types
from pyweka_lpdisc.options import OPTIONS
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.folds import Split

Sets = dict[Hashable, tuple[Dataset, list[Split]]]
Cells = dict[tuple[str, str], Cell]
"""By learner and discretizer."""
Results = dict[tuple[Hashable, str, str], list[Outcome | Exception]]
"""By data set, learner and discretizer, each fold's outcome or error."""


class Store:
    """A JSON file for each cell and fold, named by all that decides it. None keeps nothing."""

    def __init__(self, folder: FilePath | None) -> None:
        self._folder = None if folder is None else Path(folder, "folds")
        if self._folder:
            self._folder.mkdir(parents=True, exist_ok=True)

    def load(self, key: str, data: Dataset, split: Split, costs: Floats | None) -> Outcome | None:
        with suppress(OSError, ValueError, TypeError, KeyError):  # A damaged fold is run again.
            if self._folder:
                content = json.loads((self._folder / f"{key}.json").read_text())
                shares = np.reshape(content.pop("distributions"), (len(split.test), -1))
                scores = content.pop("scores")
                scores = None if scores is None else np.reshape(scores, shares.shape)
                actual = data.classes[split.test]
                weights = data.row_weights[split.test]
                choices = content.pop("choices")
                choices = None if choices is None else np.array(choices, dtype=np.int64)
                predictions = Predictions(actual, weights, shares, scores, choices, costs)
                return Outcome(split, predictions, **content)
        return None

    def save(self, key: str, outcome: Outcome) -> None:
        if self._folder:
            content = {k: v for k, v in vars(outcome).items() if k not in ("split", "predictions")}
            content["distributions"] = outcome.predictions.distributions.tolist()
            content["scores"] = as_json_types(outcome.predictions.scores)
            content["choices"] = as_json_types(outcome.predictions.choices)
            # Renaming is one step, so a kill never leaves half a file under the real name.
            draft = self._folder / f".{secrets.token_hex(6)}.tmp"
            draft.write_text(json.dumps(content))
            draft.replace(self._folder / f"{key}.json")

    def remove(self, key: str) -> None:
        if self._folder:
            (self._folder / f"{key}.json").unlink(missing_ok=True)


class Place(NamedTuple):
    dataset: Hashable
    split_number: int
    learner: str
    discretizer: str


class Runner:
    def __init__(
        self,
        sets: Sets,
        cells: Cells,
        n_jobs: int | None,
        folder: FilePath | None = None,
        relative_weights: bool | None = None,
        costs: Mapping[Hashable, Floats] | None = None,
    ) -> None:
        self._sets = sets
        self._costs = costs or {}
        self._cells = cells
        self._n_jobs = n_jobs
        self._store = Store(folder)
        self._relative_weights = OPTIONS["relative_weights"].checked(
            "relative_weights", relative_weights
        )
        self._keys: dict[Place, str] = {}
        self._user_code: dict[tuple[str, str], set[tuple[str, str]]] = {}
        """For each cell, those of its two parts that hold code of the user's."""
        if folder is not None:
            self._find_keys()

    def run(self) -> Results:
        stored = {}
        for place, key in self._keys.items():
            data, splits = self._sets[place.dataset]
            costs = self._costs.get(place.dataset)
            outcome = self._store.load(key, data, splits[place.split_number], costs)
            if outcome:
                stored[place] = outcome
        finished: dict[Place, Outcome | Exception] = {**self._still_valid(stored)}
        places = [
            Place(name, number, *names)
            for name, (_, splits) in self._sets.items()
            for number in range(len(splits))
            for names in self._cells
        ]
        for place, result in self._run(
            "Comparing", [place for place in places if place not in finished]
        ):
            finished[place] = result
            self._keep(place, result)
        results: Results = {}
        for place in places:
            names = place.dataset, place.learner, place.discretizer
            results.setdefault(names, []).append(finished[place])
        return results

    def _find_keys(self) -> None:
        """Give each fold of each cell the key under which it is stored.

        A fold's key covers all that decides it. A cell that cannot be pickled gets none.
        """
        digests = {}
        for names, cell in self._cells.items():
            parts = {
                ("learner", names[0]): fingerprint(cell.learner),
                ("discretizer", names[1]): fingerprint(cell.discretizer),
            }
            self._user_code[names] = {part for part, mark in parts.items() if mark.has_user_code}
            if all(mark.digest for mark in parts.values()):
                digests[names] = [*(mark.digest for mark in parts.values()), cell.mode]
        setup = __version__, sorted(get_config().items()), self._relative_weights
        for name, (data, splits) in self._sets.items():
            rows = (
                data_checksum(data),
                data.header.given_classes,
                as_json_types(self._costs.get(name)),
            )
            for number, split in enumerate(splits):
                fold = digest_of(split.train.tolist(), split.test.tolist(), split.seed)
                for names, digest in digests.items():
                    key = digest_of(setup, rows, fold, digest)
                    self._keys[Place(name, number, *names)] = key[:32]

    def _still_valid(self, stored: dict[Place, Outcome]) -> dict[Place, Outcome]:
        """Return the stored outcomes that still hold.

        A user's code runs one stored fold of each data set again, and must give the same.
        """
        trials: dict[tuple[Hashable, str, str], Place] = {}
        for place in stored:
            if self._user_code[place.learner, place.discretizer]:
                trials.setdefault((place.dataset, place.learner, place.discretizer), place)
        changed: set[tuple[str, str]] = set()
        for place, result in self._run("Checking stored folds", trials.values()):
            if not (isinstance(result, Outcome) and result.agrees_with(stored[place])):
                changed |= self._user_code[place.learner, place.discretizer]
        stale = [
            place for place in stored if changed & self._user_code[place.learner, place.discretizer]
        ]
        # Last fold first, so that a kill never leaves a stale fold behind a trusted one.
        for place in reversed(stale):
            self._store.remove(self._keys[place])
            del stored[place]
        return stored

    def _run(
        self, title: str, places: Iterable[Place]
    ) -> Iterable[tuple[Place, Outcome | Exception]]:
        """Yield the outcomes of these places.

        Each fold is one job, in which the cells share their discretizers.
        """
        by_fold: dict[tuple[Hashable, int], list[Place]] = {}
        for place in places:
            by_fold.setdefault((place.dataset, place.split_number), []).append(place)
        jobs = []
        for (name, number), in_fold in by_fold.items():
            data, splits = self._sets[name]
            cells = [self._cells[place.learner, place.discretizer] for place in in_fold]
            settings = self._relative_weights, self._costs.get(name)
            jobs.append(partial(run_cells, data, splits[number], cells, *settings))
        if jobs:
            finished = run_each(title, jobs, self._n_jobs)
            for results, in_fold in zip(finished, by_fold.values(), strict=True):
                yield from zip(in_fold, results, strict=True)

    def _keep(self, place: Place, result: Outcome | Exception) -> None:
        """Note a fold's result, and store it.

        Folds are saved here and not by the workers, which may be on other machines.
        """
        if place in self._keys and isinstance(result, Outcome):
            self._store.save(self._keys[place], result)
