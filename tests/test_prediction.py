import pandas as pd
import pytest

from pyweka_lpdisc import InputError, J48Classifier, LPDiscretizer, Scorecard, predict_file
from tests.support import BREAST_CANCER


def test_a_model_scores_a_file_as_it_scores_a_table(breast_cancer, tmp_path):
    tree = J48Classifier("cair", discretizer=LPDiscretizer()).fit(breast_cancer.X, breast_cancer.y)
    tree.save(tmp_path / "tree.model")
    predict_file(tmp_path / "tree.model", BREAST_CANCER, tmp_path / "out.csv")
    written = pd.read_csv(tmp_path / "out.csv")
    assert written["predicted"].tolist() == tree.predict(breast_cancer.X).tolist()
    assert written["p(benign)"].to_numpy() == pytest.approx(
        tree.predict_proba(breast_cancer.X)[:, 0]
    )
    with pytest.raises(InputError, match="reasons= needs a scorecard"):
        predict_file(tmp_path / "tree.model", BREAST_CANCER, tmp_path / "out.csv", reasons=1)


def test_a_card_scores_a_file_as_it_scores_a_table(breast_cancer, tmp_path):
    card = Scorecard().fit(breast_cancer.X, breast_cancer.y)
    card.save(tmp_path / "card.json")
    predict_file(tmp_path / "card.json", BREAST_CANCER, tmp_path / "out.csv", reasons=1)
    written = pd.read_csv(tmp_path / "out.csv", keep_default_na=False)
    assert written["points"].tolist() == card.points(breast_cancer.X).tolist()
    assert (
        written["reason_1"].tolist()
        == card.reasons(breast_cancer.X)["reason_1"].fillna("").tolist()
    )
