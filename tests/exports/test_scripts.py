import json
import re
import runpy
import shutil
import subprocess

import numpy as np
import pytest

from bot.actions import play
from bot.exports.bundle import export_files
from engine.exact.inference import estimates
from engine.exact.refits import with_profiles
from engine.session import Session
from tests.support.fitting import HOURS, PASSED, named, random_problem, session_on

AWKWARD = ['=say "hi"\\n, $x', "Übung\n😀 '); stop()", "NA", " "]
SHAPED = [
    "/dataset penguins",
    "/features log(bill_length_mm), sex*bill_depth_mm>=17.5, island!=Dream",
    "/target column:body_mass_g>3700",
    "/dataset current where:bill_length_mm>34 test:flipper_length_mm=195",
]
needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")


def built_in(*lines):
    return lambda: play(Session.new(), *lines)


def awkward():
    x, y = random_problem(np.random.default_rng(0), 200, 1)
    columns = {'"""$a`\\': AWKWARD * 50, "split": x[:, 0] * 3600 + 1.7e9, "same": np.ones(200)}
    return play(session_on(columns, [AWKWARD[label] for label in y]), "/fit")


def not_plain():
    x, y = random_problem(np.random.default_rng(0), 400, 8)
    names = ["Größe (cm)", "GroBe", "Gro e cm", "2nd", "体重", "if", "recursive", "split"]
    columns = {'"""$a`\\ stop()': AWKWARD * 100, **dict(zip(names, x.T, strict=True))}
    return play(session_on(columns, [AWKWARD[label] for label in y]), "/fit")


def split_in_parts():
    x, y = random_problem(np.random.default_rng(0), 3000, 2)
    return play(session_on(named(x), y), "/fit")


CASES = {
    "firth": built_in("/dataset xor", "/features x*y, x^2", "/fit"),
    "l2": built_in("/dataset hours", "/features hours, hours^2", "/fit l2:0.5"),
    "softmax": built_in("/dataset penguins holdout:0.1", "/fit"),
    "separated softmax": built_in("/dataset penguins", "/features island, bill_length_mm", "/fit"),
    "softmax with a cut": built_in(
        "/dataset penguins", "/features bill_length_mm, bill_depth_mm, body_mass_g", "/fit"
    ),
    "an empty cell": lambda: play(
        session_on({"arm": ["a"] * 30 + ["b"] * 30}, [1] * 6 + [0] * 54), "/fit"
    ),
    "firth on timestamps": lambda: play(
        session_on({"t": HOURS * 3600 + 1.7e9}, 1 * (HOURS > 2)), "/fit"
    ),
    "no main effects": built_in(
        "/dataset penguins", "/target positive:Adelie", "/features sex:island", "/fit"
    ),
    "numbers as levels": lambda: play(
        session_on({"h": [*HOURS, 5000], "g": [0.1, -2, 3] * 7}, [*PASSED, 1], "h, C(g)"), "/fit"
    ),
    "only an intercept": lambda: play(session_on({"h": [1] * 19}, PASSED[1:]), "/fit"),
    "high powers": built_in(
        "/dataset hours", "/features " + ", ".join(f"hours^{k}" for k in range(1, 7)), "/fit"
    ),
    "softmax with a far row": lambda: play(
        session_on({"h": [*HOURS, 5e4]}, [*(PASSED + (np.arange(20) % 3 == 1)), 2]), "/fit"
    ),
    "logs and conditions with a penalty": built_in(*SHAPED, "/fit l2:1"),
    "awkward names": awkward,
    "zipped parts with a penalty": lambda: play(split_in_parts(), "/fit l2:1"),
}
ORDINARY = {
    "holdout": built_in("/dataset cancer holdout:0.2 exclude:3, 7-9", "/fit"),
    "a keyword as the target": built_in("/dataset overlap", "/features x*y, x^2", "/fit"),
    "positive and reference": built_in(
        "/dataset penguins",
        "/target positive:Adelie",
        "/features sex*bill_depth_mm reference:sex=male",
        "/fit",
    ),
    "a slope for each level": built_in(
        "/dataset penguins", "/target positive:Adelie", "/features sex, sex:body_mass_g", "/fit"
    ),
    "codes as levels": lambda: play(
        session_on({"h": HOURS, "g": ([0.1, -2, 1 / 3] * 7)[:20]}, PASSED, "h, C(g)"), "/fit"
    ),
    "logs and conditions": built_in(*SHAPED, "/fit"),
    "a condition on an awkward label": lambda: play(
        session_on({"h": HOURS, "g": AWKWARD * 5}, PASSED, "h, g!=NA"), "/fit"
    ),
    "a polynomial": built_in("/dataset overlap", "/features poly(x, y, 3)", "/fit"),
    "names that are not plain": not_plain,
    "zipped parts": split_in_parts,
}


