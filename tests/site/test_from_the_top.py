"""The page's Python agrees with native Python: in a lab, and in a run of cells from the top."""

import json
import math
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from _ext import contents
from _ext.driving import live
from _ext.driving.cells import find, output, press, run, stale, store, unfold, write
from kbook import labs

#: Put a chapter's cells in place of the page's own, so that one start of Python serves every test.
BRING = """async (address) => {
  const CELLS = "[data-cell], [data-lacks]", html = await (await fetch(address)).text();
  const cells = new DOMParser().parseFromString(html, "text/html").querySelectorAll(CELLS);
  localStorage.clear();
  for (const old of document.querySelectorAll(CELLS)) old.remove();
  document.querySelector("article").append(...cells);
  for (const cell of cells) cell.querySelectorAll(".kb-picture").forEach(kbook.drawPicture);
  (0, eval)(await (await fetch("../_static/chapter.js")).text());
}"""
#: Run each cell once. What it shows is its text, its tables' cells, and the data of its pictures.
RUN_ALL = """async () => {
  const shown = (cell) => [...cell.querySelectorAll(".cell_output > div")].map((part) => {
    const picture = part.querySelector(".kb-picture");
    if (picture) return [picture.querySelectorAll("svg.kb-plot").length, picture.dataset.panels];
    const text = (part.querySelector("pre") ?? part).textContent;
    return [part.querySelectorAll("td").length, text.trim()];
  });
  const found = [];
  for (const cell of document.querySelectorAll("[data-cell]")) {
    const native = shown(cell), stop = cell.querySelector("[data-do=stop]");
    cell.querySelector("[data-output]").replaceChildren();
    cell.querySelector("[data-do=run]").click();
    while (!stop.hidden) await new Promise((resolve) => setTimeout(resolve, 10));
    found.push([cell.querySelector("pre").textContent, cell.dataset.status, shown(cell), native]);
  }
  return found;
}"""
COMPUTE = """async (asked) => {
  await kbook.python.load(() => {});
  const found = {};
  for (const [id, values] of Object.entries(asked)) {
    const {error, sides, scene} = await kbook.python.compute(id, values);
    found[id] = error ? [[], error] : [sides, scene.readout];
  }
  return found;
}"""
NUMBER = re.compile(r"(-?\d+(?:\.\d+)?)")
#: A new Python that shares no code with the page's. An assertion is evaluated and stops nothing.
NATIVE = """
import ast, contextlib, io, json, sys
class Lenient(ast.NodeTransformer):
    def visit_Assert(self, node): return ast.copy_location(ast.Expr(node.test), node)
space = {"__name__": "__main__"}
for source in json.load(sys.stdin):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(compile(Lenient().visit(ast.parse(source)), "cell", "exec"), space)
sys.stdout.buffer.write(printed.getvalue().encode())
"""
#: Changes that no reading of names would follow, to every kind of state.
EDITS = [
    "alias = mine; alias *= {n}",
    "def scale(x): x += {n}\nscale(mine)",
    "for row in mine: row *= {n}",
    "def remember(): history.append({n})\nremember()",
    "history.append({n}); last = history.pop(0)",
    "np.random.seed({n})",
    "history.append(np.random.randint(100))",
    "np.set_printoptions(precision={n})",
    "random.seed({n})",
    "os.environ['MINE'] = '{n}'",
    "np.savetxt('k.txt', mine + {n})",
    "print({n}, file=log)",
    "np.mine = kbook.Claim.mine = {n}",
    "history.append(next(counter))",
    "history.append(cached({n}))",
    "globals()['made_{n}'] = 0.5",
]
SET_UP = """
import functools, itertools, os, random
mine, history, counter = np.ones((2, 2)) / 7, [], itertools.count()
cached = functools.cache(lambda n: len(history))
np.random.seed(0); random.seed(0); np.savetxt("k.txt", mine)
"""
#: No snapshot can hold an open file, so a run must then start further up.
OPEN = "log = open('log.txt', 'a')"
PROBE = """
print(mine, history, np.random.rand(), random.random(), os.environ.get("MINE"), next(counter))
(log := globals().get("log") or open("log.txt", "w")).flush()
print(np.loadtxt("k.txt"), open("log.txt").read())
print(getattr(np, "mine", 0), vars(kbook.Claim).get("mine"))
for name, value in sorted(globals().items()):
    if isinstance(value, float | np.ndarray) and np.asarray(value).dtype.kind == "f":
        print(name, f"{np.abs(value).sum():z.3f}"[:7])
"""


