import csv
import io
import json
import zipfile

import numpy as np
import pytest

from bot.actions import play
from bot.exports import sheets
from bot.exports.bundle import export_files
from engine.errors import Refusal
from engine.model import sigmoid
from engine.session import Session
from tests.support.fitting import HOURS, PASSED, named, random_problem, session_on


def exported(session, limit=10**7):
    return dict(export_files(session, 7, limit))


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_a_cloud_exports_every_row_at_full_precision():
    lines = "/dataset overlap holdout:0.25", "/features y", "/train 5"
    session = play(Session.new(), *lines)
    files = exported(session)
    assert list(files) == ["model.json", "data.csv"]
    assert files == exported(play(Session.new(), *lines))
    table, model = rows(files["data.csv"]), json.loads(files["model.json"])
    assert list(table[0]) == ["x", "y", "class", "probability", "split"]
    y = np.array([float(row["y"]) for row in table])
    assert y.tolist() == session.data.table["y"].values.tolist()
    weights = model["coefficients"]
    expected = sigmoid(weights["Intercept"] + weights["y"] * y)
    assert [float(row["probability"]) for row in table] == pytest.approx(expected, rel=1e-14)
    held_out = [place for place, row in enumerate(table) if row["split"] == "test"]
    assert held_out == session.data.test.rows.tolist()
    assert (model["revision"], model["rows"], model["epoch"], model["fit"]) == (7, 150, 5, None)
    assert sum(model["test"]["confusion"].values()) == 50


def test_dropped_terms_are_absent():
    files = exported(play(session_on({"h": HOURS, "m": 60 * HOURS}, PASSED), "/fit"))
    model = json.loads(files["model.json"])
    assert model["coefficients"] == pytest.approx({"Intercept": -4.0777134, "h": 1.5046454})
    assert model["fit"]["p_values"] == pytest.approx({"Intercept": 0.0206, "h": 0.0167}, abs=1e-4)
    assert float(rows(files["coefficients.csv"])[1]["odds_ratio"]) == pytest.approx(4.5026, 1e-4)


def test_softmax_is_keyed_by_outcome(monkeypatch):
    session = play(Session.new(), "/dataset penguins", "/fit")
    files = exported(session)
    model = json.loads(files["model.json"])
    assert list(model["coefficients"]) == ["Chinstrap", "Gentoo"]
    assert model["fit"]["standard_errors"]["Gentoo"]["Intercept"] == pytest.approx(23.468997)
    monkeypatch.setattr(sheets, "MOST_PROBABILITIES", 10)
    full, short = rows(files["data.csv"])[0], rows(exported(session)["data.csv"])[0]
    assert short["probability"] == full[f"probability[{short['predicted']}]"]


def test_cells_are_never_formulas_and_headers_never_repeat():
    columns = {"=1+1": ["@a", '-"b",'] * 10, "split": -HOURS}
    files = exported(play(session_on(columns, PASSED), "/fit"))
    table = rows(files["data.csv"])
    assert list(table[0]) == ["row", "'=1+1", "split", "y", "probability", "split_"]
    assert [(row["'=1+1"], row["split"]) for row in table[:2]] == [
        ("'@a", "-0.5"),
        ('\'-"b",', "-0.75"),
    ]
    assert rows(files["coefficients.csv"])[1]["term"] == "'=1+1[@a]"


def test_large_data_is_zipped_then_split_then_refused():
    x, y = random_problem(np.random.default_rng(0), 5000, 2)
    session = play(session_on(named(x), y), "/fit")
    whole = exported(session)["data.csv"]
    assert "data.zip" in exported(session, len(whole))
    files = exported(session, 50_000)
    assert len(files) <= 10
    assert max(map(len, files.values())) <= 50_000
    parts = [zipfile.ZipFile(io.BytesIO(c)) for name, c in files.items() if name.endswith(".zip")]
    assert [row for part in parts for row in rows(part.read(part.namelist()[0]))] == rows(whole)
    with pytest.raises(Refusal, match="fewer columns"):
        exported(session, 10_000)
