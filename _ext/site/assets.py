"""The scripts and styles of a page."""

import shutil
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from _ext.cache import ROOT
from _ext.lite import build as lite
from _ext.site import runtime, vendor
from kbook_labs import readout

STATIC = Path(__file__).parent / "static"
NPM = ROOT / "_build" / "npm"
PYTHON = "_static/python"
#: The book's own scripts, in the order in which they need each other.
LAB_SCRIPTS = ("panel.js", "python.js", "live.js", "links.js", "handles.js", "present.js", "lab.js")
SCRIPTS = (
    *LAB_SCRIPTS,
    *("page.js", "edits.js", "cell.js", "chapter.js", "previews.js", "thread.js", "place.js"),
)
#: Words in the names of what Jupyter Book puts on every page, and this book does not use.
UNUSED = ("thebe", "toggle", "design-tabs", "sphinx-design", "sphinx_highlight")


def shared_style() -> str:
    """The part of the site's CSS that Jupyter uses too."""
    return (
        f":root{{{readout.variables(dark=False)}}}\n"
        f'html[data-theme="dark"]{{{readout.variables(dark=True)}}}{readout.STYLE}'
    )


def _say(message: str) -> None:
    """Not a warning, which would stop the build."""
    logging.getLogger(__name__).info(f"[kbook] {message}", color="yellow")


def _configure(app: Sphinx, config: Config) -> None:
    config.html_static_path.append(str(STATIC))
    config.templates_path.append(str(STATIC.with_name("templates")))
    config.html_favicon = str(STATIC / "favicon.svg")


def _add_python(app: Sphinx) -> None:
    """The page's Python, and JupyterLite, which shares it."""
    downloads, python = NPM.with_name("python"), app.outdir / PYTHON
    shutil.rmtree(app.outdir / lite.FOLDER, ignore_errors=True)
    try:
        runtime.serve(downloads, Path(app.config.kbook_cache), python)
        lite.serve(downloads, python, app.outdir)
    except vendor.Unavailable as trouble:
        lost = "no assignment opens in the browser"
        if not has_python(app):
            lost = f"the labs are precomputed only, no cell runs in the page, and {lost}"
        _say(f"{trouble}, so {lost}.")


def _add(app: Sphinx) -> None:
    if app.builder.format != "html":
        return
    static = app.outdir / "_static"
    static.mkdir(parents=True, exist_ok=True)
    try:
        vendor.install(NPM)
        addresses = vendor.serve(NPM, static)
    except vendor.Unavailable as trouble:
        addresses = vendor.on_cdn()
        _say(f"{trouble}, so the pages link their libraries from a public CDN.")
    if app.srcdir == ROOT:  # a preview of one page does without
        _add_python(app)
    app.config.html_context["minisearch"] = vendor.file(addresses, "minisearch")
    app.config.html_context["libraries"] = addresses
    for address in (*libraries(app), *SCRIPTS):
        app.add_js_file(address, loading_method="defer")
    app.add_css_file(vendor.file(addresses, "katex"))
    (static / "shared.css").write_text(shared_style(), encoding="utf-8")
    for name in ("shared.css", "book.css", "lab.css", "cell.css", "map.css"):
        app.add_css_file(name)


def libraries(app: Sphinx) -> list[str]:
    """The scripts that draw the labs, and KaTeX if the build could not typeset."""
    addresses = app.config.html_context["libraries"]
    drawing = [vendor.file(addresses, name) for name in ("d3", "@observablehq/plot")]
    return drawing if has_libraries(app) else [*drawing, vendor.file(addresses, "katex", 1)]


def has_libraries(app: Sphinx) -> bool:
    return "://" not in app.config.html_context["minisearch"]


def has_python(app: Sphinx) -> bool:
    return (app.outdir / PYTHON).exists()


def _outdated(app: Sphinx, env: BuildEnvironment, *_: Any) -> set[str]:
    """Every page, if the scripts or the runtime have come or gone since the last build."""
    now = app.config.html_context.get("minisearch"), has_python(app)
    before, vars(env)["kbook_assets"] = vars(env).get("kbook_assets"), now
    return set() if now == before else set(env.found_docs)


def _drop_unused(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    for kind in ("script_files", "css_files"):
        context[kind][:] = [
            file
            for file in context[kind]
            if not any(word in f"{file.filename} {file.attributes}".lower() for word in UNUSED)
        ]


def _mend_roles(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    """MyST-NB's label hides a toggle's words from screen readers, and citations lack list items."""
    body = context.get("body", "").replace(' aria-label="Toggle hidden content"', "")
    context["body"] = body.replace('role="doc-biblioentry"', 'role="listitem"')


def setup(app: Sphinx) -> None:
    app.connect("env-get-outdated", _outdated)
    app.connect("config-inited", _configure)
    app.connect("builder-inited", _add)
    app.connect("html-page-context", _drop_unused, priority=900)
    app.connect("html-page-context", _mend_roles)
