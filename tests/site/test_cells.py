"""Using the cells, in Chromium: the editor, Stop, files and stored edits.

The site is served under a sub-path.
"""

import json
import re
from itertools import takewhile

import nbformat
from playwright.sync_api import expect

from _ext import contents
from _ext.cache import ROOT
from _ext.driving.cells import find, output, press, run, stale, store, unfold, wait, write
from _ext.site.assets import NPM
from kbook import covers, datasets, learn
from kbook.kernels import Gaussian

PAGE = "chapters/3-covering.html"


def test_a_reader_checks_lemma_2_on_their_own_points_by_keyboard_and_comes_back(visit, base):
    points = [[0, 1], [2, 3], [1, 1], [0, 0.5]]
    with visit("index.html", base=base) as page:
        requests = []
        page.context.on("request", lambda request: requests.append(request.url))
        page.goto(f"{base}/{PAGE}")
        cell = find(page, "links = [")
        before = output(cell)
        assert not [url for url in requests if "/python/" in url]

        cell.get_by_role("button", name="Edit").focus()
        page.keyboard.press("Enter")
        expect(cell.get_by_role("textbox")).to_be_focused()
        assert [url.rpartition("/")[2] for url in requests if "/python/" in url] == ["editor.js"]
        page.keyboard.press("Shift+End")
        page.keyboard.type(f"x = {points}")
        assert stale(cell)
        page.keyboard.press("Shift+Enter")
        assert wait(cell) == "done" and not stale(cell)
        bound = covers.lemma2(Gaussian(1.0)(points), Gaussian(1.3)(points)).right
        mine = output(cell)
        assert f"{bound:.4f}" in mine and "n = 4: holds" in mine
        page.keyboard.press("Tab")
        assert cell.locator(".kb-bar :focus").count() == 1

        page.add_style_tag(content="* { transition: none !important }")
        page.locator(".katex").evaluate_all(
            "all => all.forEach((tex) => tex.remove())"
        )  # for speed
        page.add_script_tag(path=NPM / "node_modules/axe-core/axe.min.js")
        for theme in ("light", "dark"):
            page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
            assert cell.evaluate("async (cell) => (await axe.run(cell)).violations") == []

        page.reload()
        assert f"x = {points}" in cell.text_content() and stale(cell)
        assert page.url == f"{base}/{PAGE}"

        with page.expect_download() as download:
            page.get_by_role("button", name="Download with my edits").click()
        notebook = nbformat.read(download.value.path(), as_version=4)
        nbformat.validate(notebook)
        released = nbformat.reads(page.request.get(f"{base}/notebooks/3-covering.ipynb").text(), 4)
        pairs = zip(notebook.cells, released.cells, strict=True)
        (changed,) = [ours.source for ours, theirs in pairs if ours != theirs]
        assert changed.startswith(f"x = {points}\nK, K_tilde")

        press(cell, "Reset")
        assert output(cell) == before and not stale(cell)
        press(cell, "Undo")
        page.get_by_role("button", name="Reset the page").click()
        assert page.evaluate("Object.keys(localStorage).filter((key) => /^kbook/.test(key))") == []
        page.locator("#your-edits").get_by_role("button", name="Undo").click()
        page.reload()
        assert f"x = {points}" in cell.text_content()


def test_an_edit_outdates_what_is_below_it_and_errors_and_loops_lose_nothing(visit, base):
    with visit(PAGE, base=base) as page:
        above, first, second, third = unfold(page)[1:5]
        built = output(third)
        write(first, "mine = [1]")
        write(second, "mine.append(2)\nprint('<b>bold</b>', mine)")
        for _ in range(2):
            assert run(second) == "done" and output(second) == "<b>bold</b> [1, 2]\n"
        assert second.locator("[data-output] b").count() == 0

        write(first, "mine = [3]\nprint(1 / 0)")
        assert stale(second) and stale(third) and not stale(above)
        assert run(second) == "error" and "an earlier cell stopped" in output(second)
        assert output(first) == "Line 2: print(1 / 0)\nZeroDivisionError: division by zero"

        write(first, "mine = [3]\nprint('started')\nwhile True: pass")
        press(second, "Run")
        expect(second.get_by_role("status")).to_contain_text("Running the cells above: 3 of 3")
        expect(second.get_by_role("progressbar")).to_be_visible()
        press(first, "Run")
        press(second, "Stop")
        assert wait(first) == wait(second) == "stopped"
        assert "while True: pass" in first.get_by_role("textbox").text_content()

        write(first, "while True: print('again and again')")
        assert run(first) == "error"
        assert "cut off" in output(first) and len(output(first)) < 21_000
        page.get_by_role("button", name="Reset the page").click()
        assert output(third) == built and page.locator("[data-stale]").count() == 0

        starter = find(page, "K_tilde=...")
        for K_tilde, verdict in (("[[1, 0], [0, 1]]", "wrong"), ("[[1, -1], [-1, 1]]", "correct")):
            write(starter, f'kbook.check("3.1", K=np.ones((2, 2)), K_tilde={K_tilde}, f=[1, 1])')
            assert run(starter) == "done"
            assert starter.locator(".kb-feedback").get_attribute("data-verdict") == verdict


