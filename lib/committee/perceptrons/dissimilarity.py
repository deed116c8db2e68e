"""Distances between perceptrons, and the choice of members that are far apart (Enes, section 3.2)."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from committee.core.arrays import Floats
from committee.perceptrons.planes import Planes

Distance = Callable[[Floats, Floats], Floats]
#: Candidates are compared this many at a time, so that the work is done by matrix products.
_BLOCK = 256
#: The filter compares a block with this many accepted members at a time.
_MEMBERS = 128


def points(planes: Planes) -> Floats:
    """What the filter compares: ``(w, b) / |w|``, or under a kernel the multipliers scaled to length 1."""
    if planes.coef is not None:
        unit = planes.normalised()
        return np.column_stack([unit.weights, unit.bias])
    return planes.multipliers / np.linalg.norm(planes.multipliers, axis=1, keepdims=True)


def euclidean(left: Floats, right: Floats) -> Floats:
    """The distance from each row of ``left`` to each row of ``right``."""
    squares = np.einsum("ij,ij->i", left, left)[:, None] + np.einsum("ij,ij->i", right, right)
    return np.sqrt(np.maximum(squares - 2 * (left @ right.T), 0))


def tanimoto(left: Floats, right: Floats) -> Floats:
    """``1 - c / (2 - c)`` for the cosine c of each pair of rows, which must have length 1."""
    cosines = np.minimum(left @ right.T, 1)
    return 1 - cosines / (2 - cosines)


def keep_apart(
    draw: Callable[[int, int], Floats], count: int, threshold: float, limit: int, distance: Distance
) -> tuple[NDArray[np.intp], int, bool]:
    """Accept, in turn, each candidate at least ``threshold`` from all accepted ones.

    ``draw(start, stop)`` gives the points of those candidates. Returns the positions of ``count`` members,
    the candidates used, and whether ``limit`` was enough; if not, the farthest of the rest fill the places.
    """
    blocks: list[Floats] = []
    accepted: list[int] = []
    start = 0
    while start < limit:
        stop = min(start + min(max(count - len(accepted), start // 2), _BLOCK), limit)
        block = draw(start, stop)
        if not blocks:
            kept = np.empty((count, block.shape[1]))
        blocks.append(block)
        clear = np.arange(len(block))
        # Most rejects are too near to an early member, and need not be compared with the later ones.
        for first in range(0, len(accepted), _MEMBERS):
            members = kept[: len(accepted)][first : first + _MEMBERS]
            clear = clear[(distance(block[clear] if first else block, members) >= threshold).all(axis=1)]
        apart = distance(block[clear], block[clear]) >= threshold
        eligible = np.ones(len(clear), dtype=bool)
        for turn, candidate in enumerate(clear):
            if eligible[turn]:
                eligible &= apart[turn]
                kept[len(accepted)] = block[candidate]
                accepted.append(start + int(candidate))
                if len(accepted) == count:
                    return np.array(accepted), accepted[-1] + 1, True
        start = stop
    return farthest_first(np.concatenate(blocks), accepted, count, distance), limit, False


def farthest_first(
    candidates: Floats, accepted: Sequence[int], count: int, distance: Distance
) -> NDArray[np.intp]:
    """Add the candidate farthest from its nearest accepted one, until ``count`` are accepted."""
    chosen, n_counted = list(accepted), 0
    nearest = np.full(len(candidates), np.inf)
    while len(chosen) < count:
        for start in range(n_counted, len(chosen), _BLOCK):
            added = candidates[chosen[start : start + _BLOCK]]
            nearest = np.minimum(nearest, distance(candidates, added).min(axis=1))
        nearest[chosen], n_counted = -np.inf, len(chosen)
        # These distances only fall. So while one of the leaders is still ahead of where the rest were, the
        # rest need no update.
        ranked = np.argsort(-nearest, kind="stable")
        leaders, bar = ranked[:_BLOCK], nearest[ranked[_BLOCK:]].max(initial=-1.0)
        own, among = nearest[leaders], distance(candidates[leaders], candidates[leaders])
        while len(chosen) < count and own[best := own.argmax()] >= bar:
            chosen.append(int(leaders[best]))
            own = np.minimum(own, among[best])
            own[best] = -np.inf
    return np.array(chosen)
