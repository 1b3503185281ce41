"""Routes for a `Walk`. Between them they reach every command, view, button, menu and form.

Each starts from a teacher in a new channel, and can be taken again in the same bot.
"""

from bot.views.catalogue import VIEWS
from tests.support.homework import share, week3

LISTINGS = {"data": "More rows", "history": "newest first"}
COLUMNS_MENU, SHARE_MENU = "Columns to predict from", "Columns to share"
TARGET_MENU = "Choose the target"


async def playground(walk, teacher):
    for line in [
        *["/weights 1 2", "/bias 0.5", "/threshold 0.4", "/lr 0.3", "/probability 1 1"],
        *["/dataset overlap", "/noise 0.4", "/seed 7", "/train 200 animate:true", "/train 1"],
        *["/train 200", "/train 5 batch:1", "/surface true", "/surface false", "/show epochs"],
        *["/features x*y", "/undo"],
    ]:
        shown = await walk.send(teacher, line)
    student = teacher.classmate()
    own = await walk.press(student, shown, "Try it myself")
    for label in ("w1 +", "b −", "Train 1", "Train 10", "Undo"):
        await walk.press(student, own, label)
    await walk.fill(student, own, "Set…", "1", "-1", "0.5")
    await walk.press(student, own, "Details", "The picture")
    await walk.choose(student, own, "Other terms or data", [0])
    await walk.choose(student, own, "Another view", [0])
    await walk.press(teacher, shown, "Train 1", name="“Train 1” on the class model")
    await walk.press(student, await student("/show"), "Copy class model")
    await walk.press(student, own, "Rejoin class", "Sandbox off")
    await walk.send(student, "/sandbox")
    await walk.send(student, "/forget", "would go")
    await walk.send(teacher, "/reset")


async def built_in_data(walk, teacher):
    for name in ("hours", "tumours", "cancer", "penguins", "digits"):
        await walk.send(teacher, f"/dataset {name}")
        await walk.send(teacher, "/fit", name=f"/fit on {name}")
        await walk.send(teacher, "/show checks", name=f"/show checks on {name}")
        await walk.send(teacher, "/export", "report.docx", f"/export on {name}")
    await teacher("/dataset hours")
    await walk.complete(teacher, "predict", "values")


async def help_and_lessons(walk, teacher):
    student = teacher.classmate()
    topics = await walk.send(student, "/help", "New here")
    await walk.choose(student, topics, "What do these commands do?", [0], "/lesson")
    await walk.send(student, "/help log-loss", "How wrong")
    for command, option in [("help", "topic"), ("lesson", "name"), ("dataset", "name")]:
        await walk.complete(student, command, option)
    lessons = await walk.send(student, "/lesson", "Choose a lesson")
    step = await walk.choose(student, lessons, "Choose a lesson", [0])
    await walk.press(student, step, "A", name="“A” in a lesson")
    await walk.press(student, step, "Next")
    await walk.press(student, step, "Back")
    await walk.press(student, await student("/show"), "Continue lesson")
    while "Do it" not in step.buttons:
        step = await student.press(step, "Next")
    await walk.press(student, step, "Do it")
    await walk.press(student, step, "Leave", "You have left")
    await walk.press(student, await student("/lesson"), "Resume")
    step = await student("/lesson thresholds")
    while "Threshold…" not in step.buttons:
        step = await student.press(step, "Next")
    await walk.fill(student, step, "Threshold…", "0.3")
    await walk.send(teacher, "/lesson tour")


async def homework(walk, teacher):
    student = teacher.classmate()
    await share(teacher)
    await walk.send(teacher, "/course add", "is added", "/course add, a lesson", file=week3())
    await walk.send(teacher, "/course get week3", "week3.toml")
    await walk.complete(teacher, "course assign", "lesson")
    notice = await walk.send(teacher, "/course assign week3", "Start")
    step = await walk.press(student, notice, "Start", name="“Start” on homework")
    await student.press(step, "Next")
    while "Show answer" not in step.buttons:
        await walk.fill(student, step, "Answer", "99")
    await walk.press(student, step, "Show answer")
    await student.press(step, "Next")
    await walk.press(student, await student("/weights 1"), "Check")
    await walk.press(student, await student("/lesson week3"), "Start over")
    await walk.send(teacher, "/course report", "marks.csv")
    await walk.send(teacher, "/course remove week3", "is removed")
    await teacher("/course remove clinic.csv")


async def questions(walk, teacher):
    student = teacher.classmate()
    ballot = await walk.send(teacher, "/quiz")
    await walk.press(teacher, ballot, "Revote", "Reveal")
    await walk.press(student, ballot, "A", "You voted", "a vote")
    revealed = await walk.press(teacher, ballot, "Reveal")
    await walk.press(student, revealed, "Details", "**", "“Details” of a question")
    await walk.press(student, revealed, "Try it myself", name="“Try it myself” on a question")
    own = {"question": "Will it move?", "choices": "yes | no", "experiment": "/threshold 0.8"}
    preview = await walk.send(teacher, "/quiz", "Post", "/quiz, a teacher's own", **own)
    await walk.press(teacher, preview, "Post")
    practice = await walk.send(student, "/quiz", name="/quiz, to practise")
    await walk.press(student, practice, "A", name="a practice answer")
    while "Next question" in practice.buttons:
        await student.press(await walk.press(student, practice, "Next question"), "A")
    await walk.press(student, practice, "Another round")


