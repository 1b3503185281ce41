"""What "Details" says: all that a short reply leaves out, in text."""

from bot.replies.file_summary import about_file
from bot.replies.reply import Reply
from bot.views.catalogue import VIEWS
from bot.wording import escape, lines
from bot.wording.data_notes import about_data
from bot.wording.equations import equation
from bot.wording.fit_report import fit_report
from bot.wording.scores import every_score, settings
from engine.session import Session

# The other views write p for a probability, so a fit's p-values stay out of their details.
WITH_THE_FIT = {"model", "coefficients"}


def details(session: Session, view: str, in_lesson: bool = False) -> Reply:
    picture = VIEWS[view].picture(session)
    report = fit_report(session, in_lesson) if session.fit and view in WITH_THE_FIT else None
    data, is_upload = session.data, session.data.recipe.upload is not None
    shown = lines(picture.caption, picture.details or escape(picture.alt_text))
    sections = [
        report.details if report else "",
        lines("**The picture**", shown),
        lines("**The model**", equation(session), settings(session)),
        every_score(session),
        lines("**The data**", about_data(session), about_file(data) if is_upload else ""),
    ]
    files = [report.attachment] if report and report.attachment else []
    return Reply("\n\n".join(filter(None, sections)), files=files)
