"""A case button brings its verdict into view."""

from _ext.driving.browser import settle

UNCOVERED = """(verdict) => {
  const { left, top, bottom } = verdict.getBoundingClientRect();
  return [top + 2, bottom - 2].every((y) => document.elementFromPoint(left + 5, y) === verdict);
}"""


def test_the_verdict_is_in_view_after_a_case_is_pressed(visit):
    with visit("index.html", labs=["theorem-1"]) as page:
        settle(page)
        lab = page.locator("[data-lab=theorem-1]")
        # First the dock has slid over the headline, and then it is at the foot of the screen.
        for width, height in [(375, 667), (667, 375), (1280, 720)]:
            page.set_viewport_size({"width": width, "height": height})
            for part in (".kb-readout", ".kb-cases"):
                scroll = "(part) => part.scrollIntoView({ block: 'end', behavior: 'instant' })"
                lab.locator(part).evaluate(scroll)
                lab.get_by_role("button", name="Spend more than ε").click()
                assert lab.locator(".kb-verdict").evaluate(UNCOVERED), (width, part)
