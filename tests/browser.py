"""Opening our pages in a real Chromium."""

import shutil
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@dataclass
class Opened:
    """`requests` is whatever the page asked for besides itself. None of it is fetched."""

    page: Page
    errors: list[str] = field(default_factory=list)
    requests: list[str] = field(default_factory=list)

    def broken_images(self):
        return self.page.evaluate(
            "[...document.images].filter(i => !i.naturalWidth).map(i => i.alt)"
        )

    def overflows(self, width):
        """Whether the page scrolls sideways in a window this wide."""
        self.page.set_viewport_size({"width": width, "height": 800})
        return self.page.evaluate("document.documentElement.scrollWidth") > width


@contextmanager
def opened(path, width=1200):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "these tests need Chromium on PATH"
    address = Path(path).resolve().as_uri()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=_FLAGS)
        seen = Opened(browser.new_page(viewport={"width": width, "height": 800}))

        def route(asked):
            if asked.request.url == address:
                return asked.continue_()
            seen.requests.append(asked.request.url)
            return asked.abort()

        seen.page.route("**/*", route)
        seen.page.on("console", lambda line: line.type == "error" and seen.errors.append(line.text))
        seen.page.on("pageerror", lambda error: seen.errors.append(str(error)))
        seen.page.goto(address)
        yield seen
        browser.close()
