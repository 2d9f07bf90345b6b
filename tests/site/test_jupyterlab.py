"""What `make lab` starts: a real JupyterLab on loopback, driven by Chromium."""

import io
import os
import re
import secrets
import subprocess
import sys
import time

import nbformat
import numpy as np
import pytest
from nbformat import v4
from PIL import Image
from playwright.sync_api import expect

from _ext import jupyter
from _ext.cache import ROOT

PATIENCE = 120_000
#: Another environment's Python, to try an installation such as Binder's.
PYTHON = os.environ.get("KBOOK_LAB_PYTHON", sys.executable)
FLAGS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--expose-app-in-browser",
    "--LabApp.news_url=",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
PIXELS = """async image => {
  await image.decode();
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [image.naturalWidth, image.naturalHeight];
  canvas.getContext("2d").drawImage(image, 0, 0);
  return canvas.toDataURL();
}"""


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    """The address, the token and the reader's folder."""
    home, token = tmp_path_factory.mktemp("jupyter"), secrets.token_hex()
    folder, log = home / "my notebooks", home / "log"
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    variables = {name: str(home / name) for name in places} | {"JUPYTER_TOKEN": token}
    with log.open("w", encoding="utf-8") as output:
        process = subprocess.Popen(
            [PYTHON, "-m", "_ext.jupyter", "--folder", str(folder), *FLAGS],
            cwd=ROOT,
            env=os.environ | variables,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + PATIENCE / 1000
        while not (found := re.search(r"(http://127[\d.:]+/)lab", log.read_text(encoding="utf-8"))):
            assert process.poll() is None and time.monotonic() < deadline, log.read_bytes()
            time.sleep(0.2)
        yield found[1], token, folder
    finally:
        process.terminate()
        try:
            process.wait(20)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


@pytest.fixture
def open_notebook(browser, server):
    address, token, _ = server
    context = browser.new_context(viewport={"width": 1280, "height": 1700})
    context.route(lambda url: not url.startswith(address), lambda route: route.abort())
    context.set_default_timeout(PATIENCE)

    def opened(name):
        page = context.new_page()
        page.goto(f"{address}lab/tree/{name}?token={token}&reset")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
        )
        return page

    yield opened
    context.close()


def command(page, name, **arguments):
    page.evaluate("async call => { await jupyterapp.commands.execute(...call) }", [name, arguments])


def write(server, name, *sources):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [v4.new_code_cell(source) for source in sources]
    nbformat.write(v4.new_notebook(cells=cells, metadata=kernel), server[2] / name)


def check_that_a_slider_changes_exactly_one_picture(cell):
    pictures, readout = cell.locator(".jp-OutputArea img"), cell.locator(".kb-readout")

    def after(action):
        said, source = readout.text_content(), pictures.get_attribute("src")
        action()
        expect(readout).not_to_have_text(said, timeout=PATIENCE)
        expect(pictures).not_to_have_attribute("src", source, timeout=PATIENCE)
        assert pictures.count() == 1
        return pictures.evaluate(PIXELS)

    def drag():
        handle = cell.locator(".noUi-handle").first
        handle.drag_to(cell.locator(".noUi-base").first, target_position={"x": 5, "y": 1})

    first = pictures.evaluate(PIXELS)
    assert after(drag) != first
    assert after(cell.get_by_role("button", name="Reset").click) == first


def test_a_lab_moves_follows_the_theme_and_says_when_its_kernel_has_gone(open_notebook, server):
    drawn = 'kbook.draw(*kbook.labs.get("lemma-2")().panels, description="Two")'
    write(server, "lab.ipynb", 'import kbook\nkbook.show("lemma-2")', drawn)
    page = open_notebook("lab.ipynb")
    command(page, "notebook:run-all-cells")
    pictures = page.locator(".jp-OutputArea img")
    expect(pictures).to_have_count(2, timeout=PATIENCE)
    check_that_a_slider_changes_exactly_one_picture(page.locator(".jp-Cell").first)
    for theme, paper, ink in (("Light", 255, 0), ("Dark", 17, 255)):
        command(page, "apputils:change-theme", theme=f"JupyterLab {theme}")
        page.locator(f'body[data-jp-theme-name="JupyterLab {theme}"]').wait_for(state="attached")
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        for picture in pictures.all():
            grey = np.asarray(Image.open(io.BytesIO(picture.screenshot())).convert("L"), dtype=int)
            assert np.median(grey) == pytest.approx(paper, abs=2)
            assert abs(grey - ink).min() < 70
    expect(page.locator(".kb-stopped")).to_have_count(1, timeout=PATIENCE)
    expect(page.locator(".kb-stopped")).to_be_hidden()
    command(page, "docmanager:save")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    page.close()

    page = open_notebook("lab.ipynb")
    error = page.get_by_text("model not found")
    error.wait_for(state="attached")
    expect(error).to_be_hidden()
    expect(page.get_by_text("Run this cell to start it")).to_be_visible()


def test_a_chapter_links_to_another_and_is_still_updated_if_only_saved(open_notebook, server):
    path = server[2] / "3-covering.ipynb"
    handed = path.read_bytes()
    page = open_notebook(path.name)
    command(page, "docmanager:save")
    page.get_by_role("link", name="Lemma A", exact=True).first.click()
    statement = page.locator(".jp-Notebook:visible blockquote strong", has_text="Lemma A.")
    expect(statement).to_be_in_viewport(timeout=PATIENCE)
    assert "2-preliminaries.ipynb" in page.url
    page.close()
    assert path.read_bytes() != handed
    newer = handed.replace(b"kernel", b"Kernel", 1)
    assert jupyter.hand_out({path.name: newer}, path.parent) == []
    assert path.read_bytes() == newer
