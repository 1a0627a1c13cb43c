"""Weka's own Experimenter, run without its window."""

import tempfile
from pathlib import Path

import pandas as pd

from tests.support import java, weka_object


def run_experiment(line, path, folds=10, repeats=1):
    """A row for each fold, with the columns of the Experimenter's own results."""
    evaluator = java("weka.experiment.ClassifierSplitEvaluator")()
    evaluator.setClassifier(weka_object(line))
    producer = java("weka.experiment.CrossValidationResultProducer")()
    producer.setSplitEvaluator(evaluator)
    producer.setNumFolds(folds)

    experiment = java("weka.experiment.Experiment")()
    experiment.setResultProducer(producer)
    experiment.setRunUpper(repeats)
    experiment.getDatasets().addElement(java("java.io.File")(str(path)))
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "results.csv")
        listener = java("weka.experiment.CSVResultListener")()
        listener.setOutputFile(java("java.io.File")(str(output)))
        experiment.setResultListener(listener)
        experiment.initialize()
        while experiment.hasMoreIterations():
            experiment.nextIteration()
        experiment.postProcess()
        return pd.read_csv(output, quotechar="'", escapechar="\\", na_values="?")
