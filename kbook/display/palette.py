"""One colour for each role, in the light theme and in the dark."""

from kbook.scene import Role

COLOURS: dict[Role, tuple[str, str]] = {
    "kernel": ("#1f62c4", "#6fb1ff"),
    "net": ("#b84e00", "#ffa552"),
    "predictor": ("#7b3fbf", "#c9a2ff"),
    "margin": ("#0a7a45", "#56d68f"),
    "bound": ("#b0246f", "#ff8ac2"),
    "measured": ("#22272e", "#e6e9ee"),
    "positive": ("#00768a", "#4fd0e6"),
    "negative": ("#8f6600", "#e8c24a"),
    "broken": ("#cf2020", "#ff7b72"),
    "muted": ("#66707c", "#9aa4b0"),
}

#: The opacity of a heat map at its limit. Marks on top of it must stay legible.
HEAT_OPACITY = 0.8

#: Selects a notebook in a dark theme: JupyterLab's, or Colab's.
DARK_NOTEBOOK = ':is([data-jp-theme-light="false"], html[theme="dark"])'
#: A kernel cannot know the theme, so the page turns a light picture dark. Each hue stays, and white
#: becomes JupyterLab's background.
STILL_STYLE = f"{DARK_NOTEBOOK} .kb-still{{filter:invert(.933) hue-rotate(180deg)}}"