@pytest.fixture(scope="module")
def bring(browser, base):
    page, faults = browser.new_page(), []
    page.set_default_timeout(90_000)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.goto(f"{base}/chapters/playground.html")

    def chapter(stem):
        page.evaluate(BRING, f"{stem}.html")
        return page

    yield chapter
    page.close()
    assert faults == []


@pytest.fixture
def page(bring):
    unfold(page := bring("9-rademacher"))
    return page


@pytest.fixture
def cells(page):
    """A cell of chapter 9, and a later one."""
    return [find(page, text) for text in ("khintchine(base", "convex_average(base, q=2")]


def agree(ours, native):
    """Text is the same. A picture's places, in thousandths of an axis, may round the other way."""
    if not ours.startswith('[{"frame"'):
        return ours == native
    first, second = NUMBER.split(ours), NUMBER.split(native)
    near = all(
        math.isclose(float(a), float(b), abs_tol=1)
        for a, b in zip(first[1::2], second[1::2], strict=False)
    )
    return first[::2] == second[::2] and near


def native(sources):
    """What the last of these cells prints."""
    command, cells = [sys.executable, "-c", NATIVE], json.dumps(sources).encode()
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(command, input=cells, cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def printed(cell):
    assert run(cell) == "done", output(cell)
    return "".join(cell.locator("[data-output] .stream").all_text_contents())


@pytest.mark.parametrize("source", contents.notebooks(), ids=lambda page: page.stem)
def test_every_cell_shows_what_native_python_showed(bring, source):
    page = bring(source.stem)
    found, wrong = page.evaluate(RUN_ALL), []
    elsewhere = page.locator(".kb-elsewhere").all_text_contents()
    assert len(found) + len(elsewhere) == len(contents.cells(source))
    assert all(re.search("needs (scikit-learn|pandas|cvxpy).*notebook", s) for s in elsewhere)
    for code, status, ours, built in found:
        same = [n for n, _ in ours] == [n for n, _ in built] and all(
            agree(a, b) for (_, a), (_, b) in zip(ours, built, strict=True)
        )
        if status != "done" or not same:
            wrong.append((code[:200], ours, built))
    assert not wrong, "\n\n".join(f"{c}\n{str(a)[:900]}\n{str(b)[:900]}" for c, a, b in wrong)


def test_every_lab_off_its_grid_agrees_with_native_python(bring):
    asked = {id: live.off_grid(labs.get(id)) for id in labs.ids()}
    texts = {id: {name: str(v) for name, v in values.items()} for id, values in asked.items()}
    wrong = {}
    for id, (sides, readout) in bring("playground").evaluate(COMPUTE, texts).items():
        claim = labs.get(id)(**asked[id]).claim
        here = [side if math.isfinite(side) else None for side in (claim.left, claim.right)]
        verdict = f'data-verdict="{claim.verdict.name.lower()}"'
        if sides != pytest.approx(here, rel=1e-5, abs=1e-9) or verdict not in readout:
            wrong[id] = (asked[id], sides, here, readout)
    assert wrong == {}


def test_seeded_random_edits_and_resets_give_what_native_python_gives(bring):
    stem = "3-covering"
    (source,) = [page for page in contents.notebooks() if page.stem == stem]
    book, choose = [code for code, _ in contents.cells(source)][:12], random.Random(stem)
    start = [book[0] + SET_UP, *book[1:8], f"{book[8]}\n{OPEN}", *book[9:]]
    sources, page = list(start), bring(stem)
    for first in (1, 5, 3, 1):  # so that some runs start from a snapshot
        for place in choose.sample(range(first, 11), 5):
            possible = [edit for edit in EDITS if place > 8 or "log" not in edit]
            edits = [e.format(n=choose.randint(2, 6)) for e in choose.sample(possible, 3)]
            reset = choose.random() < 0.2
            sources[place] = "\n".join([*([] if reset else edits), start[place]])
        target = choose.randrange(5, 12)
        asked = [*sources[:target], PROBE, *book[target + 1 :]]
        store(page, zip(book, asked, strict=True))
        cell, expected = page.locator("[data-cell]").nth(target), native(asked[: target + 1])
        assert printed(cell) == printed(cell) == expected, asked


def test_a_change_through_a_second_name_reaches_the_books_own_cell(cells):
    first, later = cells
    write(first, "G = base; G *= 0.5\nrademacher.khintchine(base[0], r=3)")
    assert stale(later) and run(later) == "done" and not stale(later) and not stale(first)
    assert "0.3399" in output(later) and "0.4518" in output(later)
    press(first, "Reset")
    assert run(later) == "done" and "0.4807" in output(later) and "0.6389" in output(later)


#: An edit, what a later cell prints, and the right answer.
EFFECTS = [
    ("for K in base[1:]: K *= 0.25", "base[1:].max()", "0.25"),
    ("grown = []\ndef add(): grown.append(1)\nadd()", "grown", "[1]"),
    ("shrunk = [1, 2]\nlast = shrunk.pop()", "shrunk", "[1]"),
    ("np.random.seed(0)", "round(np.random.rand(), 4)", "0.5488"),
    ("np.set_printoptions(precision=2)", "np.ones(1) / 3", "[0.33]"),
    ("open('mine.py', 'w').write('x = 5')\nimport mine", "mine.x", "5"),
    ("class Mine: x = 1\nimport pickle", "pickle.loads(pickle.dumps(Mine())).x", "1"),
    ("", r"'10%\r', end=''); print('20%\r100%'", "100%"),
    ("def halve(K): K *= 0.5\nhalve(base[0])", "base[0].max()", "0.5"),
]


def test_what_a_cell_does_is_there_for_a_later_one(cells):
    first, later = cells
    edits, questions, answers = zip(*EFFECTS, strict=True)
    write(first, "\n".join(edits))
    write(later, "\n".join(f"print({question})" for question in questions))
    assert printed(later).splitlines() == list(answers)


def test_a_variable_from_an_exercises_answer_is_there_for_a_later_cell(page):
    write(page.locator("[data-cell].tag_answer").first, "mine = 7")
    write(last := page.locator("[data-cell]").last, "print(mine)")
    assert printed(last) == "7\n"


def test_reset_undoes_a_change_to_a_module_and_a_lab_never_sees_it(page, cells):
    first, spoilt = cells
    later = find(page, "size, d, gamma = 10**7")
    write(first, "rademacher.additive_bound = lambda *a, **k: 0.0")
    write(spoilt, "np.exp = None\nrademacher.additive_bound(1)")
    assert printed(spoilt) == "0.0\n"
    lab = live.start(page, "playground")
    assert live.ask(lab, live.off_grid(labs.get("playground"))) == "done"
    assert printed(spoilt) == "0.0\n"
    press(first, "Reset")
    press(spoilt, "Reset")
    assert page.locator("[data-stale]").count() == 0
    assert "0.1383" in printed(later) and later.locator(".kb-note").count() == 0


def test_draws_with_no_seed_differ_from_run_to_run(cells):
    write(cells[1], "import random\nprint(random.random(), np.random.rand())")
    first, second = printed(cells[1]).split(), printed(cells[1]).split()
    assert len({*first, *second}) == 4


def test_a_file_that_a_cell_writes_can_be_read_and_downloaded_until_that_is_reset(page, cells):
    first, later = cells
    write(first, "np.savetxt('k.txt', [1, 2], '%d')")
    write(later, "print(np.loadtxt('k.txt'))")
    assert printed(later) == "[1. 2.]\n"
    with page.expect_download() as download:
        press(first, "Download k.txt")
    assert download.value.suggested_filename == "k.txt"
    assert Path(download.value.path()).read_bytes() == b"1\n2\n"
    write(first, "open(rademacher.__file__, 'w')")
    assert run(first) == "error" and "PermissionError" in output(first)
    press(first, "Reset")
    assert run(later) == "error" and "FileNotFoundError" in output(later)


def test_kbook_show_says_where_the_lab_is(cells):
    write(cells[0], "kbook.show('lemma-2')")
    assert run(cells[0]) == "error" and "Try any value" in output(cells[0])


#: With ``a = np.array([60_000, 70_000])``. Each of these is wrong, or refused, in 32 bits.
OVERFLOWS = """
r = [bounds.theorem2(n, 10, 0.2) for n in 10 ** np.arange(8, 12)]
r = a * a
r = a[0] * a[1]
r = a ** 2 / 2
r = a * 30_000 + a * 30_000
r = -30_000 * a - 30_000 * a
r = a * 10**10
r = a @ a
r = -((-2) ** np.arange(32))
r = abs((-2) ** np.arange(32))
r = a << 20
r = 1 << np.arange(40)
r = (a > 0) * 10**9 * 5
r = a; r *= a
r = a; r **= 2
r = a; r[0] *= r[1]
r = a; r[:1] <<= 20
r = a; r += np.array([2**40, 0])
r = a; r[:] = np.array([2**40, 0])
r = a; r[:] = 1e6 * a
o = type("O", (), {"a": a}); o.a *= a; r = o.a
r = a; np.multiply(a, a, out=a)
r = a; np.multiply.at(a, [0], 10**5)
r = np.prod(a)
r = a.prod()
r = np.prod(range(1, 20))
r = np.cumprod([10] * 12)
r = a.cumprod()
r = np.full(5, 10**9).sum()
r = np.cumsum(a * 30_000)
r = np.square(a)
r = np.power(10, 12)
r = np.multiply.reduce(a)
r = np.multiply.outer(a, a)
r = a.dot(a)
r = np.einsum("i,i", a, a)
r = np.convolve(a, a)
r = np.polyval([1, 0, 0], a)
r = np.trapezoid(a, 10 * a)
r = np.linalg.matrix_power([[1, 1], [1, 0]], 60)
r = np.logspace(8, 11, 4).astype(int)
r = np.logspace(8, 11, 4, dtype=int)
r = np.random.randint(10**10, 10**10 + 1)
r = sum(a * 30_000)
r = sum(a * 30_000 for _ in range(3))
r = math.prod(a)
r = pow(a, 2)
r = functools.reduce(operator.mul, a)
r = list(itertools.accumulate(a * 30_000))
r = list(map(np.square, a))
"""
#: These fit, or go to `kbook`, and must give the native result.
FITS = """
r = [bounds.theorem2(n, 10, 0.2) for n in 10.0 ** np.arange(8, 12)]
r = bounds.theorem2(a[0] * 30_000, a[1], 0.2)
r = rademacher.majority_gap(a[0] * 30_000, a[1])
r = bounds.multitask(a[0], a[1], 0.2, tasks=a[1])
r = kbook.kernels.Polynomial(3)(a)
r = kbook.kernels.Gaussian(1e5)(a * 10)
r = a * 1.0 * a
r = a.mean(), a.var(), np.linalg.norm(a)
r = np.repeat(a, np.arange(2)), np.bincount(a)[-1], a.take(np.arange(2)), np.argsort(a)
r = (a * 30_000).max() - 1
"""


def test_an_integer_overflow_says_to_use_floats_and_what_fits_is_right(cells):
    def attempt(line):
        return f"""
try:
    a = np.array([60_000, 70_000])
    {line}
    print(*(f"{{x:.10g}}" for part in np.atleast_1d(np.array(r, object)) for x in np.ravel(part)))
except (OverflowError, ValueError) as error:
    print("refused", error)"""

    wrong, right = OVERFLOWS.strip().splitlines(), FITS.strip().splitlines()
    imports = "import functools, itertools, math, operator, kbook, numpy as np\n"
    imports += "from kbook import bounds, rademacher"
    source = imports + "".join(map(attempt, wrong + right))
    write(cells[0], source)
    ours = dict(zip(wrong + right, printed(cells[0]).splitlines(), strict=True))
    theirs = dict(zip(wrong + right, native([source]).splitlines(), strict=True))
    assert not [said for said in theirs.values() if "refused" in said]
    assert [line for line in wrong if "refused" not in ours[line]] == []
    assert [ours[line] for line in right] == [theirs[line] for line in right]
    for line in ("10 ** np.arange(8, 12)", "np.arange(3) * 10**10", "np.random.randint(10**10)"):
        write(cells[0], line)
        assert run(cells[0]) == "error" and "Use floats" in output(cells[0])
