"""The book's two lemmas, which replace steps of the paper's proof in ``proof.py``.

Lemma A counts one kernel's predictors: a short walk reaches any of them, so its steps are a code,
and the ends are a net. Lemma B takes the best witness in Lemma 2, which then loses its factor √n.
"""

import math
import operator
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from kbook import _rounding as rounding, checks as check
from kbook.checks import Array
from kbook.claims import Claim, compare
from kbook.kernels import distance, root

Function: TypeAlias = Callable[[Array, Array], ArrayLike]
#: The search stops when its two bounds are this close, relative to the size of the problem.
GAP = 1e-9
_STEPS = 0.7 ** np.arange(60)


def _allowed(eps: float, B: float, limit: int) -> int:
    """``⌊B / eps²⌋``, the steps that Lemma A allows."""
    radius = check.number(eps, "eps", above=0)
    steps = check.number(B, "B", above=0) / radius / radius
    check.within_limit(steps, limit, "the steps allowed, B / eps²,", "use a larger eps")
    return rounding.floor(steps, eps, B)


def _diagonal_bound(K: ArrayLike, B: float | None) -> float:
    """``B``, or else the largest ``K(x, x)``."""
    largest = np.diagonal(K).max()
    if B is not None and rounding.exceeds(largest, check.number(B, "B"), K, B):
        raise ValueError(f"B must be at least the largest K(x, x), {largest:.12g}, not {B:.12g}")
    return (largest or 1.0) if B is None else B


def _correction(residual: Array) -> int:
    """The step that corrects the largest error: +i or -i for the i-th point, counted from 1."""
    i = int(abs(residual).argmax())
    return i + 1 if residual[i] > 0 else -i - 1


def _step(w: Array, S: Array, index: int, length: float) -> Array:
    """Move along one point's feature vector, and back into the unit ball."""
    moved = w + math.copysign(length, index) * S[abs(index) - 1]
    return moved / max(1.0, math.sqrt(moved @ moved))


def lemma_a(K: ArrayLike, w: ArrayLike, eps: float, B: float | None = None) -> Claim:
    """Walk from 0 to within ``eps`` of the predictor ``root(K) @ w``, as in Lemma A's proof.

    Each step corrects the point with the largest error. There are at most ``B / eps**2`` steps, and
    `walk` finds the end again from their list alone, so the ends form a net that is never stored.

    ``w`` has norm at most 1. ``B`` bounds the diagonal of the Gram matrix ``K``, and is by default
    its largest entry. ``eps`` is at least ``sqrt(B) / 1000``.

    The result's ``code`` lists the steps: +i or -i for the i-th point, counted from 1. The rows of
    its ``path`` are the weights on the way, from 0 to ``w_tilde``. The walk ends at the centre
    ``f_tilde``, at some ``distance`` from the predictions ``f``.

    >>> result = lemma_a(np.eye(2), [0.6, -0.8], 0.25)
    >>> result.code, result.f_tilde.tolist(), result.right
    ((-2, 1, -2, 1, -2), [0.5, -0.75], 16)
    """
    S, B = root(K), _diagonal_bound(K, B)
    f, allowed = S @ check.unit_ball(w, "w", len(S)), _allowed(eps, B, 1_000_000)
    code, path = [], [np.zeros(len(f))]
    while abs(residual := f - S @ path[-1]).max() > eps:
        code.append(_correction(residual))
        path.append(_step(path[-1], S, code[-1], float(eps) / float(B)))
    gap, f_tilde = float(abs(residual).max()), S @ path[-1]
    return compare(
        left=("steps of the walk", len(code)),
        right=("⌊B/ε²⌋", allowed),
        shown={"code": tuple(code), "distance": gap, "f": f, "f_tilde": f_tilde},
        kept={"w_tilde": path[-1], "path": np.array(path)},
    )


def walk(K: ArrayLike, code: Sequence[int], eps: float, B: float | None = None) -> Array:
    """The predictions of the centre that a ``code`` of `lemma_a` names. No target is needed.

    >>> walk(np.eye(2), (-2, 1, -2, 1, -2), 0.25).tolist()
    [0.5, -0.75]
    """
    S, B = root(K), check.number(_diagonal_bound(K, B), "B", above=0)
    n, eps = len(S), check.number(eps, "eps", above=0)
    w = np.zeros(n)
    for entry in code:
        index = check.integer(entry, "an entry of code", at_least=-n, at_most=n)
        if index == 0:
            raise ValueError("an entry of code must not be 0: the points are counted from 1")
        w = _step(w, S, index, eps / B)
    return S @ w


