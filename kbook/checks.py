"""Input checks for the public edge. Each returns the clean value or names what is wrong."""

import math
import reprlib
from collections.abc import Collection, Iterable
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kbook import _rounding as rounding

Array: TypeAlias = NDArray[np.float64]
Seed: TypeAlias = int | np.random.Generator


def wrong(value: object, name: str, wanted: str) -> ValueError:
    """The error for an argument of the wrong kind."""
    return ValueError(f"{name} must be {wanted}, not {reprlib.repr(value)}")


def number(
    value: Any,
    name: str,
    *,
    above: float = -math.inf,
    at_least: float = -math.inf,
    below: float = math.inf,
    at_most: float = math.inf,
) -> float:
    """A finite real number within the given limits."""
    if isinstance(value, bool) or not isinstance(value, (float, int, Real)):  # Real alone is slow
        raise wrong(value, name, "a number")
    try:
        x = float(value)
    except OverflowError:
        raise ValueError(f"{name} is too large for floating point") from None
    if not math.isfinite(x):
        raise ValueError(f"{name} must be finite, not {x}")
    if x <= above:
        raise ValueError(f"{name} must be above {above:g}, not {x:.12g}")
    if x < at_least:
        raise ValueError(f"{name} must be at least {at_least:g}, not {x:.12g}")
    if x >= below:
        raise ValueError(f"{name} must be below {below:g}, not {x:.12g}")
    if x > at_most:
        raise ValueError(f"{name} must be at most {at_most:g}, not {x:.12g}")
    return x


def integer(value: Any, name: str, *, at_least: float = 0, at_most: float = math.inf) -> int:
    """A whole number within the given limits. ``1e6`` is whole."""
    if not number(value, name, at_least=at_least, at_most=at_most).is_integer():
        raise ValueError(f"{name} must be a whole number, not {value}")
    return int(value)


def generator(value: Any, name: str = "seed") -> np.random.Generator:
    """NumPy's generator for a seed. A generator is returned as it is, and ``1e3`` is whole."""
    return np.random.default_rng(integer(value, name) if isinstance(value, Real) else value)


def choice(value: Any, name: str, options: Collection[str]) -> str:
    """One of a few strings."""
    if not (isinstance(value, str) and value in options):
        raise wrong(value, name, f"one of {', '.join(map(repr, options))}")
    return value


def reals(value: Any, name: str = "X") -> Array:
    """Floats, with NaN for a masked entry. `np.asarray` would uncover what the mask hides."""
    rows = value if isinstance(value, list | tuple) else [value]
    masked = any(isinstance(row, np.ma.MaskedArray) for row in rows)
    try:
        result = np.ma.asarray(value) if masked else np.asarray(value)
        if result.dtype.kind == "c":
            raise TypeError("it has complex entries")
        return np.asarray(np.ma.filled(result.astype(float, copy=False), np.nan))
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be a rectangular array of real numbers: {error}") from None


def array(value: ArrayLike, name: str) -> Array:
    """A non-empty array of finite floats."""
    result = reals(value, name)
    if result.size == 0:
        raise ValueError(f"{name} is empty")
    if not np.isfinite(result).all():
        where = np.argwhere(~np.isfinite(result))[0].tolist()
        what = "masked entries" if np.ma.is_masked(value) else "NaN or infinity"
        raise ValueError(f"{name} holds {what}, first at index {where}")
    return result


def vector(value: ArrayLike, name: str, size: int | None = None) -> Array:
    """A finite one-dimensional array, of the given size if there is one."""
    result = array(value, name)
    if result.ndim != 1:
        raise ValueError(f"{name} must be one-dimensional, but has shape {result.shape}")
    if size is not None and len(result) != size:
        raise ValueError(f"{name} must have {size} entries, but has {len(result)}")
    return result


def unit_ball(value: ArrayLike, name: str, size: int) -> Array:
    """A vector of norm at most 1."""
    result = vector(value, name, size)
    norm = math.hypot(*result)
    if rounding.exceeds(norm, 1, value):
        raise ValueError(f"{name} must have norm at most 1, not {norm:.12g}; divide it by its norm")
    return result


