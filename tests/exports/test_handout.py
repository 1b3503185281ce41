"""A student who follows docs/analysis.md sees the figures that it prints in bold."""

import re
from pathlib import Path

HANDOUT = (Path(__file__).parents[2] / "docs" / "analysis.md").read_text("utf-8")


async def test_the_handout_can_be_followed(student):
    file = "study.csv", re.search(r"(?s)```csv\n(.*?)```", HANDOUT)[1].encode()
    steps = re.split(r"\n\d\. \*\*.*?\*\*", HANDOUT.split("\n## ")[1])[1:]
    assert len(steps) == 7
    for step in steps:
        said = ""
        for line in re.findall(r"`(/.*?)`", step):
            attached = {"file": file} if line.startswith("/upload") else {}
            reply = await student(line.replace(" file:study.csv", ""), **attached)
            said += reply.text
        for figure in re.findall(r"(?<!press )\*\*(\w.*?)\*\*", step):
            assert figure in said
    assert "glm(passed ~ tutor + start, family" in reply.files["reproduce.R"].decode()
