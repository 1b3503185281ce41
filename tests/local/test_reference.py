from bot.local.simulation import simulate
from docs.make_reference import PAGE, reference


async def test_the_command_reference_matches_the_command_tree():
    async with simulate() as simulation:
        current = reference(simulation.bot)
    assert PAGE.read_text(encoding="utf-8") == current, "run `make docs`"
