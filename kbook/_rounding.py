"""The one rule for what counts as rounding.

An allowance is a share of the numbers that are compared, never of a larger entry elsewhere. The
share follows the precision of the reader's ``inputs``, so pass those as they were given.

- A *tie* is for given numbers, and a few operations on them. Counts rest on it.
- The *tolerance* is for the result of a long computation. Verdicts and input checks rest on it.
- Neither makes two numbers equal that differ by more than `MOST` of the larger.
"""

import math
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

#: The spacing of doubles and of singles, as a share of their size.
DOUBLE, SINGLE = 2.0**-52, 2.0**-23
#: The tie and the tolerance in double precision.
TIE, TOLERANCE = 1e-12, 1e-9
#: No allowance is a larger share than this of what it compares.
MOST = 0.01
#: What is left of entries that cancel, as a share of their size.
DUST = 1e-14
#: A declared constant may be passed by this share of it, which allows for single precision.
SLACK = 8 * SINGLE
#: From this many points on SciPy, which factorises in place, is twice as fast as NumPy.
_SMALL = 250


def precision(*inputs: Any) -> float:
    """The spacing of the coarsest floating-point type among the inputs, as a share."""
    coarsest = DOUBLE
    for value in inputs:
        if isinstance(value, list | tuple) and value and np.ndim(value[0]) > 1:
            coarsest = max(coarsest, precision(*value))  # stacking them would widen some
        elif type(value) not in (float, int) and (kind := np.asarray(value).dtype).kind == "f":
            coarsest = max(coarsest, float(np.finfo(kind).eps))
    return coarsest


def _widened(value: Any) -> bool:
    """Whether these doubles were singles: all fit one, and some fraction needs most of its bits."""
    values = np.asarray(value)
    if values.ndim > 2:
        return any(map(_widened, values))
    if values.dtype != float or values.ndim == 0:
        return False
    for part in (values[:1], values):  # the first row settles most cases at once
        if np.count_nonzero(part.view(np.uint64) & (2**29 - 1)):  # the bits that a single lacks
            return False
    for part in (values[:1], values):
        long = part.view(np.uint64) & (0xFF << 29) != 0  # the last eight bits of a single
        if (long & ((part != np.rint(part)) | (np.abs(part) > 2 / SINGLE))).any():
            return True
    return False


def _origin(*inputs: Any) -> float:
    """The precision in which the inputs were computed, even if they have been converted since."""
    return max(precision(*inputs), SINGLE * any(map(_widened, inputs)))


def tie(*inputs: Any) -> float:
    """The share by which a few operations on the inputs can miss the number that was meant."""
    return min(max(TIE, 2 * precision(*inputs)), MOST)


def tolerance(*inputs: Any) -> float:
    """The share by which a long computation can miss: 10⁻⁹ from doubles, and 10⁻⁶ from singles."""
    return min(max(TOLERANCE, 8 * _origin(*inputs)), MOST)


def exceeds(value: float, limit: float, *inputs: Any) -> bool:
    """Whether a computed value is above a limit by more than the tolerance."""
    return bool(value > limit and value > limit + tolerance(*inputs) * abs(limit))


def floor(value: float, *inputs: Any) -> int:
    """Round down, but not away from a tie."""
    return math.floor(value + min(tie(*inputs) * abs(value), MOST))


def sizes(K: Array, share: float) -> Array:
    """For each point the size of its entries: ``K[i, j]`` goes with ``sqrt(size[i] size[j])``.

    That is the diagonal, unless cancellation has left less there than the error of the entries
    that the point shares with larger ones, as at the mean of a centred sample.
    """
    size = np.abs(K.diagonal())
    if size.min() * share < DUST * size.max():
        linked = np.max(np.broadcast_to(size, K.shape), axis=1, where=K != 0, initial=0)
        size = np.maximum(size, DUST / share * linked)
    return size


@np.errstate(over="ignore", invalid="ignore")
def asymmetry(K: Array, share: float) -> tuple[int, int] | None:
    """An entry that differs from its mirror image by more than this share, if there is one."""
    length = np.sqrt(sizes(K, share))
    for top in range(0, len(K), 64):  # so many rows at a time that their mirror stays in the cache
        rows, mirror = K[top : top + 64, top:], K[top:, top : top + 64].T
        if not np.array_equal(rows, mirror):
            size = np.maximum(np.outer(length[top : top + 64], length[top:]), np.abs(rows))
            for i, j in np.argwhere(~(np.abs(rows - mirror) <= share * size)) + top:
                return int(i), int(j)
    return None


