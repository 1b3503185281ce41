"""From command to picture: logitbot beside the pyplot bot, taking turns in one run."""

import asyncio
import random
import time
from statistics import median

from benchmarks.harness import header, row, running
from tests.support.line import Line
from tests.support.loopback import Message
from tests.support.people import Person

Timing = tuple[float, Message]


async def turn(person: Person) -> Message:
    answer = await person(f"/weights {random.uniform(-5, 5)} {random.uniform(-5, 5)}")
    assert answer.image, answer.text
    return answer


async def reply(person: Person) -> Timing:
    start = time.perf_counter()
    answer = await turn(person)
    return time.perf_counter() - start, answer


async def surface(person: Person) -> Timing:
    await person("/surface")
    timing = await reply(person)
    await person("/surface")
    return timing


async def burst(person: Person) -> Timing:
    people = [person.classmate(channel=person.channel + n % 30) for n in range(300)]
    start = time.perf_counter()
    answers = await asyncio.gather(*map(turn, people))
    seconds = time.perf_counter() - start
    return seconds, sorted(answers, key=lambda answer: len(answer.image))[len(answers) // 2]


async def animation(person: Person) -> Timing:
    await turn(person)
    start = time.perf_counter()
    answer = await person("/train 200 animate:true")
    return time.perf_counter() - start, answer


# Each job, its rounds, and whether it goes over a school's line.
JOBS = [
    *[(reply, 41, False), (surface, 15, False), (burst, 1, False), (animation, 5, False)],
    *[(reply, 15, True), (burst, 1, True)],
]


async def main() -> None:
    async with running() as ours, running("benchmarks.pyplot_bot") as theirs:
        people = [ours.teacher(), theirs.teacher()]
        for person in people:
            await asyncio.gather(*(turn(person.classmate()) for _ in range(10)))
        header("Job", "logitbot (ms)", "pyplot (ms)", "Ratio", "Bytes, as a share of pyplot's")
        for job, rounds, is_far in JOBS:
            for person in people:
                person.discord.line = Line() if is_far else None
            pairs = [[await job(person) for person in people] for _ in range(rounds)]
            row(
                f"{job.__name__}, over a school's line" if is_far else job.__name__,
                *(f"{median(pair[side][0] for pair in pairs) * 1000:,.0f}" for side in (0, 1)),
                f"{median(b[0] / a[0] for a, b in pairs):.1f}×",
                f"{median(len(a[1].image) / len(b[1].image) for a, b in pairs):.2f}",
            )


if __name__ == "__main__":
    asyncio.run(main())
