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


def built_in(*lines):
    return lambda: play(Session.new(), *lines)


def awkward():
    x, y = random_problem(np.random.default_rng(0), 200, 1)
    columns = {'"""$a`\\': AWKWARD * 50, "split": x[:, 0] * 3600 + 1.7e9, "same": np.ones(200)}
    return play(session_on(columns, [AWKWARD[label] for label in y]), "/fit")


def split_in_parts():
    x, y = random_problem(np.random.default_rng(0), 3000, 2)
    return play(session_on(named(x), y), "/fit")


CASES = {
    "holdout": built_in("/dataset cancer holdout:0.2 exclude:3, 7-9", "/fit"),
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
    "positive and reference": built_in(
        "/dataset penguins",
        "/target positive:Adelie",
        "/features sex*bill_depth_mm reference:sex=male",
        "/fit",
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
    "awkward names": awkward,
    "zipped parts": split_in_parts,
}


@pytest.fixture(params=CASES)
def session(request, tmp_path):
    session = CASES[request.param]()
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


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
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
