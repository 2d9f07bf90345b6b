"""Python in the browser, and links to a case. The site is served under a sub-path."""

from playwright.sync_api import expect

from _ext.driving import live
from kbook import labs

LAB = "[data-lab=lemma-2]"


def description(element):
    return element.locator(".kb-description").text_content()


def verdicts(element):
    return element.locator(".kb-verdict").count()


def test_a_reader_follows_a_link_types_errs_resamples_reads_and_stops(visit, base):
    lab = labs.get("lemma-2")
    link = "index.html?lab=lemma-2&gap=0.137&seed=3#lab-lemma-2"
    with visit(link, base=base, labs=[lab.id]) as page:
        element = page.locator(LAB)
        status, gap = element.locator(".kb-status"), element.locator("[data-for=gap]")
        expect(status).to_contain_text("The link asks for gap = 0.137, seed = 3", timeout=60_000)
        fetched = page.evaluate("performance.getEntriesByType('resource').map(file => file.name)")
        assert not [url for url in fetched if "/python/" in url] and not verdicts(element)

        # It shows its progress, and starts whatever types the host sends.
        def as_text(route):
            route.fulfill(response=route.fetch(), content_type="text/plain")

        held = []
        page.route("**/python/*.*js", as_text)
        page.route("**/numpy-*.whl", lambda route: held.append(route))
        element.get_by_role("button", name="Try any value").click()
        page.wait_for_function("document.querySelector('progress')?.value > 0.5")
        assert element.locator("progress").evaluate("bar => bar.value") < 0.9
        as_text(*held)
        assert live.wait(element) == "done"
        assert description(element) == lab(gap=0.137, seed=3).description

        too_large = f"{lab.controls['gap'].label} must be at most 1, not 7"
        for text, message in (("7", too_large), ("<b>x</b>", "'<b>x</b>'")):
            gap.fill(text)
            gap.press("Enter")
            assert live.wait(element) == "refused"
            assert message in status.text_content()
            assert status.locator("b").count() == 0
            assert element.locator("[aria-invalid=true]").get_attribute("data-for") == "gap"
            element.get_by_role("button", name="Link").click()
            expect(status).to_contain_text("no link")
            assert message in status.text_content() and "gap=0.137" in page.url
            assert not verdicts(element)

        assert live.ask(element, {"gap": "3/5"}) == "done"
        assert gap.input_value() == "0.6" and verdicts(element)
        assert not element.locator("[aria-invalid=true]").count()
        element.get_by_role("button", name="New sample").click()
        assert live.wait(element) == "done"
        seed = int(element.locator("[data-for=seed]").input_value())
        assert description(element) == lab(gap=0.6, seed=seed).description
        assert f"def {lab.function.__name__}(" in element.locator(".kb-source").text_content()

        element.get_by_role("button", name="Link").click()
        assert "gap=0.6" in page.url and f"seed={seed}" in page.url

        # Stand in for a long computation: the worker never finishes its next request.
        page.workers[0].evaluate("() => { self.onmessage = () => { for (;;); } }")
        gap.fill("0.41")
        gap.press("Enter")
        assert element.get_attribute("data-status") == "busy"
        element.get_by_role("button", name="Stop").click()
        assert live.wait(element) == "stopped"
        assert not verdicts(element) and "0.41" in element.locator(".kb-controls").inner_text()
        page.context.set_offline(True)
        assert live.start(page, "lemma-2").get_attribute("data-status") == "done"
        assert description(element) == lab(gap=0.41, seed=seed).description


def test_without_the_runtime_the_lab_goes_on_and_says_why(visit, base):
    lab = labs.get("lemma-2")
    with visit("index.html", base=base, tolerated="404", labs=[lab.id]) as page:
        for missing in ("pyodide.mjs", "pyodide.asm.wasm", "*.whl"):
            page.context.route(f"**/{missing}", lambda route: route.fulfill(status=404))
            page.reload()
            element = live.start(page, lab.id)
            assert element.get_attribute("data-status") == "failed"
            assert missing.lstrip("*") in element.locator(".kb-status").text_content()
            page.context.unroute(f"**/{missing}")
        element.get_by_role("button", name=lab.cases[0].label).click()
        assert description(element) == lab(**lab.cases[0].values).description


def test_from_disk_a_saved_link_opens_and_what_it_holds_stays_text(visit):
    """Readers keep links of this form. It must go on opening."""
    link = "?lab=lemma-2&gap=0.5&n=1&pair=constant+and+zero&seed=0#lab-lemma-2"
    with visit(f"index.html{link}", labs=["lemma-2"]) as page:
        element, lab = page.locator(LAB), labs.get("lemma-2")
        status = element.locator(".kb-status")
        expect(element).to_have_attribute("data-state", "ready")
        assert description(element) == lab(gap=0.5, n=1, pair="constant and zero").description
        assert status.text_content() == ""
        live.start(page, lab.id)
        assert "web server" in status.text_content()

        hostile = "?lab=lemma-2&gap=<img src=x>&__proto__=1&pair=print(1)#lab-lemma-2"
        page.goto(page.url.partition("?")[0] + hostile)
        expect(status).to_contain_text("gap = <img src=x>")
        assert status.locator("img").count() == 0 and description(element) == lab().description