class _Walker:
    """The walk of Lemma A, which keeps only its predictions and its squared norm: (8.1)."""

    def __init__(self, kernel: Function, X: ArrayLike, eps: float, B: float) -> None:
        self.kernel, self.X, self.digits = kernel, check.points(X), _allowed(eps, B, 10_000)
        self.eps, self.B, self.given = float(eps), float(B), (X, B)
        self.base = 2 * len(self.X) + 1
        self.g, self.squared_norm = np.zeros(len(self.X)), 0.0
        self.code: list[int] = []

    def step(self, index: int) -> None:
        i, length = abs(index) - 1, math.copysign(self.eps / self.B, index)
        values = self.kernel(self.X, self.X[i : i + 1])
        if np.shape(values) != (len(self.X), 1):
            raise ValueError(f"kernel(X, Z) must have shape (len(X), len(Z)): {np.shape(values)}")
        column = check.array(values, "the kernel's values")[:, 0]
        if rounding.exceeds(largest := abs(column).max(), self.B, values, *self.given):
            raise ValueError(f"B must bound the kernel, which reaches {largest:.12g}")
        squared_norm = self.squared_norm + 2 * length * self.g[i] + length**2 * column[i]
        self.g = (self.g + length * column) / math.sqrt(max(1.0, squared_norm))
        self.squared_norm = min(1.0, squared_norm)
        self.code.append(index)


def encode(kernel: Function, X: ArrayLike, f: ArrayLike, eps: float, B: float = 1.0) -> Claim:
    """Proposition 8.1: describe a predictor on n points, to within ``eps``, by one integer.

    The integer is below ``(2n + 1) ** floor(B / eps²)``, where ``B`` bounds ``K(x, x)`` and ``eps``
    is at least ``sqrt(B) / 100``. Each step evaluates one column of the Gram matrix of ``X``, so
    time and memory are linear in n, and the kernel is checked only where the walk goes.

    ``f`` holds the predictions of a predictor of norm at most 1. A walk that does not end in time
    proves that there is no such predictor, and raises ``ValueError``.

    The message is the result's ``number``, or its ``bits``, of which ``length`` always suffice.
    Each of its ``steps`` digits in base 2n + 1 is a step of the ``code``, as in `lemma_a`. The
    claim is that its decoding ``f_tilde`` is within ``eps``.

    >>> message = encode(lambda X, Z: X @ Z.T, np.eye(2), [0.6, -0.8], eps=0.5)
    >>> message.code, message.number, message.bits
    ((-2, 1), 9, '0000001001')
    """
    walker = _Walker(kernel, X, eps, B)
    f = check.vector(f, "f", len(walker.X))
    while len(walker.code) < walker.digits and abs(f - walker.g).max() > eps:
        walker.step(_correction(f - walker.g))
    number = 0
    for index in reversed(walker.code):
        number = number * walker.base + 2 * abs(index) - (index > 0)
    f_tilde = decode(kernel, X, number, eps, B)
    length = (walker.base**walker.digits - 1).bit_length()
    bits = format(number, "b").zfill(length) if length else ""
    result = compare(
        left=("max |f − decoded|", abs(f - f_tilde).max()),
        right=("ε", walker.eps),
        shown={"steps": len(walker.code), "length": length},
        kept={"number": number, "bits": bits, "code": tuple(walker.code), "f_tilde": f_tilde},
    )
    if not result:
        raise ValueError(
            f"f is not the predictions of a predictor of norm at most 1: after all {walker.digits} "
            f"steps that Lemma A allows, the walk is still {result.left:.3g} away"
        )
    return result


