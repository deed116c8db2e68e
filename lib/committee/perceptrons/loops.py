"""The compiled training loops, each in two forms: on the features, and on the Gram matrix.

Arrays are changed in place. The caller validates them and draws the random numbers. A score of exactly
zero is a mistake, or a perceptron that starts at zero would never move.
"""

import numpy as np
from numpy.typing import NDArray

from committee.core.arrays import Floats
from committee.core.compiled import compiled

Rows = NDArray[np.int64]
#: What a loop gives in place of its epochs when the cap stopped it.
CAPPED = -1


@compiled
def perceptrons_on_gram(
    gram: Floats,
    columns: Rows,
    signs: Floats,
    orders: Rows,
    mistakes_first: bool,
    rate: float,
    max_epochs: int,
    scores: Floats,
    steps: Floats,
) -> Rows:
    # Keeping every training score up to date makes a check O(1) and an update O(n). The 1 is the bias's
    # share. It swallows kernel values below 1e-16, as the thesis's results show that its code did.
    # A row with no other value left has no column here (-1): its score is the bias plus its own steps.
    epochs = np.full(len(orders), CAPPED)
    for member in range(len(orders)):
        score, own_steps, bias, order, front = scores[member], steps[member], 0.0, orders[member], 0
        for epoch in range(max_epochs):
            n_mistakes, place, end = 0, -1, len(order)
            while True:
                place = _next_mistake(order, place + 1, end, signs, columns, score, bias, own_steps)
                if place == end:
                    break
                row = order[place]
                step = rate * signs[row]
                own_steps[row] += step
                bias += step
                for other in range(len(score)):
                    score[other] += step * (gram[row, other] + 1.0)
                if mistakes_first:
                    front = _bring_forward(order, place, front, n_mistakes)
                    end = _end_of_epoch(epoch, place, front, n_mistakes, len(order))
                n_mistakes += 1
            if n_mistakes == 0:
                epochs[member] = epoch + 1
                break
    return epochs


@compiled(inner=True, _nrt=False)
def _next_mistake(
    order: Rows, start: int, end: int, signs: Floats, columns: Rows, score: Floats, bias: float, steps: Floats
) -> int:
    # Under a narrow kernel nearly all the time goes here. Unsigned indices spare the test for negative ones.
    for place in range(np.uint64(start), np.uint64(end)):
        row = np.uint64(order[place])
        own = score[np.uint64(columns[row])] if columns[row] >= 0 else bias + steps[row]
        if signs[row] * own <= 0:
            return int(np.int64(place))
    return end


@compiled
def perceptrons_on_features(
    X: Floats,
    signs: Floats,
    orders: Rows,
    mistakes_first: bool,
    rate: float,
    max_epochs: int,
    softness: float,
    weights: Floats,
    steps: Floats,
) -> Rows:
    # The soft margin gives each row a private feature, whose share of its score is softness * its steps.
    epochs = np.full(len(orders), CAPPED)
    for member in range(len(orders)):
        w, bias, order, front = weights[member], 0.0, orders[member], 0
        for epoch in range(max_epochs):
            n_mistakes, place, end = 0, 0, len(order)
            while place < end:
                row = order[place]
                if signs[row] * (_dot(w, X[row]) + bias + softness * steps[member, row]) <= 0:
                    step = rate * signs[row]
                    steps[member, row] += step
                    bias += step
                    for column in range(len(w)):
                        w[column] += step * X[row, column]
                    if mistakes_first:
                        front = _bring_forward(order, place, front, n_mistakes)
                        end = _end_of_epoch(epoch, place, front, n_mistakes, len(order))
                    n_mistakes += 1
                place += 1
            if n_mistakes == 0:
                epochs[member] = epoch + 1
                break
    return epochs


