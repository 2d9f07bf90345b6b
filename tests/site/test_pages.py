"""The built site in Chromium, from file://."""

import re
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest

from _ext import contents
from _ext.cache import ROOT
from _ext.site.assets import NPM
from kbook import labs

PAGES = [page.relative_to(ROOT).with_suffix(".html").as_posix() for page in contents.pages()]

PROSE = """() => {
  const copy = document.querySelector("article.bd-article").cloneNode(true);
  copy.querySelectorAll(".katex, pre, code, noscript, script").forEach((e) => e.remove());
  return copy.textContent;
}"""
#: Load each lab, press its cases, and then put each control at the end that is further away.
USE_LABS = """async () => {
  await document.fonts.ready;
  const seen = {};
  for (const lab of document.querySelectorAll("[data-lab]")) {
    lab.scrollIntoView({behavior: "instant"});
    while (!lab.dataset.state) await new Promise((resolve) => setTimeout(resolve, 20));
    const all = (selector) => [...lab.querySelectorAll(selector)];
    const drawn = () => all(".kb-panel").map((panel) => panel.innerHTML).join()
      .replace(/plot-clip-\\d+/g, "");
    const move = (input, position) => {
      input.value = position;
      input.dispatchEvent(new Event("input"));
      return drawn();
    };
    const verdicts = all("[data-case]").map((button) => {
      button.click();
      return lab.querySelector(".kb-verdict").dataset.verdict;
    });
    const inputs = all(".kb-control [name]"), start = drawn(), far = [], dead = [];
    for (const input of inputs) {
      const home = Number(input.value), last = JSON.parse(input.dataset.steps).length - 1;
      far.push(home > last / 2 ? 0 : last);
      const tries = [far.at(-1), last - far.at(-1), last >> 1];
      if (tries.every((position) => move(input, position) === start)) dead.push(input.name);
      if (input !== inputs.at(-1)) move(input, home);
    }
    inputs.forEach((input, i) => move(input, far[i]));
    const description = lab.querySelector(".kb-description").textContent;
    seen[lab.dataset.lab] = {verdicts, dead, far, description, plots: all("svg.kb-plot").length};
  }
  return seen;
}"""
#: The code and the tables that a reader would have to scroll sideways.
OVERFLOWING = """() =>
  [...document.querySelectorAll("article :is(pre, .pst-scrollable-table-container)")]
  .filter((block) => block.scrollWidth > block.clientWidth + 1)
  .map((block) => block.textContent.slice(0, 80))"""
#: The punctuation that a line break has parted from the formula before it.
STRANDED = """() => [...document.querySelectorAll("span.math")].flatMap((formula) => {
  const text = formula.nextSibling, range = new Range();
  if (!/^[.,;:?)]/.test(text?.data ?? "") || !formula.offsetHeight) return [];
  range.setStart(text, 0);
  range.setEnd(text, 1);
  const parted = range.getBoundingClientRect().left < formula.getBoundingClientRect().left;
  return parted ? [formula.closest("p, td, li").textContent.slice(0, 80)] : [];
})"""
#: Everything in the article. The insides of formulas and plots are hidden drawings, and slow axe.
AUDIT = """async (themes) => {
  document.querySelectorAll("details.kb-box").forEach((box) => (box.open = true));
  const drawings = ".katex-html, svg.kb-plot, .katex-mathml math";
  document.querySelectorAll(drawings).forEach((drawing) => drawing.replaceChildren());
  const uncoloured = themes.length ? [] : document.querySelectorAll("pre");
  for (const code of uncoloured) code.replaceChildren(code.textContent);
  await new Promise((resolve) => setTimeout(resolve, 400));  // the theme marks what can scroll
  const found = [], colours = ["color-contrast", "link-in-text-block"];
  const rules = Object.fromEntries(colours.map((rule) => [rule, {enabled: false}]));
  for (const [theme, only] of [["light", {rules}], ...themes.map((t) => [t, {runOnly: colours}])]) {
    document.documentElement.dataset.theme = theme;
    const options = {resultTypes: ["violations"], preload: false, ...only};
    const {violations} = await axe.run("article.bd-article", options);
    for (const {id, impact, nodes} of violations) {
      if (impact !== "serious" && impact !== "critical") continue;
      found.push(`${theme}, ${id}, ${nodes.length}: ${nodes[0].html} ${nodes[0].failureSummary}`);
    }
  }
  return found;
}"""
#: Contrast is slow to measure and comes from the style sheets, so these pages stand for the rest.
COLOURED = {"chapters/3-covering.html", "chapters/hour.html", "chapters/statements.html"}
#: Which forms show of each formula that has two: the one for a phone, and the one on a line.
FORMS = """() => [...document.querySelectorAll(".kb-either")]
  .filter((pair) => !pair.closest("details:not([open])"))
  .map((pair) => [...pair.children].map((form) => form.offsetHeight > 0))"""


def check_lab(lab, seen):
    ends = zip(lab.controls.items(), seen["far"], strict=True)
    scene = lab(**{name: control.steps[position] for (name, control), position in ends})
    assert seen["verdicts"][:-1] == [case.verdict.name.lower() for case in lab.cases], lab.id
    assert (seen["description"], seen["plots"]) == (scene.description, len(scene.panels)), lab.id
    assert seen["dead"] == [], lab.id


@pytest.mark.parametrize("name", PAGES)
def test_page(visit, name):
    with visit(name) as page:
        for id, seen in page.evaluate(USE_LABS).items():
            check_lab(labs.get(id), seen)
        undrawn = ".math:not(:has(.katex math)), .kb-picture:not(:has(svg.kb-plot))"
        assert page.evaluate("undrawn => document.querySelector(undrawn)", undrawn) is None
        assert re.findall(r"(?:\$|\\[a-zA-Z(\[]|:::|\{cite).{0,40}", page.evaluate(PROSE)) == []
        assert page.evaluate(OVERFLOWING) == []
        for link in page.evaluate("[...document.querySelectorAll('a[download]')].map(a => a.href)"):
            assert (ROOT / url2pathname(urlparse(link).path)).is_file()
        assert all(sum(shown) == 1 for shown in page.evaluate(FORMS))
        page.set_viewport_size({"width": 375, "height": 800})
        page.wait_for_function(
            """() => document.documentElement.scrollWidth <= 375
              && [...document.querySelectorAll("svg.kb-plot")]
                .every((svg) => svg.getBoundingClientRect().right <= 375)""",
            timeout=20_000,
        )
        assert page.evaluate(STRANDED) == []
        assert all(shown == [True, False] for shown in page.evaluate(FORMS))
        if name in COLOURED:
            page.add_style_tag(content="* { transition: none !important }")
        page.add_script_tag(path=NPM / "node_modules/axe-core/axe.min.js")
        assert page.evaluate(AUDIT, ["light", "dark"] if name in COLOURED else []) == []


def test_every_lab_is_on_the_site(site):
    html = "".join((site / name).read_text(encoding="utf-8") for name in PAGES)
    assert sorted(set(re.findall(r'data-lab="([^"]+)"', html))) == labs.ids()


def test_without_javascript_there_are_formulas_a_still_and_a_verdict(visit):
    with visit("index.html", java_script_enabled=False) as page:
        lab = page.locator("[data-lab]").first
        assert lab.locator("img").bounding_box()["height"] > 150
        assert lab.locator(".kb-verdict").is_visible()
        assert page.locator(".katex-html").first.is_visible()
