"""Families of kernels: the paper's (1)-(3), (23) and (24), the reader's own, and their bounds.

A `Family` is what `kbook.shattering.search`, the learners and `bound` all take.
"""

from typing import Any

from kbook.families._bound import bound, covering_terms as covering_terms
from kbook.families._family import Convex, Family, Linear, Mixture, Product, Sum, Union, as_family
from kbook.families._gaussians import Diagonal, Gaussian, LowRank, RankOne, Scale
from kbook.families._parametric import Parametric

__all__ = ["Family", "Linear", "Convex", "Gaussian", "Scale", "Diagonal", "RankOne", "LowRank"]
__all__ += ["Parametric", "Sum", "Product", "Union", "Mixture", "as_family", "named", "bound"]

#: The strings that may stand for a family. "uniform" and "mirrored" also say what is done with it.
NAMES: dict[str, type[Family]] = {
    "convex": Convex,
    "uniform": Convex,
    "linear": Linear,
    "scale": Scale,
    "diagonal": Diagonal,
    "full": Gaussian,
    "rank": LowRank,
    "low rank": LowRank,
    "mirrored": LowRank,
    "rank one": RankOne,
}


def named(name: str, *, base: Any = None, l: Any = None, rank: Any = None) -> Family:
    """The family that a string stands for. It takes those of the arguments that it needs."""
    kind: Any = NAMES[name]
    arguments = {Convex: [base], Linear: [base], Scale: [], LowRank: [l, rank]}.get(kind, [l])
    return kind(*arguments)