async def challenge(walk, teacher):
    student = teacher.classmate()
    opening = await walk.send(teacher, "/class challenge")
    own = await walk.press(student, opening, "Start", name="“Start” on a challenge")
    await walk.press(student, own, "Submit", "Entered")
    results = await walk.send(teacher, "/class open")
    await walk.press(student, results, "My rank", "1")


async def _pick_target(walk, person, menu, prefix=""):
    if "More columns" in menu.buttons:
        await walk.press(person, menu, "More columns", TARGET_MENU, f"{prefix}“More columns”")
        await person.press(menu, "Previous columns")
    labels = [option["label"] for option in menu.menus[TARGET_MENU]["options"]]
    place = next(place for place, label in enumerate(labels) if "bought" in label)
    name = f"{prefix}menu “{TARGET_MENU}”"
    return await walk.choose(person, menu, TARGET_MENU, [place], "Swap outcome", name)


def _offer(message):
    return next(label for label in message.buttons if label.startswith("Treat "))


async def uploading(walk, teacher, table):
    """It leaves the table as the class model."""
    target, file = table.name("bought"), table.file()
    asked = await walk.send(
        teacher,
        "/upload",
        "A question",
        "/upload, unclear",
        file=table.unclear_file(),
        target=target,
    )
    await walk.press(teacher, await teacher("/fit"), "Show the question", "A question")
    await walk.press(teacher, asked, "1107", name="an answer about a file")
    menu = await teacher("/upload", file=table.unclear_file())
    await walk.press(teacher, menu, "Cancel", "is discarded")
    menu = await walk.send(teacher, "/upload", TARGET_MENU, "/upload, no target", file=file)
    loaded = await _pick_target(walk, teacher, menu)
    await walk.press(teacher, loaded, "Details", "The data", "“Details” of a file")
    await walk.press(teacher, loaded, _offer(loaded), name="“Treat … as categories”")
    await walk.press(teacher, loaded, "Swap outcome")
    asked = await walk.send(teacher, "/upload share:true", "Share with", file=file, target=target)
    await walk.choose(teacher, asked, SHARE_MENU, [0, 1, 2], "Share with")
    await walk.press(teacher, asked, "Share with the class")
    await teacher("/sandbox false")


async def analysing(walk, teacher, table):
    age, income = table.name("age"), table.name("income")
    for line in ["/dataset current holdout:0.2", "/train 200", "/train 5 batch:32"]:
        await walk.send(teacher, line)
    await walk.send(teacher, "/export", "model.json", "/export, before a fit")
    await walk.send(teacher, "/fit l2:1")
    report = await walk.send(teacher, "/fit")
    await walk.press(teacher, report, "Details", "The model", "“Details” of a fit")
    for view in VIEWS:
        if view != "epochs":  # which is for one or two columns
            shown = await walk.send(teacher, f"/show {view}", LISTINGS.get(view))
            if VIEWS[view].refits or view == "effects":
                await walk.press(teacher, shown, "Details", "The picture", f"“Details” of {view}")
    await walk.press(teacher, await teacher("/show data"), "More rows", "Page 2")
    await walk.send(teacher, "/export", "report.docx", "/export, with its report")
    for command, option in [("features", "terms"), ("target", "column"), ("fit", "about")]:
        await walk.complete(teacher, command, option)
    await walk.choose(teacher, await teacher("/show"), COLUMNS_MENU, [0, 1])
    await walk.send(teacher, "/features", terms=f"{age}, {income}, {age}^2")
    await teacher("/sandbox")  # or this tap would wait out the class's rest after the last
    await walk.press(teacher, await teacher("/show"), "Fit")
    await walk.send(teacher, "/predict", values=f"{age}=30, {income}=20000")
    await walk.send(teacher, "/quiz")
    await walk.send(teacher, "/target", column=table.name("region"))
    await walk.send(teacher, "/fit", name="/fit, four classes")
    await walk.send(teacher, "/forget true", "Deleted")


async def course_data(walk, teacher, table):
    prefix, unclear = "course: ", {"file": table.unclear_file(), "target": table.name("bought")}
    asked = await walk.send(teacher, "/course add", "A question", "/course add, unclear", **unclear)
    await walk.press(teacher, asked, "1107", "Share", f"{prefix}an answer about a file")
    await walk.press(teacher, asked, "Cancel", "is discarded", f"{prefix}“Cancel”")
    name = f"{table.name('customers')[:46].strip()}.csv"
    menu = await walk.send(teacher, "/course add", TARGET_MENU, file=table.file(name))
    asked = await _pick_target(walk, teacher, menu, prefix)
    await walk.press(teacher, asked, _offer(asked), "Share", f"{prefix}“Treat … as categories”")
    await walk.press(teacher, asked, "Swap outcome", "Share", f"{prefix}“Swap outcome”")
    await walk.choose(teacher, asked, SHARE_MENU, [0, 1], "Share", f"{prefix}menu “{SHARE_MENU}”")
    await walk.press(teacher, asked, "Share", "is shared", f"{prefix}“Share”")
    await walk.send(teacher, f"/dataset name:{name}", name="/dataset, from the course")
    await walk.send(teacher, f"/course remove name:{name}", "removed", "/course remove")


IN_CLASS = [playground, built_in_data, help_and_lessons, homework, questions, challenge]
ON_A_TABLE = [uploading, analysing, course_data]  # in this order, in one channel