def _factorises(matrix: Array) -> bool:
    """Whether a matrix has a Cholesky factor. It may be overwritten."""
    if len(matrix) > _SMALL:
        with suppress(ImportError):
            from scipy.linalg.lapack import dpotrf

            failed = dpotrf(matrix.T, lower=True, overwrite_a=True, clean=False)[1]
            return not failed and bool(np.isfinite(matrix.diagonal()).all())
    try:
        return bool(np.isfinite(np.linalg.cholesky(matrix).diagonal()).all())
    except np.linalg.LinAlgError:
        return False


def semidefinite(
    K: Array, share: float, size: Array | None = None, buffer: Array | None = None
) -> bool:
    """Whether a symmetric matrix is positive semidefinite, if each entry may be off by this share.

    ``size`` replaces the diagonal as the measure of the entries, where ``K`` is a difference.
    A ``buffer`` of the shape of ``K`` saves allocating one.
    """
    size = sizes(K, share) if size is None else size
    if not size.all():
        if K[size == 0].any():
            return False
        size = np.where(size > 0, size, 1)
    with np.errstate(all="ignore"):  # an entry that overflows is far too large for its diagonal
        if not 1e-100 < size.min() <= size.max() < 1e100:
            K, size = K / np.sqrt(size) / np.sqrt(size)[:, None], np.ones(len(K))
        # Adding next to nothing spares the products of tiny entries, which are subnormal and slow.
        shifted = np.add(K, DOUBLE**2 * size.min(), out=buffer, order="C")
        shifted.flat[:: len(K) + 1] += min(len(K) * share, MOST) * size
    return _factorises(shifted)


def _eigh(K: Array, *inputs: Any) -> tuple[Array, Array]:
    """As `spectrum`, but with the signs that the solver gives."""
    inputs = inputs or (K,)
    n, spacing, share = len(K), _origin(*inputs), tolerance(*inputs)

    def cleaned(matrix: Array) -> tuple[Array, Array]:
        values, vectors = np.linalg.eigh(matrix)
        # The solver's own error, or else that of n² entries which are rounded independently.
        top, entry = np.abs(values).max(), np.abs(matrix).max()
        stored = spacing * max(top, 4 * math.sqrt(n) * entry)
        values[np.abs(values) <= max(4 * n * DOUBLE * top, min(stored, MOST * entry))] = 0
        return values[::-1].copy(), vectors[:, ::-1]

    size = sizes(K, share)
    smallest = size.min(where=size > 0, initial=np.inf)
    even = size.max() / (100 if spacing == DOUBLE else 2) <= smallest
    if even and (found := cleaned(K))[0][-1] >= 0:
        return found
    if not semidefinite(K, share, size):
        values, vectors = np.linalg.eigh(K)
        return found if even else (values[::-1], vectors[:, ::-1])
    # What is rounding is judged with all the points at one size.
    length = np.sqrt(np.where(size > 0, size, 1))
    values, vectors = cleaned(K / length / length[:, None])
    # Cancellation among large entries can leave a small point a trace, which is no dimension.
    traces = 4 * n * DOUBLE * size.max() * ((vectors / length[:, None]) ** 2).sum(axis=0)
    values[values <= np.minimum(traces, n * TOLERANCE / 2)] = 0
    features = (np.sqrt(size)[:, None] * vectors * np.sqrt(values))[:, values > 0]
    order = np.argsort(-size, kind="stable")  # large rows first keeps the small ones accurate
    vectors, singular, _ = np.linalg.svd(features[order])
    return np.pad(singular**2, (0, n - len(singular))), vectors[np.argsort(order)]


def spectrum(K: Array, *given: Any) -> tuple[Array, Array]:
    """A symmetric matrix's eigenvalues, largest first, and its eigenvectors. Rounding is set to 0.

    So none is negative if ``K`` is `semidefinite`. With nothing ``given``, the precision is its
    own. An eigenvector's first sizeable entry is positive, so that every LAPACK draws one picture.
    """
    values, vectors = _eigh(K, *given)
    first = (np.abs(vectors) > 0.5 * np.abs(vectors).max(axis=0) * (1 - 1e-6)).argmax(axis=0)
    return values, vectors * np.sign(vectors[first, np.arange(len(K))])


def root(K: Array, *given: Any) -> Array:
    """The square root of a Gram matrix that has been checked."""
    values, vectors = _eigh(K, *given)
    return vectors * np.sqrt(np.maximum(values, 0)) @ vectors.T
