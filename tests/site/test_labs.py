"""A lab under the hand: dragging, the keyboard, a phone, the full screen, and the playground."""

import json
import math
import re
from urllib.parse import parse_qs, quote, urlsplit
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from _ext.driving import live
from kbook import labs
from kbook.display.palette import COLOURS
from kbook_labs.playground.sample import Sample

LAB = labs.get("lemma-1")


def opened(page, id=LAB.id):
    element = page.locator(f"[data-lab={id}]")
    element.evaluate("lab => lab.scrollIntoView({behavior: 'instant'})")
    expect(element).to_have_attribute("data-state", "ready")
    return element


def middle(part):
    box = part.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def value(element, name):
    field = element.locator(f"[name={name}]")
    return json.loads(field.get_attribute("data-steps"))[int(field.input_value())]


def at(element, angle, length):
    """Where these weights lie on the screen, from the picture's own unit circle."""
    ball = element.locator("svg.kb-plot [aria-label=line] path").first
    x, y = middle(ball)
    radius = length * ball.evaluate("path => path.getBoundingClientRect().width") / 2
    return x + radius * math.cos(math.radians(angle)), y - radius * math.sin(math.radians(angle))


def drag(element, angle, length):
    mouse = element.page.mouse
    mouse.move(*middle(element.locator("[data-handle]")))
    mouse.down()
    mouse.move(*at(element, angle, length), steps=3)
    mouse.up()


def test_a_handle_snaps_to_the_steps_at_any_scale_and_the_picture_is_saved(visit):
    with visit("index.html", labs=[LAB.id]) as page:
        element = opened(page)
        handle = element.locator("[data-handle]")
        assert middle(handle) == pytest.approx(at(element, 120, 1), abs=2)
        for angle, style in [(40, "zoom: 1.2"), (80, "scale: 0.8"), (200, "")]:
            element.evaluate("(lab, style) => lab.parentElement.style.cssText = style", style)
            opened(page)
            element.get_by_role("button", name="Reset").click()
            height = element.evaluate("lab => lab.offsetHeight")
            drag(element, angle + 4, 0.62)
            assert (value(element, "angle"), value(element, "length")) == (angle, 0.6)
            assert middle(handle) == pytest.approx(at(element, angle, 0.6), abs=2)
            assert element.evaluate("lab => lab.offsetHeight") < height + 60
        assert LAB(angle=200, length=0.6).answer.value in element.text_content()
        handle.press("ArrowLeft")
        assert (value(element, "angle"), value(element, "length")) == (200, 0.8)
        assert not page.workers

        for theme, colour in zip(("light", "dark"), COLOURS["measured"], strict=True):
            page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
            ink = page.evaluate("getComputedStyle(document.querySelector('.kb-axis-name')).fill")
            assert ink == f"rgb{tuple(bytes.fromhex(colour[1:]))}"
        with page.expect_download() as download:
            element.get_by_role("button", name="Save as SVG").click()
        text = download.value.path().read_text(encoding="utf-8")
        shown = set(ElementTree.fromstring(text).itertext())
        assert download.value.suggested_filename == "lemma-1.svg" and "var(" not in text
        assert {panel.title for panel in LAB().panels} <= shown

        element.get_by_role("button", name="Full screen").click()
        page.wait_for_function("document.fullscreenElement?.id === 'lab-lemma-1'")
        assert element.bounding_box()["width"] == pytest.approx(page.evaluate("innerWidth"))
        element.get_by_role("button", name="Close").click()
        page.wait_for_function("!document.fullscreenElement")
        assert element.bounding_box()["width"] < 900


