"""`logitbot demo` in a real Chromium."""

import contextlib
import re
import shutil
import subprocess
import sys

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
MESSAGES = "#channel-layout article[data-message-id]"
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


def type_command(page, name, *values):
    """Type a command and its required options, as a person does, and wait for the answer."""
    before = page.locator(MESSAGES).last.get_attribute("data-message-id")
    page.locator("#channel-composer-input").click()
    page.keyboard.type(f"/{name}")
    page.get_by_role("option").filter(has_text=f"/{name}").first.click()
    for index, value in enumerate(values):
        page.locator(".command-option-input").nth(index).fill(str(value))
    page.locator("#send-message").click()
    page.wait_for_function(
        "([all, id]) => [...document.querySelectorAll(all)].at(-1).dataset.messageId != id",
        arg=[MESSAGES, before],
    )
    return page.locator(MESSAGES).last
