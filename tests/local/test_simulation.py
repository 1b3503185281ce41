import time

from bot.local.simulation import simulate


async def test_the_simulated_server_lives_today_so_that_due_dates_read_rightly():
    day = 86400
    async with simulate() as simulation:
        assert abs(simulation.env.now().timestamp() - time.time()) < day
