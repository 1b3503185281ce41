import io

import docx
import pytest


@pytest.mark.parametrize(
    ("no", "yes", "slip", "note"),
    [("0", "1", "11", "11 counts as 1"), ("no", "yes", "yess", "“yess” counts as “yes”")],
)
async def test_a_mended_outcome_is_told_in_the_reply_and_in_the_report(
    student, no, yes, slip, note
):
    outcomes = [*[no, yes, no] * 10, slip, *[yes, no] * 10]
    rows = "".join(f"{row * 7 % 23},{outcome}\n" for row, outcome in enumerate(outcomes))
    question = await student("/upload target:back", file=("a.csv", f"age,back\n{rows}".encode()))
    mended = await student.press(question, f"It means “{yes}”")
    assert f"back: {note}, in 1 row." in mended.text
    await student("/fit")
    report = docx.Document(io.BytesIO((await student("/export")).files["report.docx"]))
    prose = " ".join(paragraph.text for paragraph in report.paragraphs)
    assert f"In back, “{slip}” was taken to be a slip for “{yes}”." in prose
