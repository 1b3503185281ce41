import re

from bot.cogs.lessons.lesson import LESSONS

TAPS = {
    "Mend it by hand": ["w1 +"] * 4 + ["b −"] * 2,
    "Mend it by training": ["Train 10"] * 6,
    "Beat XOR": ["Train 10"],
}


async def test_the_tour_and_its_tasks_can_be_done_by_taps_alone(student):
    message = await student("/lesson name:tour")
    for step in LESSONS["tour"].steps[:-1]:
        assert step.title in message.text
        if step.title == "Beat XOR":
            message = await student.choose(message, "Terms x, y and x·y")
        for label in TAPS.get(step.title, []):
            message = await student.press(message, label)
        label = "Check" if step.goal else "A" if step.choices else "Do it"
        message = await student.press(message, label)
        assert message.image and len(re.findall(r"\S*\w\S*", message.text)) <= 90
        message = await student.press(message, "Next")
    assert "3 of 3" in message.text
