"""The download and launch links, in a small book that has the real course."""

import os
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup

from _ext import launch
from _ext.cache import ROOT
from _ext.site import wheel
from course import master

CHAPTER = """---
kernelspec: {name: python3, display_name: Python 3}
jupytext: {text_representation: {format_name: myst}}
---
# One
"""
CONFIG = """
only_build_toc_files: true
execute: {execute_notebooks: "off"}
sphinx:
  local_extensions: {_ext.site.downloads: .}
  config: {kbook_launch: {branch: term}}
"""
ADDRESSES = {"GITHUB_REPOSITORY": "ada/book", "KBOOK_HUB": "https://hub.example"}


@pytest.fixture
def build(tmp_path):
    files = {
        "_config.yml": CONFIG,
        "_toc.yml": "format: jb-book\nroot: index\nchapters: [{file: in/one}, {file: in/teach}]",
        "index.md": "# Cover\n\n:::{downloads}\n:::\n",
        "in/one.md": CHAPTER,
        "in/teach.md": "# Teaching\n\n:::{assignments}\n:::\n",
    }
    (tmp_path / "in").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    for folder in ("_ext", "course", "kbook", "kbook_labs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for file in ("references.bib", *wheel.METADATA):
        shutil.copy(ROOT / file, tmp_path)
    plain = {k: v for k, v in os.environ.items() if not k.startswith(("KBOOK_", "GITHUB_"))}
    plain["PATH"] = ""  # so there is no npm

    def run(variables):
        main = "from jupyter_book.cli.main import main; main()"
        command = [sys.executable, "-c", main, "build", ".", "-W"]
        return subprocess.run(
            command, cwd=tmp_path, env=plain | variables, capture_output=True, text=True
        )

    return run


def offers(page):
    """Each bar of links, as text and address. A download must lead to a file."""
    bars = BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser").select(".kb-offers")
    for bar in bars:
        assert (page.parent / bar.select_one("a[download]")["href"]).is_file()
    return [{link.text: link["href"] for link in bar.select("a")} for bar in bars]


def test_the_package_is_offered_and_launch_links_and_the_pdf_come_and_go(build, tmp_path):
    site, pdf = tmp_path / "_build/html", tmp_path / "_build/kbook.pdf"
    pages = site / "in"
    pdf.parent.mkdir()
    pdf.write_bytes(b"%PDF")
    for variables, count in ((ADDRESSES, 3), ({}, 0)):
        result = build(variables)
        assert result.returncode == 0, result.stdout + result.stderr
        links = launch.read({"branch": "term"}, variables).links
        assert len(links("one.ipynb")) == count
        assert offers(pages / "one.html") == [
            {"Download the notebook": "../notebooks/one.ipynb"}
            | links("one.ipynb")
            | {"How to run it": "../index.html#run-it-yourself"}
        ]
        files = [f"assignments/{name}.ipynb" for name in master.names()]
        wanted = [{"Download the notebook": f"../{file}"} | links(file) for file in files]
        assert offers(pages / "teach.html") == wanted
        teaching = (pages / "teach.html").read_text(encoding="utf-8")
        assert ("<p>Binder forgets your work" in teaching) == bool(variables)
        cover = BeautifulSoup((site / "index.html").read_bytes(), "html.parser")
        offered = [link["href"] for link in cover.select(".kb-downloads a")]
        assert ("kbook.pdf" in offered) == (site / "kbook.pdf").exists() == pdf.exists()
        pdf.unlink(missing_ok=True)
    assert "<strong>Assignment 1. " in teaching
    assert [file.name for file in (tmp_path / "_build/notebooks").iterdir()] == ["one.ipynb"]

    archive, package = offered
    with ZipFile(site / archive) as zipped:
        zipped.extractall(tmp_path / "_reader")
    folder = tmp_path / "_reader/notebooks"
    held = {file.name: file.read_bytes() for file in folder.iterdir()}
    assert set(held) == {"one.ipynb", "README.md", "requirements.txt", package}
    assert held["requirements.txt"].decode() == f"./{package}[lab]\n"
    assert held[package] == (site / package).read_bytes()
    with ZipFile(folder / package) as zipped:
        assert {"kbook/display/still.py", "kbook_labs/price/labs.py"} <= set(zipped.namelist())
