"""Chapter 0."""

import itertools
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from kbook_labs.checking import check, exercise, require


def _examples(value: int, name: str, rules: int) -> int:
    n, exact = check.number(value, name, at_least=1), math.log(rules / 0.05) / (2 * 0.05**2)
    for factor, slip in (
        (4, "takes c = 2, but an error is 0 or 1"),
        (2, "has lost the 2 under the root of (0.3)"),
        (1 / math.log(2), "takes the logarithm to base 2, and (0.3) has ln"),
        (1 / math.log(10), "takes the logarithm to base 10, and (0.3) has ln"),
        (math.log(2 * rules / 0.05) / math.log(rules / 0.05), "pays for both tails"),
    ):
        require(abs(n - factor * exact) > 1, f"It seems that {name} {slip}.")
    require(n.is_integer(), f"{name} counts examples, so it must be a whole number.")
    require(n >= exact, f"With {name} = {n:,.0f}, the right side of (0.3) is still above 0.05.")
    require(n - 1 < exact, f"{name} = {n:,.0f} is enough, but so are fewer examples.")
    return int(n)


@exercise("0.1")
def price_of_many(one: int, million: int) -> str:
    few, many = _examples(one, "one", 1), _examples(million, "million", 10**6)
    return f"Both are the least that will do. A million rules need {many / few:.1f} times as many."


@exercise("0.3")
def union_of_classes(classes: Sequence[ArrayLike]) -> str:
    form = "classes must be a list of classes, each a list of functions, each a list of values."
    listed = isinstance(classes, list | tuple) or getattr(classes, "ndim", 0) > 0
    require(listed and len(classes), form)
    parts = [check.array(part, f"classes[{j}]") for j, part in enumerate(classes)]
    require(all(part.ndim == 2 for part in parts), form)
    n = parts[0].shape[1]
    require(all(part.shape[1] == n for part in parts), "All classes must be on the same sample.")
    require(
        n <= 10 and sum(map(len, parts)) <= 1024,
        "classes is too large to check: the limit is 10 points and 1,024 functions in all.",
    )
    scale = max(np.abs(part).max() for part in parts) or 1.0
    signs = np.array(list(itertools.product([-1.0, 1.0], repeat=n)))
    best = np.array([(signs @ (part / scale).T).max(axis=1) / n for part in parts])
    largest, union = best.mean(axis=1).max(), best.max(axis=0).mean()
    shown = [f"{round(average, 12) * scale:z.4g}" for average in (union, largest)]
    require(
        union > largest + 1e-9,
        f"The union has the average {shown[0]}, and so has one of your classes by itself.",
    )
    return f"The union has the average {shown[0]}, and none of your classes more than {shown[1]}."
