import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from _ext.cache import ROOT
from _ext.driving import browser as launcher, live
from _ext.driving.serving import served

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def site():
    html = ROOT / "_build" / "html"
    assert (html / "index.html").exists(), "build the site first: make book"
    return html


@pytest.fixture(scope="session")
def base(site):
    with served(site) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    """One for each file, since Playwright's event loop would be in the notebooks' way."""
    if not os.environ.get("CI"):
        if launcher.find() is None:
            pytest.skip("no Chromium: install it, or set KBOOK_CHROMIUM")
        if shutil.which("npm") is None:
            pytest.skip("no npm, so the site was built to load its scripts from a CDN")
    with launcher.chromium() as running:
        yield running


@pytest.fixture
def visit(browser, site):
    """Open a page, from disk unless `base` says where it is served.

    `labs` are added to the landing page, which loads much sooner than their chapters.
    Leaving it fails on a request to any other host, and on a console error but a `tolerated` one.
    """

    @contextmanager
    def opened(name, width=1280, base=None, tolerated="\0", labs=(), **options):
        base = base or site.as_uri()
        context = browser.new_context(viewport={"width": width, "height": 900}, **options)
        page, faults = context.new_page(), []
        page.set_default_timeout(90_000)

        def watch(request):
            if request.url.startswith("http") and not request.url.startswith(base):
                faults.append(f"outside request: {request.url}")

        if labs:
            html = {"body": live.page_of_every_lab(site, labs), "content_type": "text/html"}
            page.route("**/index.html*", lambda route: route.fulfill(**html))
        context.on("request", watch)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        try:
            page.goto(f"{base}/{name}")
            yield page
        finally:
            context.close()
        assert [fault for fault in faults if tolerated not in fault] == []

    return opened