def weights(value: ArrayLike, size: int, name: str = "weights", *, signed: bool = False) -> Array:
    """``size`` weights that sum to 1. Only if ``signed`` may one be negative."""
    result = vector(value, name, size)
    allowed = min(rounding.tolerance(value) * np.abs(result).sum(), rounding.MOST)
    if abs(result.sum() - 1) > allowed:
        raise ValueError(f"{name} must sum to 1, not {result.sum():.12g}")
    if not signed and result.min() < 0:
        raise ValueError(f"{name} must be non-negative (at least 0), but hold {result.min():g}")
    return result


def points(value: ArrayLike, name: str = "X") -> Array:
    """Points as rows. A flat array is read as points on a line."""
    result = array(value, name)
    if result.ndim not in (1, 2):
        raise ValueError(f"{name} must have one row per point, but has shape {result.shape}")
    return result.reshape(len(result), -1)


def labels(value: ArrayLike, size: int, *, both: bool = False) -> Array:
    """``size`` labels in {-1, +1}; with ``both``, at least one of each."""
    y = vector(value, "y", size)
    if not np.all(np.abs(y) == 1):
        raise ValueError(
            f"y must hold only -1 and +1, but holds {np.unique(y)[:5].tolist()}; "
            "for labels 0 and 1, pass 2 * y - 1"
        )
    if both and np.all(y == y[0]):
        raise ValueError(f"y holds one class only ({y[0]:+.0f}); both -1 and +1 are needed")
    return y


def symmetric(value: ArrayLike, name: str) -> Array:
    """A finite symmetric matrix."""
    K = array(value, name)
    advice = "If these are features, apply a kernel first: kbook.kernels.Gaussian()(X)"
    if K.ndim != 2 or K.shape[0] != K.shape[1]:
        raise ValueError(f"{name} must be a square matrix, but has shape {K.shape}. {advice}")
    if entry := rounding.asymmetry(K, rounding.tolerance(value)):
        i, j = entry
        raise ValueError(
            f"{name} is not symmetric: entry [{i}, {j}] is {K[i, j]:.12g} and entry [{j}, {i}] is "
            f"{K[j, i]:.12g}. If that is rounding, use (K + K.T) / 2 for K. {advice}"
        )
    return K


def gram(value: ArrayLike, name: str = "K") -> Array:
    """A finite, symmetric, positive semidefinite matrix."""
    K = symmetric(value, name)
    if not rounding.semidefinite(K, rounding.tolerance(value)):
        least = min(np.linalg.eigvalsh(K)[0], K.diagonal().min())
        found = f"{name} is not positive semidefinite (its smallest eigenvalue is {least:.3g})"
        if not rounding.semidefinite(K, 1e-3):
            raise ValueError(f"{found}, so it is the Gram matrix of no kernel")
        raise ValueError(
            f"{found}. So little can come from rounding, as when a matrix is saved with few "
            f"decimals. Save it with np.save, or use K + {abs(2 * least):.1g} * np.eye({len(K)})"
        )
    return K


def grams(value: ArrayLike, name: str = "grams") -> Array:
    """A stack of Gram matrices on one sample, of shape (k, n, n), each in its own precision."""
    stack = reals(value, name)
    if stack.size == 0:
        raise ValueError(f"{name} is empty")
    if stack.ndim != 3 or stack.shape[1] != stack.shape[2]:
        raise ValueError(
            f"{name} must be square matrices, of shape (k, n, n), but has shape {stack.shape}. "
            "For one Gram matrix pass [K]; for features, call kbook.kernels.grams(kernels, X) first"
        )
    given: Any = value if isinstance(value, list | tuple) else np.asarray(value)
    buffer = np.empty(stack.shape[1:])
    for j, K in enumerate(stack):
        # An entry that is not finite fails these tests too, so it needs no pass of its own.
        share = rounding.tolerance(given[j])
        if rounding.asymmetry(K, share) or not rounding.semidefinite(K, share, buffer=buffer):
            array(stack, name)
            gram(given[j], f"{name}[{j}]")
    return stack


def within_limit(size: float, limit: float, what: str, advice: str) -> None:
    """Refuse an enumeration before it starts."""
    if size > limit:
        shown = f"{size:,.0f}" if size < 1e15 else "more than 10^15"
        raise ValueError(f"{what} would be {shown}, and the limit is {limit:,.0f}; {advice}")


def listing(items: Iterable[object], most: int = 8) -> str:
    """The first few items, for a message."""
    every = list(items)
    shown = ", ".join(repr(item)[:60] for item in every[:most])
    return shown + (f" and {len(every) - most} more" if every[most:] else "")