def decode(kernel: Function, X: ArrayLike, message: int | str, eps: float, B: float = 1.0) -> Array:
    """The predictions that a message names. The other arguments must be those of `encode`.

    ``message`` is an integer from 0 to below ``(2n + 1) ** floor(B / eps²)``, or its binary digits
    as a string. Every such integer names a predictor of norm at most 1.

    >>> decode(lambda X, Z: X @ Z.T, np.eye(2), "1001", eps=0.5).tolist()
    [0.5, -0.5]
    """
    walker = _Walker(kernel, X, eps, B)
    number = int("0" + message, 2) if isinstance(message, str) else operator.index(message)
    if not 0 <= number < walker.base**walker.digits:
        raise ValueError(
            f"message must be at least 0 and below {walker.base}^{walker.digits}; "
            "use the X, eps and B that it was encoded with"
        )
    while number:
        number, digit = divmod(number, walker.base)
        if digit:
            walker.step((digit + 1) // 2 if digit % 2 else -digit // 2)
    if walker.code:
        visited = walker.X[np.unique(np.abs(walker.code))[:100] - 1]
        check.gram(kernel(visited, visited), "the kernel on the points visited")
    return walker.g


def farthest(A: Array) -> Array:
    """The unit vector w that makes ``max |A w|`` largest: the first of the longest rows."""
    lengths = np.linalg.norm(A, axis=1)
    i = np.isclose(lengths, lengths.max(), rtol=rounding.TIE, atol=0).argmax()
    return A[i] / lengths[i] if lengths[i] else np.eye(len(A))[0]


def lemma_b(K: ArrayLike, K_tilde: ArrayLike, w: ArrayLike | None = None) -> Claim:
    """Lemma B: the predictor of ``K_tilde`` nearest to ``f = K^(1/2) w`` is within ``sqrt(D)``.

    The arguments are those of `lemma2`, on at most 1000 points. The nearest predictor found is
    ``f_tilde = K_tilde^(1/2) w_tilde``. The ``certificate`` is a vector a of l1 norm at most 1,
    which proves that none is nearer than ``lower = a'f - sqrt(a' K_tilde a)``.

    >>> result = lemma_b(np.full((9, 9), 0.25), np.zeros((9, 9)))
    >>> round(result.left, 6), round(result.lower, 6), result.right, result.verdict.value
    (0.5, 0.5, 0.5, 'tight')
    """
    D = distance(K, K_tilde)
    K, K_tilde = check.array(K, "K"), check.array(K_tilde, "K_tilde")
    check.within_limit(len(K), 1000, "the number of points", "use fewer, or call lemma2")
    n, S, S_tilde = len(K), rounding.root(K), rounding.root(K_tilde)
    w = farthest(S - S_tilde) if w is None else check.unit_ball(w, "w", n)
    f = S @ w
    w_tilde, a = nearest(S_tilde, f, w)
    f_tilde = S_tilde @ w_tilde
    i = abs(f - f_tilde).argmax()
    upper, lower = float(abs(f[i] - f_tilde[i])), float(a @ f - np.linalg.norm(S_tilde @ a))
    unsettled = abs(upper**2 - lower**2) / GAP if upper**2 > D else 0  # if the search stopped short
    return compare(
        left=("max |f(xᵢ) − f̃(xᵢ)|", upper),
        right=("√D", math.sqrt(D)),
        given=(K, K_tilde, w),
        scale=n * abs(K[i, i] + K_tilde[i, i]) + unsettled,
        roots=True,
        shown={"f": f, "f_tilde": f_tilde, "certificate": a, "lower": lower},
        kept={"w_tilde": w_tilde},
    )


def nearest(S: Array, f: Array, guess: Array) -> tuple[Array, Array]:
    """Minimise ``max |f - S u|`` over ``|u| <= 1``, by a barrier method. No worse than ``guess``.

    Returns ``u`` and a certificate ``a`` of l1 norm at most 1: no point of the ellipsoid is nearer
    than ``a'f - |S'a|``. Both are feasible whether or not the search converged.
    """
    n, scale = len(f), max(np.abs(S).max(), np.abs(f).max())
    best, certificate = guess, np.zeros(n)
    if scale == 0:
        return best, certificate
    S, f = S / scale, f / scale
    upper, lower = np.abs(f - S @ best).max(), 0.0

    # In x = (u, t): minimise t while `sides @ x - offsets` and (1 - |u|²) / 2 stay positive.
    sides, offsets = np.c_[np.r_[S, -S], np.ones(2 * n)], np.r_[f, -f]
    cost, curvature = np.eye(n + 1)[n], np.eye(n, n + 1)
    x, weight = 2 * cost, float(n)
    for _ in range(300):
        if upper - lower <= GAP:
            break
        slack, room = sides @ x - offsets, (1 - x[:n] @ x[:n]) / 2
        rows = np.vstack([sides / slack[:, None], (x[n] * cost - x) / room])
        descent = rows.sum(axis=0) - weight * cost
        # A factor of the Hessian: the Hessian itself is too ill-conditioned near the optimum.
        R = np.asarray(np.linalg.qr(np.vstack([rows, curvature / np.sqrt(room)]), mode="r"))
        step = np.linalg.solve(R, np.linalg.solve(R.T, descent))

        multipliers = (1 - rows[:-1] @ step) / slack
        a = multipliers[:n] - multipliers[n:]
        a /= np.abs(a).sum() or 1.0
        if (value := a @ f - np.linalg.norm(a @ S)) > lower:
            certificate, lower = a, value
        if (value := np.abs(f - S @ x[:n]).max()) < upper:
            best, upper = x[:n], value

        trials = x + _STEPS[:, None] * step
        slacks = np.c_[trials @ sides.T - offsets, 1 - (trials[:, :n] ** 2).sum(axis=1)]
        inside = slacks.min(axis=1) > 1e-15
        if not inside.any():
            break
        barrier = weight * _STEPS[inside] * step[n] - np.log(slacks[inside]).sum(axis=1)
        x = trials[inside][barrier.argmin()]
        if descent @ step < 0.5:
            weight *= 20
    return best, certificate