@compiled(inner=True, _nrt=False)
def _bring_forward(order: Rows, place: int, front: int, n_mistakes: int) -> int:
    # The rows that were ever wrong gather in the places up to ``front``. A newcomer joins at their end,
    # and an old one lines up behind this epoch's earlier mistakes. Gives the new front.
    target = n_mistakes
    if place > front:
        target = front = front + 1
    order[place], order[target] = order[target], order[place]
    return front


@compiled(inner=True)
def _end_of_epoch(epoch: int, place: int, front: int, n_earlier_mistakes: int, n_rows: int) -> int:
    # While the hard rows still give trouble, the easy ones behind them can wait. So from its second mistake
    # on, any epoch but the first ends at the next row behind the front, unless that is a mistake too.
    if epoch > 0 and n_earlier_mistakes > 0:
        return min(max(place, front) + 2, n_rows)
    return n_rows


@compiled
def margins_on_features(
    X: Floats, signs: Floats, lower: Floats, upper: Floats, rate: float, max_epochs: int, point: Floats
) -> int:
    # point is (w, b).
    w = point[:-1]
    length = np.sqrt(_dot(w, w))
    for epoch in range(max_epochs):
        clean = True
        for row in range(len(X)):
            signed = signs[row] * (_dot(w, X[row]) + point[-1])
            push, factor = _correction(signed, lower[row], upper[row], length, rate)
            if push != 0:
                clean = False
                step = push * signs[row]
                for column in range(len(w)):
                    w[column] = factor * w[column] + step * X[row, column]
                point[-1] += step
                length = np.sqrt(_dot(w, w))
        if not length < np.inf:
            break
        if clean:
            return epoch + 1
    return CAPPED


@compiled
def margins_on_gram(
    gram: Floats,
    signs: Floats,
    lower: Floats,
    upper: Floats,
    rate: float,
    max_epochs: int,
    start_products: Floats,
    start_square: float,
    point: Floats,
) -> int:
    # point is (a, c, b), for w = c * start + sum of a[i] * x[i]. Factors above 1 amplify rounding, so the
    # products <w, x[i]> and the squared length are rebuilt at each epoch.
    n_rows = len(signs)
    a, products = point[:n_rows], np.empty(n_rows)
    for epoch in range(max_epochs):
        share = point[n_rows]
        for row in range(n_rows):
            products[row] = share * start_products[row]
        for row in range(n_rows):
            amount, own = a[row], gram[row]
            if amount != 0:
                for other in range(n_rows):
                    products[other] += amount * own[other]
        square = share * (share * start_square + _dot(a, start_products)) + _dot(a, products)
        if not square < np.inf:
            break
        length, clean = np.sqrt(max(square, 0.0)), True
        for row in range(n_rows):
            signed = signs[row] * (products[row] + point[-1])
            push, factor = _correction(signed, lower[row], upper[row], length, rate)
            if push != 0:
                clean = False
                step, own = push * signs[row], gram[row]
                square = factor * factor * square + 2 * factor * step * products[row] + step * step * own[row]
                length = np.sqrt(max(square, 0.0))
                for other in range(n_rows):
                    products[other] = factor * products[other] + step * own[other]
                    a[other] *= factor
                a[row] += step
                point[n_rows] *= factor
                point[-1] += step
        if clean:
            return epoch + 1
    return CAPPED


@compiled
def _correction(signed: float, lower: float, upper: float, length: float, rate: float) -> tuple[float, float]:
    # How much of the signed row to add to w, and by what to scale w first. The thesis's equation 4.5 adds
    # the row above the upper bound as well, which climbs the loss.
    if length == 0:
        return (rate if signed <= 0 else 0.0), 1.0
    if signed <= lower * length:
        return rate, 1 - rate * lower / length
    if signed >= upper * length:
        return -rate, 1 + rate * upper / length
    return 0.0, 1.0


@compiled
def _dot(left: Floats, right: Floats) -> float:
    total = 0.0
    for position in range(len(left)):
        total += left[position] * right[position]
    return total
