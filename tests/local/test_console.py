import json
import os
import subprocess
import sys

import pytest


def logitbot(folder, *arguments, lines=(), before="", **settings):
    code = f"{before}\nfrom bot.cli import main\nraise SystemExit(main())"
    return subprocess.run(
        [sys.executable, "-c", code, *arguments],
        input="\n".join(lines),
        cwd=folder,
        env=os.environ | settings,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )


def test_the_console_types_presses_attaches_and_switches_user(tmp_path):
    (tmp_path / "my marks.csv").write_text("hours,passed\n1,0\n2,1\n3,0\n4,1\n5,1\n")
    lines = [
        "/weights 2 -1",
        "/dataset name:xor",
        "press train 10",
        "choose roc",
        "/weights 9",
        "/train lots",
        "/tarin 5",
        "user student1",
        "/reset",
        "/upload my marks.csv",
        "choose passed",
        "/fit",
        "/export",
    ]
    result = logitbot(tmp_path, "console", "--out", "out", lines=lines, LOGITBOT_DB="live.db")
    assert (result.returncode, result.stderr) == (0, "")
    for expected in [
        "teacher: /train epochs:10",
        "w1 must be a number from −5 to 5",
        "epochs must be a whole number",
        "Did you mean “train”?",
        "(only student1 sees this)\nOnly staff",
    ]:
        assert expected in result.stdout
    assert len(list(tmp_path.glob("out/*/picture.png"))) == 6
    (exported,) = tmp_path.glob("out/*/model.json")
    assert json.loads(exported.read_text())["dataset"] == "my marks.csv"
    assert not (tmp_path / "live.db").exists()


def test_the_demo_without_its_extra_names_the_fix(tmp_path):
    result = logitbot(tmp_path, "demo", before="import sys; sys.modules['av'] = None")
    (line,) = result.stderr.splitlines()
    assert result.returncode and '".[demo]"' in line


@pytest.mark.parametrize(
    ("statement", "heavy"),
    [
        ("import bot.cli", {"numpy", "discord", "asyncio"}),
        ("import bot.service", {"matplotlib", "pandas", "scipy", "simcord"}),
    ],
)
def test_heavy_libraries_are_not_imported_early(statement, heavy):
    code = f"{statement}; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not heavy & set(loaded)
