"""pypmml, a reader of PMML that we did not write."""

import pytest
from pypmml import Model, PMMLContext

from tests.databases import plain_rows
from tests.trees.exported import as_milliseconds


@pytest.fixture(scope="module", autouse=True)
def stop_the_readers_jvm():
    yield
    PMMLContext.shutdown()


def read_back(estimator, rows, path):
    """The reader's outputs for each row."""
    estimator.to_pmml(path)
    model = Model.load(str(path))
    inputs = as_milliseconds(rows)[list(model.inputNames)]
    return [dict(model.predict(dict(zip(inputs, row, strict=True)))) for row in plain_rows(inputs)]
