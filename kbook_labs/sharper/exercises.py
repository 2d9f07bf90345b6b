"""Chapter 8."""

import math

import numpy as np
from numpy.typing import ArrayLike

from kbook import bounds, covers, kernels
from kbook_labs.checking import check, exercise, require


@exercise("8.1")
def many_nearest(f: ArrayLike, K_tilde: ArrayLike, first: ArrayLike, second: ArrayLike) -> str:
    f, K_tilde = check.vector(f, "f", 2), check.symmetric(K_tilde, "K_tilde")
    require(len(K_tilde) == 2, "K_tilde must be on two points.")
    check.gram(K_tilde, "K_tilde")
    found = {"first": check.vector(first, "first", 2), "second": check.vector(second, "second", 2)}
    unit = max(np.abs(f).max(), math.sqrt(K_tilde.max())) or 1.0
    f, K_tilde = f / unit, K_tilde / unit / unit
    length, S = math.hypot(*f), kernels.root(K_tilde)
    least = covers.lemma_b(length**2 * np.eye(2), K_tilde, f / (length or 1)).left
    require(least > 1e-6, "The distance must be positive, but f is a predictor of K_tilde.")
    for name, values in found.items():
        g = values / unit
        w = np.linalg.lstsq(S, g, rcond=1e-7)[0]
        require(
            np.allclose(S @ w, g, rtol=0, atol=1e-7) and math.hypot(*w) < 1 + 1e-7,
            f"{name} is no predictor of K_tilde: by Lemma 1 it must be K_tilde^(1/2) w for some w "
            "of norm at most 1.",
        )
        distance = np.abs(f - g).max()
        require(
            distance < least + 1e-7,
            f"{name} is {distance * unit:.6g} from f, and another predictor is only "
            f"{least * unit:.6g} from it. The distance is the larger of the two differences.",
        )
    apart = np.abs(found["first"] - found["second"]).max() / unit
    require(apart > 1e-6, "first and second are the same predictions, or too close to tell apart.")
    # Two minimisers put a segment in a side of the square, and on the edge of the ellipse.
    require(
        K_tilde.diagonal().min() <= 1e-14 * K_tilde.max(),
        "Your predictors only nearly tie: the square touches this ellipse at a single point.",
    )
    return f"Both are at the least distance, {least * unit:.3g}, and so is all that lies between."


@exercise("8.2")
def best_shares(small_family: float, large_family: float) -> str:
    sizes = []
    for name, share, d in ("small_family", small_family, 10), ("large_family", large_family, 10**4):
        percent = round(100 * check.number(share, name, above=0, below=1), 6)
        require(percent in range(1, 100), f"{name} must be one of 0.01, 0.02, ..., 0.99.")
        n = bounds.sample_size(bounds.repaired, 1, d=d, gamma=0.2, share=percent / 100)
        values = [bounds.repaired(n - 1, d, 0.2, share=s / 100) for s in range(1, 100)]
        best = 1 + int(np.argmin(values))
        require(
            min(values) > 1,
            f"With {name} = {share:g} the bound needs {n:,} examples, and another share needs "
            "fewer." + " The share s is that of the first leg." * (best == 100 - percent),
        )
        sizes.append(n)
    return f"They need {sizes[0]:,} and {sizes[1]:,} examples, and no other share needs fewer."
