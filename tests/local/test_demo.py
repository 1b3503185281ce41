import asyncio

import pytest

from tests.support.browser import (
    CHROMIUM,
    PICTURE,
    answer_to,
    demo_page,
    type_line,
    wait_until_on_screen,
)


@pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium on the PATH")
@pytest.mark.parametrize("size", [(1280, 720), (360, 740)], ids=["desktop", "phone"])
async def test_a_newcomer_types_whole_lines_and_sees_each_answer(tmp_path, size):
    def browse():
        with demo_page(tmp_path, *size) as page:
            for line, paste, said in [
                ("/train 50", False, "log-loss"),
                ("/weights w1:2 w2:−1.25", True, "1.25"),
                ("/surface", False, "log-loss"),
                ("/lesson name:tour", False, "· 1/"),
            ]:
                reply = type_line(page, line, paste)
                wait_until_on_screen(page, reply.locator(PICTURE))
                assert said in reply.inner_text().lower()
            reply = type_line(page, "/sandbox")
            wait_until_on_screen(page, reply.locator(PICTURE))
            reply.get_by_role("combobox").last.click()
            reply.get_by_role("option", name="sigmoid").first.click()
            reply.get_by_text("Accuracy").wait_for(state="detached")
            for line, said in [
                ("/weights 9", "w1 must be a number from −5 to 5"),
                ("/tarin 5", "Did you mean “train”?"),
                ("/upload target:passed", "To pick a file"),
                ("/features z", "no column"),
            ]:
                reply = type_line(page, line)
                wait_until_on_screen(page, reply)
                assert said in reply.inner_text() and "Only you" in reply.inner_text()

    await asyncio.to_thread(browse)  # Playwright runs an event loop of its own


@pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium on the PATH")
async def test_a_line_sent_while_the_page_is_busy_runs_once_and_pictures_come_unchanged(tmp_path):
    def browse():
        with demo_page(tmp_path) as page:
            served, held = [], []
            page.on("response", served.append)
            reply = type_line(page, "/train 5")
            page.route("**/api/action", lambda route: held.append(route), times=1)
            reply.get_by_role("button", name="Train 10").click()
            page.locator("#channel-composer-input").click()
            page.keyboard.insert_text("/train 100")
            page.keyboard.press("Enter")
            page.keyboard.press("Enter")
            reply = answer_to(page, held[0].continue_)
            wait_until_on_screen(page, reply.locator(PICTURE))
            assert "epoch 115" in reply.inner_text()
            assert "epoch 116" in type_line(page, "/train 1").inner_text()
            pictures = [r.headers for r in served if "/api/assets/" in r.url and r.ok]
            assert pictures and not any("x-media-kind" in p for p in pictures), "re-encoded"
            assert all("x-display-height" in p for p in pictures)

    await asyncio.to_thread(browse)
