"""Small lessons for tests, and a student's way through them."""

from bot.cogs.lessons.lesson import read_lesson


def lesson_text(*steps, top=""):
    """Each step is its own keys. It gets a title and a text unless it has them."""
    text = f'title = "Mine"\nabout = "A test"\n{top}\n'
    for number, step in enumerate(steps, start=1):
        title = "" if "title =" in step else f'title = "Part {number}"\n'
        say = "" if "say =" in step else 'say = "Look."\n'
        text += f"[[step]]\n{title}{say}{step}\n"
    return text


def lesson_from(*steps, top=""):
    return read_lesson("mine", lesson_text(*steps, top=top).encode())


async def answer(student, step, text):
    return await student.fill(await student.press(step, "Answer"), text)


async def try_task(student, step):
    """Give some answer, right or wrong, if the step asks for one."""
    for label in ("A", "Check"):
        if label in step.buttons:
            return await student.press(step, label)
    return await answer(student, step, "987") if "Answer" in step.buttons else step
