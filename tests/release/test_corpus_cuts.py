"""The bins of release 0.2 stay what they were."""

import json

import pytest

from tests.release.corpus_cuts import digests
from tests.support import FIXTURES


@pytest.mark.long
def test_the_released_cuts_stay(corpus_file):
    released = json.loads((FIXTURES / "corpus-cuts-0.2.json").read_text())
    assert digests(corpus_file) == released[corpus_file.stem]