@pytest.fixture(params=CASES)
def session(request, tmp_path):
    session = (CASES | ORDINARY)[request.param]()
    for name, content in export_files(session, 1, 60_000):
        (tmp_path / name).write_bytes(content)
    return session


def check(printed, session):
    """Compare the numbers that end each printed row, and the last line."""
    _, *lines, last = printed.strip().splitlines()
    profiles = dict(with_profiles(session, [], everything=True).fit.profiles)
    for line, term in zip(lines, estimates(session), strict=True):
        expected = [term.coefficient, term.standard_error, term.p_value]
        if session.fit.method == "firth":
            profile = profiles[term.name]
            expected[2:] = profile.p_value, profile.low, profile.high
        expected = [value for value in expected if value is not None]
        words = re.sub(r"( +(NA|NaN))+$", "", line).split()
        numbers = [float(word) for word in words[-len(expected) :]]
        assert numbers == pytest.approx(expected, rel=1e-6, abs=1e-10)
    assert float(last.split()[-1]) == pytest.approx(session.fit.log_likelihood)


def test_the_python_script_gives_the_same_numbers(session, tmp_path, capsys):
    with np.errstate():  # the script changes numpy's settings
        runpy.run_path(str(tmp_path / "reproduce.py"))
    check(capsys.readouterr().out, session)


@needs_r
def test_the_r_script_gives_the_same_numbers(session, tmp_path):
    run = subprocess.run(["Rscript", "reproduce.R"], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    check(run.stdout, session)


@pytest.mark.parametrize("session", ["firth"], indirect=True)
def test_firths_script_does_not_need_its_head_start(session, tmp_path, capsys):
    script = tmp_path / "reproduce.py"
    afresh, changes = re.subn(
        r"(?m)^start = .*", "start = np.zeros(len(terms))", script.read_text()
    )
    assert changes == 1
    script.write_text(afresh)
    test_the_python_script_gives_the_same_numbers(session, tmp_path, capsys)


def check_model(session, weights, errors, log_likelihood):
    """A formula's terms come in an order of their own."""
    ours = sorted((term.coefficient, term.standard_error) for term in estimates(session))
    theirs = np.array(sorted(zip(weights, errors, strict=True)))
    assert theirs[:, 0] == pytest.approx([weight for weight, _ in ours], rel=1e-5)
    assert theirs[:, 1] == pytest.approx([error for _, error in ours], rel=1e-3)  # glm stops early
    assert log_likelihood == pytest.approx(session.fit.log_likelihood)


@pytest.mark.parametrize("session", ORDINARY, indirect=True)
def test_an_ordinary_fit_leaves_a_formula_model_in_python(session, tmp_path):
    left = runpy.run_path(str(tmp_path / "reproduce.py"))
    model = left["model"]
    check_model(session, model.params, model.bse, model.llf)
    if session.test_metrics:
        right = left["predicted"] == left["test"][model.model.endog_names]
        assert right.mean() == pytest.approx(session.test_metrics.accuracy)


@needs_r
@pytest.mark.parametrize("session", ORDINARY, indirect=True)
def test_an_ordinary_fit_leaves_a_formula_model_in_r(session, tmp_path):
    asking = """invisible(capture.output(source("reproduce.R")))
        for (row in list(coef(model), sqrt(diag(vcov(model))), logLik(model),
                         drop1(model, test = "LRT")$LRT[-1])) cat(sprintf("%.15g", row), "\\n")"""
    run = subprocess.run(["Rscript", "-e", asking], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    weights, errors, (log_likelihood,), tests = (
        [float(word) for word in line.split()] for line in run.stdout.splitlines()
    )
    check_model(session, weights, errors, log_likelihood)
    ours = json.loads((tmp_path / "model.json").read_text())["fit"]["term_tests"].values()
    assert sorted(tests) == pytest.approx(sorted(test["chi2"] for test in ours), abs=1e-5)


@pytest.mark.parametrize("session", ["positive and reference"], indirect=True)
def test_the_formula_is_the_one_that_a_tutor_would_write(session, tmp_path):
    for name in ("reproduce.R", "reproduce.py"):
        script = (tmp_path / name).read_text()
        assert "species ~ sex + bill_depth_mm + sex:bill_depth_mm" in script
        assert len([line for line in script.splitlines() if line and line[0] != "#"]) < 20
