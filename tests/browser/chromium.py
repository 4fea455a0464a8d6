"""Finding a browser, and keeping it off the network."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# Answers nothing but loopback, without the cost of routing every request through Python.
OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"


class NoBrowser(Exception):
    pass


def _executable(playwright):
    found = os.environ.get("QW_CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
    if found:
        return found
    own = playwright.chromium.executable_path
    if not Path(own).exists():
        command = [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]
        subprocess.run(command, capture_output=True, timeout=300, check=False)
    return own


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(
                executable_path=_executable(playwright), args=[OFFLINE, "--disable-gpu"]
            )
        except Exception as error:
            raise NoBrowser(str(error).splitlines()[0]) from None
        yield browser
        browser.close()


def new_page(browser, **options):
    """A page that notes its script errors in `.errors`, and outside requests in `.outside`."""
    page = browser.new_context(
        **{"viewport": {"width": 1400, "height": 1000}, **options}
    ).new_page()
    page.set_default_timeout(60_000)
    page.errors, page.outside = [], []

    def note(request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and address.hostname not in {"127.0.0.1", "localhost"}:
            page.outside.append(request.url)

    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("request", note)
    return page