def test_a_file_from_disk_gets_its_certificate_by_touch_and_never_leaves(visit, base, tmp_path):
    problem, file = datasets.rings(80), tmp_path / "my rings é.csv"
    sides = ["inner" if label > 0 else "outer" for label in problem.y]
    rows = [f"{a:.3f};{b:.3f};{side}" for (a, b), side in zip(problem.X, sides, strict=True)]
    file.write_text("\r\n".join(["a;b;state", *rows]).replace(".", ","), encoding="utf-8")
    table = datasets.load(file, label="state")
    phone = {"width": 390, "has_touch": True, "is_mobile": True}
    with visit("chapters/10-certificates.html", base=base, **phone) as page:
        requests = []
        page.context.on("request", lambda request: requests.append(request))
        cell, writer = find(page, "datasets.load("), find(page, "folder = Path(")
        _, *codes = [code for code, _ in contents.cells(ROOT / "chapters/10-certificates.md")]
        above = takewhile(lambda code: "folder = Path(" not in code, codes)
        store(page, [(code, "pass") for code in above])  # they are slow, and run in another test
        source = cell.locator("pre").first.text_content()
        cell.get_by_role("button", name="Edit").tap()
        write(cell, re.sub(r"load\([^,]+", f'load("{file.name}"', source))
        assert run(cell) == "error" and "Add a file" in output(cell)

        def add(path, said):
            with page.expect_file_chooser() as chooser:
                cell.get_by_role("button", name="Add a file").tap()
            chooser.value.set_files(path)
            expect(cell.get_by_role("status")).to_contain_text(said)

        with (tmp_path / "large.csv").open("wb") as large:
            large.truncate(51_000_000)
        add(large.name, "50 MB")
        add(file, file.name)
        assert stale(cell)
        cell.get_by_role("button", name="Run").tap()
        assert wait(cell) == "done"
        assert f"{learn.certify(table, seed=0).bound:.3f}"[:-1] in output(cell)

        code = writer.locator("pre").first.text_content()
        write(writer, re.sub("pears = .*", f'pears = Path("{file.name}")', code))
        write(cell, "print(len(pears.read_bytes()))")
        assert run(cell) == "done" and output(cell) == f"{file.stat().st_size}\n"
        assert {request.method for request in requests} == {"GET"}
        assert not [request.url for request in requests if "rings" in request.url]
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_edits_of_format_1_find_their_cells_in_a_new_edition_or_are_shown(visit, base):
    """Readers' browsers hold entries of this form. They must go on opening."""
    with visit(PAGE, base=base) as page:
        same, revised = find(page, "covers.convex_net("), find(page, "links = [")
        codes = [cell.locator("pre").first.text_content().strip() for cell in (same, revised)]
        entries = {
            "1 {} a": {"original": codes[0], "source": "print('one')"},
            "1 {} b": {
                "original": codes[1].replace("1.3", "1.5") + "\nK",
                "source": "print('two')",
            },
            "1 {} c": {"original": "a cell that has gone", "source": "print('<i>three</i>')"},
            "1 {} d": "not an edit",
            "2 {} e": {"original": codes[0], "source": "print('of a later format')"},
        }
        path = page.evaluate("location.pathname").removesuffix(".html")
        stored = {f"kbook-edit {key.format(path)}": json.dumps(e) for key, e in entries.items()}
        other = page.context.new_page()
        other.goto(f"{base}/index.html")
        other.evaluate("stored => Object.assign(localStorage, stored) && null", stored)
        for _ in ("as another tab stores them", "after a reload"):
            expect(page.locator("#your-edits pre")).to_have_text("print('<i>three</i>')")
            expect(same.locator("pre").first).to_have_text("print('one')")
            expect(revised.locator("pre").first).to_have_text("print('two')")
            assert "earlier edition" in revised.get_by_role("status").text_content()
            page.reload()
        edits = page.locator("#your-edits")
        with page.expect_download() as download:
            edits.get_by_role("button", name="Download with my edits").click()
        notebook = nbformat.read(download.value.path(), as_version=4)
        nbformat.validate(notebook)
        assert sum(cell.source.startswith("print('") for cell in notebook.cells) == 3
        edits.get_by_role("button", name="Reset the page").click()
        left = page.evaluate("Object.keys(localStorage).filter((key) => /^kbook/.test(key))")
        assert sorted(key[-1] for key in left) == ["d", "e"]


def test_from_disk_or_with_no_storage_a_cell_says_what_it_cannot_do(visit):
    with visit(PAGE) as page:
        page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
        cell = find(page, "links = [")
        write(cell, "print(1)")
        assert "will not keep" in cell.get_by_role("status").text_content()
        assert run(cell) == "failed" and "make serve" in cell.get_by_role("status").text_content()
        assert cell.get_by_role("textbox").text_content() == "print(1)"