def test_on_a_phone_a_finger_drags_a_ring_and_scrolls_a_line_and_the_controls_leave_room(visit):
    phone = {"width": 390, "has_touch": True, "is_mobile": True}
    with visit("index.html", labs=[LAB.id, "definition-4"], **phone) as page:
        touch = page.context.new_cdp_session(page)

        def swipe(start, end):
            for kind, (x, y) in [("Start", start), ("Move", end), ("Move", end)]:
                event = {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": y}]}
                touch.send("Input.dispatchTouchEvent", event)
            touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

        page.set_viewport_size({"width": 390, "height": 560})
        element = opened(page)
        dock = element.locator(".kb-dock")
        for plot in reversed(element.locator("svg.kb-plot").all()):
            plot.evaluate("plot => plot.scrollIntoView({block: 'end', behavior: 'instant'})")
            box = dock.bounding_box()
            assert 0 <= box["y"] <= box["y"] + box["height"] <= plot.bounding_box()["y"]
        swipe(middle(element.locator("[data-handle]")), at(element, 40, 0.5))
        expect(element.locator("[name=angle]")).to_have_attribute("aria-valuetext", "40")

        page.set_viewport_size({"width": 800, "height": 360})
        element = opened(page, "definition-4")
        line = element.locator("[data-handle=y]")
        line.evaluate("line => line.scrollIntoView({block: 'center', behavior: 'instant'})")
        expect(element.locator(".kb-dock")).to_have_css("position", "static")
        (x, y), said = middle(line), line.get_attribute("aria-valuetext")
        top = page.evaluate("scrollY")
        swipe((x + 40, y), (x + 40, y - 80))
        page.wait_for_function("top => scrollY > top + 30", arg=top)
        assert line.get_attribute("aria-valuetext") == said


def test_tab_reaches_a_lab_before_it_loads_and_no_control_shrinks_it(visit):
    """Any change of height paints the rest of the page again."""
    sweep = """(lab) => [...lab.querySelectorAll(".kb-control [name]")].flatMap((input) =>
      [...JSON.parse(input.dataset.shown).keys()].map((position) => {
        input.value = position;
        input.dispatchEvent(new Event("input"));
        const [{height}, {width}] = [lab, input].map((part) => part.getBoundingClientRect());
        return [height, `${input.name} ${width}`];
      }))"""
    lab = labs.get("fact-5")
    with visit("index.html#100%", width=390, labs=[lab.id]) as page:
        element = page.locator(f"[data-lab={lab.id}]")
        expect(page.locator("[data-lab]").first).to_have_attribute("data-state", "ready")
        assert element.get_attribute("data-state") is None
        element.evaluate("lab => lab.before(document.createElement('button'))")
        element.evaluate("lab => lab.previousSibling.focus({preventScroll: true})")
        page.keyboard.press("Tab")
        expect(element.locator(":focus")).to_have_count(1)
        expect(element).to_have_attribute("data-state", "ready")
        element.get_by_role("button", name="Link").focus()
        values = {}
        for name, control in lab.controls.items():
            page.keyboard.press("Tab")
            page.keyboard.press("End")
            values[name] = control.steps[-1]
            assert element.get_by_label(control.label, exact=True).get_attribute("name") == name
        for picture in element.locator(".kb-panel").all():
            assert lab(**values).description in picture.get_attribute("aria-label")
        heights, widths = zip(*element.evaluate(sweep), strict=True)
        assert np.diff(heights).min() > -0.02  # a computed style has only six digits
        assert len(set(widths)) == len(lab.controls)


def test_with_python_a_handle_is_free_and_the_readers_points_are_never_lost(visit, base):
    two = Sample.text(np.array([[-0.5, 0, 1], [0.5, 0, -1]]))
    link = f"index.html?lab=playground&points={quote(two)}#lab-playground"
    with visit(link, base=base, labs=["playground", LAB.id]) as page:
        lab = page.locator("[data-lab=playground]")
        answer, handles = lab.locator(".kb-answer b"), lab.locator("[data-handle]")
        title, points = lab.locator(".kb-panel-title").first, lab.locator("[name=points]")
        expect(lab).to_have_attribute("data-status", "loading")
        assert not title.is_visible() or title.text_content() == "Your points"
        expect(answer).to_have_text("2 of 2")
        expect(title).to_have_text("Your points")
        lab.locator("svg.kb-plot").first.click(position={"x": 60, "y": 60})
        expect(answer).to_contain_text("of 3")
        label = handles.first.evaluate("grip => grip.style.color")
        handles.first.press("Enter")
        expect(handles.first).not_to_have_attribute("style", re.compile(re.escape(label)))
        lab.get_by_role("button", name="Fix the kernel").click()
        assert live.wait(lab) == "done"
        mine = answer.text_content()
        assert mine.endswith("of 3")
        points.select_option(label="an island")
        expect(title).to_have_text("An example: an island")
        points.select_option(label="your own")
        expect(answer).to_have_text(mine)
        lab.get_by_role("button", name="Link").click()
        expect(lab).to_have_attribute("data-status", "linked")
        assert len(Sample.rows(parse_qs(urlsplit(page.url).query)["points"][0])) == 3

        element = live.start(page, LAB.id)
        drag(opened(page), 300, 0.7)
        assert live.wait(element) == "done"
        typed = [element.locator(f"[data-for={n}]").input_value() for n in ("angle", "length")]
        assert list(map(float, typed)) == pytest.approx([300, 0.7], rel=0.03)
