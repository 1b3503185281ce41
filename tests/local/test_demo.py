import asyncio

import pytest

from tests.support.browser import CHROMIUM, demo_page, type_command


@pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium on the PATH")
async def test_typing_train_in_the_browser_shows_a_picture(tmp_path):
    def browse():
        with demo_page(tmp_path) as page:
            assert "no column" in type_command(page, "features", "z").inner_text()
            message = type_command(page, "train", 50)
            picture = message.locator("img.attachment-image").element_handle()
            page.wait_for_function("image => image.naturalWidth > 0", arg=picture)
            return message.inner_text(), picture.evaluate("image => image.naturalWidth")

    text, width = await asyncio.to_thread(browse)  # Playwright runs an event loop of its own
    assert "epoch 50" in text and width >= 800
