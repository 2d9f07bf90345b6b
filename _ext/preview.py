"""Screenshots of labs or of one page, without building the book.

``python -m _ext.preview lemma-2`` makes one sheet: the lab at its defaults and at each case, then
dark, at phone width and by matplotlib. ``python -m _ext.preview chapters/3-covering.md`` builds
that page alone and cuts it into sheets. Both print where they wrote.
"""

import argparse
import base64
import gzip
import shutil
import subprocess
import sys
import time
from pathlib import Path

from playwright.sync_api import Browser

from _ext.cache import ROOT
from _ext.driving.browser import chromium, settle
from _ext.site import assets, frames, lab_markup, vendor
from kbook import labs
from kbook.display.still import png

OUT = ROOT / "_build" / "preview"
LOOKS = {"light": (1280, "light"), "dark": (1280, "dark"), "phone": (375, "light")}


def _sheet(browser: Browser, images: list[bytes], width: int, path: Path) -> None:
    sources = [f"data:image/png;base64,{base64.b64encode(image).decode()}" for image in images]
    tags = "".join(f'<img style="vertical-align:top;margin:4px" src="{s}">' for s in sources)
    page = browser.new_page(viewport={"width": width, "height": 200})
    page.set_content(f'<body style="margin:0;background:#888">{tags}')
    page.screenshot(path=path, full_page=True)
    page.close()
    print(path)


def preview_lab(browser: Browser, id: str) -> None:
    lab, folder = labs.get(id), OUT / id
    folder.mkdir(parents=True, exist_ok=True)
    start = time.process_time()
    script = frames.script(lab, frames.grid(lab))
    seconds, size = time.process_time() - start, len(gzip.compress(script.encode())) / 1000
    print(
        f"{id}: {len(list(frames.grid(lab)))} frames, {seconds:.1f} s of CPU, {size:.0f} kB gzipped"
    )
    (folder / f"{id}.js").write_text(script, encoding="utf-8")
    vendor.install(assets.NPM)
    addresses = vendor.serve(assets.NPM, folder)
    libraries = [vendor.file(addresses, name) for name in ("d3", "@observablehq/plot")]
    scripts = [*libraries, *((assets.STATIC / name).as_uri() for name in assets.SCRIPTS)]
    (folder / "lab.html").write_text(
        f'<!doctype html><meta charset="utf-8"><style>{assets.shared_style()} body{{margin:0 16px;'
        "font-family:system-ui;background:var(--kb-paper)} *{box-sizing:border-box}</style>"
        f'<link rel="stylesheet" href="{(assets.STATIC / "lab.css").as_uri()}">'
        f"{lab_markup.opening(lab, '.', python=False)}</figure>"
        + "".join(f'<script src="{source}"></script>' for source in scripts),
        encoding="utf-8",
    )
    page = browser.new_page(viewport={"width": 752, "height": 1800})
    page.on("pageerror", lambda error: print("script error:", error))
    page.goto((folder / "lab.html").as_uri())
    settle(page)
    element, shots = page.locator("[data-lab]"), []
    *cases, reset = page.locator("[data-case]").all()
    for button in (reset, *cases):
        button.click()
        shots.append(element.screenshot())
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    page.set_viewport_size({"width": 375, "height": 1800})
    reset.click()
    shots += [element.screenshot(), png(lab().panels, dpi=100)]
    page.close()
    _sheet(browser, shots, 1480, OUT / f"{id}.png")


def _build_alone(source: Path) -> Path:
    """Build one page, and print its warnings. Links to other pages cannot resolve here."""
    folder = OUT / source.stem
    folder.mkdir(parents=True, exist_ok=True)
    for file in (source, ROOT / "references.bib"):
        shutil.copy(file, folder)
    (folder / "cover.md").write_text("# Preview\n\n```{bibliography}\n```\n", encoding="utf-8")
    toc = f"format: jb-book\nroot: cover\nchapters:\n- file: {source.stem}\n"
    (folder / "_toc.yml").write_text(toc, encoding="utf-8")
    build = "from jupyter_book.cli.main import main; main()"
    places = ["--config", str(ROOT / "_config.yml"), "--path-output", str(folder)]
    command = [sys.executable, "-c", build, "build", str(folder), *places]
    run = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    noise = ("xref_missing", "IPKernelApp")
    print(*(s for s in run.stderr.splitlines() if not any(word in s for word in noise)), sep="\n")
    print(*(line for line in run.stdout.splitlines() if "Executed notebook" in line))
    if run.returncode:
        sys.exit(run.stdout[-2000:])
    return folder / "_build" / "html" / f"{source.stem}.html"


def preview_page(browser: Browser, html: Path, looks: list[str], unfold: bool) -> None:
    for look in looks:
        width, scheme = LOOKS[look]
        page = browser.new_page(viewport={"width": width, "height": 1500})
        page.emulate_media(color_scheme="dark" if scheme == "dark" else "light")
        page.on("pageerror", lambda error: print("script error:", error))
        page.set_default_timeout(120_000)
        page.goto(html.resolve().as_uri())
        page.add_style_tag(
            content=".kb-controls{position:static!important}"
            ".bd-header-article{display:none!important}"
        )
        if unfold:
            page.evaluate("document.querySelectorAll('.kb-box').forEach(box => box.open = true)")
        settle(page)
        box = page.locator("article.bd-article").bounding_box()
        assert box is not None
        strips = []
        for top in range(0, int(box["y"] + box["height"]), 1500):
            page.evaluate(f"scrollTo({{top: {top}, behavior: 'instant'}})")
            clip = box | {"y": 0, "height": 1500}
            strips.append(page.screenshot(clip=clip))
        page.close()
        across = 5 if look == "phone" else 2
        for i in range(0, len(strips), across):
            path = OUT / f"{html.stem}-{look}-{i // across + 1}.png"
            _sheet(browser, strips[i : i + across], across * int(box["width"] + 10), path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="+", help="lab ids, a chapter's .md, or a built .html")
    parser.add_argument("--look", nargs="*", choices=LOOKS, default=["light"], help="for pages")
    parser.add_argument("--unfold", action="store_true", help="open hints, solutions and steps")
    arguments = parser.parse_args()
    OUT.mkdir(parents=True, exist_ok=True)
    with chromium() as browser:
        for target in arguments.targets:
            path = Path(target)
            if path.suffix in (".md", ".html"):
                html = _build_alone(path) if path.suffix == ".md" else path
                preview_page(browser, html, arguments.look, arguments.unfold)
            else:
                preview_lab(browser, target)


if __name__ == "__main__":
    main()
