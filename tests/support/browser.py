"""`logitbot demo` in a real Chromium."""

import contextlib
import re
import shutil
import subprocess
import sys

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
MESSAGES = "#channel-layout article[data-message-id]"
PICTURE = "img.attachment-image, img.gallery-image"
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextlib.contextmanager
def demo_page(folder, width=1100, height=1000):
    from playwright.sync_api import sync_playwright

    command = [sys.executable, "-m", "bot", "demo", "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as demo:
        try:
            address = re.search(r"http://127\.0\.0\.1\S+", demo.stdout.readline())[0]
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
                page = browser.new_page(viewport={"width": width, "height": height})
                page.goto(address)
                yield page
        finally:
            demo.terminate()


def type_line(page, line, paste=False):
    """Type a line key by key, or paste it, then press Enter and wait for the answer."""
    page.locator("#channel-composer-input").click()
    (page.keyboard.insert_text if paste else page.keyboard.type)(line)
    return answer_to(page, lambda: page.keyboard.press("Enter"))


def answer_to(page, act):
    """Do something, and wait for a new message."""
    before = page.locator(MESSAGES).last.get_attribute("data-message-id")
    act()
    page.wait_for_function(
        "([all, id]) => [...document.querySelectorAll(all)].at(-1).dataset.messageId != id",
        arg=[MESSAGES, before],
    )
    return page.locator(MESSAGES).last


def wait_until_on_screen(page, part):
    """Wait until all of an element is in view, and loaded if it is a picture."""
    page.wait_for_function(
        """part => {
            const box = part.getBoundingClientRect();
            const view = document.querySelector("#channel-timeline").getBoundingClientRect();
            return part.naturalWidth !== 0 && box.height > 10
                && box.top >= Math.max(view.top, 0) - 1
                && box.bottom <= Math.min(view.bottom, innerHeight) + 1
                && box.left >= 0 && box.right <= innerWidth;
        }""",
        arg=part.element_handle(),
    )
