"""The book's labs, by name. ``get("lemma-2")(n=16)`` returns a scene."""

from importlib import import_module

from kbook.controls import Lab

__all__ = ["get", "ids"]


def ids() -> list[str]:
    """The id of every lab."""
    return sorted(import_module("kbook_labs.contents").labs())


def get(id: str) -> Lab:
    """The lab with this id. Call it with its controls' values, by name, to get a `Scene`."""
    if id not in ids():
        raise ValueError(f"there is no lab {id!r}; the id of a lab is one of {', '.join(ids())}")
    return import_module("kbook_labs.contents").labs()[id]
