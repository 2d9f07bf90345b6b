"""A family from the reader's own function."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from kbook import checks as check
from kbook._records import pretty, shown
from kbook._rounding import SLACK
from kbook.checks import Array
from kbook.families._family import MEMBERS, Chart, Family, Proved
from kbook.kernels import Custom, Kernel

#: A Lipschitz constant is tested by steps of this share of the box.
STEP = 1e-3


class Parametric(Family):
    """The kernels ``function(theta, X, Z)``, for every ``theta`` in a box.

    What is declared here must hold at every point that the data's source can give, and must be
    fixed before the sample is seen. `Family.check` tries to refute ``B`` and ``lipschitz`` on the
    data at hand, and `kbook.shattering.search` the ``pseudodimension``. Nothing can confirm them.

    Parameters
    ----------
    function
        Gives the matrix of values between the rows of two arrays. ``theta`` is a vector.
    box
        A pair (low, high) for each entry of ``theta``.
    B
        A bound on ``K(x, x)`` over the whole family.
    lipschitz
        A number C: no value changes by more than C times the largest change of a parameter. Or a
        number for each parameter, which bounds the size of the derivative with respect to it.
    pseudodimension
        An upper bound that the reader has proved. `bound` needs this or ``lipschitz``.

    Examples
    --------
    >>> def wave(theta, X, Z):
    ...     return np.cos(theta[0] * (X - Z.T))
    >>> waves = Parametric(wave, [(0, 10)], B=1, lipschitz=1)  # for points in [0, 1]
    >>> waves.member([np.pi])([0, 1]).tolist()
    [[1.0, -1.0], [-1.0, 1.0]]
    """

    def __init__(
        self,
        function: Callable[[Array, Array, Array], ArrayLike],
        box: ArrayLike,
        *,
        B: float,
        lipschitz: ArrayLike | None = None,
        pseudodimension: int | None = None,
    ) -> None:
        self.function, self._name = function, getattr(function, "__name__", "function")
        self.box = np.atleast_2d(check.array(box, "box")).copy()
        if self.box.shape[1:] != (2,):
            raise ValueError(f"box must be a list of (low, high), but has shape {np.shape(box)}")
        for j, (low, high) in enumerate(self.box.tolist()):
            if not 0 <= high - low < np.inf:
                raise ValueError(f"box[{j}] must be (low, high), finitely apart, not {low, high}")
        self.B = check.number(B, "B", above=0)
        self.lipschitz: Array | None = None
        if lipschitz is not None:
            self.lipschitz = check.array(lipschitz, "lipschitz").copy()
            if self.lipschitz.shape not in ((), (len(self.box),)) or self.lipschitz.min() < 0:
                raise ValueError(
                    "lipschitz must be one non-negative number, or one for each of the "
                    f"{len(self.box)} parameters, not {shown(self.lipschitz)}"
                )
        if pseudodimension is not None:
            self.pseudodimension_bound = check.integer(pseudodimension, "pseudodimension")
        self.pseudodimension = self.pseudodimension_bound

    def __repr__(self) -> str:
        return f"Parametric({self._name})"

    _title = __repr__

    def member(self, theta: ArrayLike) -> Kernel:
        """The kernel at a point of the box."""
        theta = check.vector(np.atleast_1d(check.array(theta, "theta")), "theta", len(self.box))
        for j in np.flatnonzero((theta < self.box[:, 0]) | (theta > self.box[:, 1])):
            raise ValueError(f"theta[{j}] must lie in {shown(self.box[j])}, not at {theta[j]:.12g}")
        theta = theta.copy()
        theta.flags.writeable = False
        name = f"{self._name} at theta = {shown(theta)}"
        return Custom(partial(self.function, theta), self.B, name)

    def chart(self, X: Array) -> Chart:
        """The box. A positive side that spans over two decades is half spaced by its logarithm."""
        return len(self.box), self._theta

    def _theta(self, u: Array) -> Array:
        low, high = self.box.T
        theta: Array = low + u * (high - low)
        for j in np.flatnonzero((low > 0) & (high > 100 * low)):
            even = np.linspace(0, 1, 257)
            grid = low[j] ** (1 - even) * high[j] ** even
            theta[j] = np.interp(u[j], (even + (grid - low[j]) / (high[j] - low[j])) / 2, grid)
        return np.clip(theta, low, high)

    def grid(self, eps: float) -> Array:
        """Proposition 11.2: into how many parts to cut each side of the box, for this radius."""
        if self.lipschitz is None:
            raise ValueError("a grid needs a family with a lipschitz constant")
        if not eps >= 0:
            raise check.wrong(eps, "eps", "at least 0")
        with np.errstate(all="ignore"):
            spans = self.lipschitz * np.ptp(self.box, axis=1)  # how far a side moves the kernel
            sharing = np.count_nonzero(spans) if self.lipschitz.ndim else 1
            return np.where(spans > 0, np.ceil(sharing * spans / (2 * eps)), 1).clip(min=1)

    def _nets(self, n: float, eps: float, B: float) -> Iterator[Proved]:
        yield from super()._nets(n, eps, B)
        if self.lipschitz is not None:
            declared = f"Declared: {self} has lipschitz = {pretty(self.lipschitz)}"
            yield self._net("Proposition 11.2", float(np.log(self.grid(eps)).sum()), eps, declared)

    def _growth(self) -> float:
        if self.lipschitz is None:
            return super()._growth()
        return min(super()._growth(), int((self.grid(0) > 1).sum()))  # the sides that matter

    def _check(self, X: Array, rng: np.random.Generator) -> None:
        super()._check(X, rng)
        if self.lipschitz is not None:
            for u in np.clip(rng.uniform(-0.25, 1.25, (MEMBERS, len(self.box))), 0, 1):
                self._check_slope(X, self._theta(u), self.lipschitz, rng)

    def _check_slope(self, X: Array, theta: Array, C: Array, rng: np.random.Generator) -> None:
        """Move single parameters, and then all of them the way that changes one value most."""
        low, high = self.box.T
        K = self.member(theta)(X)

        def change(step: Array) -> Array:
            other = np.clip(theta + step, low, high)
            moved, difference = np.abs(other - theta), self.member(other)(X) - K
            allowed = float(C @ moved if C.ndim else C * moved.max())
            i, j = np.unravel_index(np.abs(difference).argmax(), K.shape)
            if abs(difference[i, j]) > allowed + SLACK * np.abs(K).max():
                raise ValueError(
                    f"lipschitz = {shown(C) if C.ndim else f'{C:g}'} is too small: from theta = "
                    f"{shown(theta)} to {shown(other)}, the value at x = {shown(X[i])}, z = "
                    f"{shown(X[j])} changes by {abs(difference[i, j]):.4g}, which is more than "
                    f"{allowed:.4g}"
                )
            return difference

        free = rng.permutation(np.flatnonzero(high > low))[:MEMBERS]
        if len(free):
            inwards = np.where(theta - low < high - theta, STEP, -STEP)
            sizes = high - low if C.ndim else (high - low)[free].min()
            steps = np.array([(np.arange(len(theta)) == j) * inwards * sizes for j in free])
            changes = np.array([change(step).ravel() for step in steps])
            together = np.sign(changes[:, np.abs(changes).sum(axis=0).argmax()]) @ steps
            for step in (together, -together, steps[0] / STEP / 2):
                change(step)
