"""Searches for the table `best_orders` of core/sampling/sobol.cpp, and prints it. It needs numpy, and takes seconds.

An order is a triangular matrix over GF(2) that acts on the sample index. It leaves a set's own stratification as it is,
and decides which points of different sets meet in one path. The measure is the variance, under Owen scrambling, of a
product of one factor for each dimension, whose Haar coefficients halve in energy at each level as those of an edge do
(Owen 1997). Columns are chosen one at a time by a beam search; a Walsh transform tries all of a column's values at once.
"""

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Reals = NDArray[np.float64]
Orders = list[list[int]]

COLUMNS = 14
# The relative variance of each dimension's factor: the camera, the time, then scattering and a light for each bounce.
WEIGHTS = 0.2 * np.array(
    [
        [0.4, 0.4, 0.03, 0.03],
        [0.05, 0.03, 0.01, 0.01],
        [1, 1, 0.4, 0.15],
        [0.4, 0.4, 0.5, 0.2],
        [0.7, 0.7, 0.2, 0.2],
        [0.25, 0.25, 0.25, 0.1],
        [0.35, 0.35, 0.05, 0.1],
        [0.1, 0.1, 0.1, 0.03],
        [0.15, 0.15, 0.02, 0.05],
    ]
)
SETS = range(len(WEIGHTS))


def products(columns: list[int]) -> Integers:
    """The matrix times each index in turn."""
    result = np.zeros(1, np.int64)
    for column in columns:
        result = np.concatenate([result, result ^ column])
    return result


def sobol_dimension(polynomial: int, numbers: list[int]) -> Integers:
    degree = len(numbers)
    while len(numbers) < COLUMNS:
        number = numbers[-degree]
        for lag in range(1, degree + 1):
            number ^= (polynomial >> (degree - lag) & 1) * (numbers[-lag] << lag)
        numbers.append(number)
    return products([number << (COLUMNS - 1 - column) for column, number in enumerate(numbers)])


def correlation(points: Integers) -> Reals:
    """Between a factor's values at each point and at the origin: it depends on how many leading digits they share."""
    shared = COLUMNS - np.frexp(points)[1]
    return np.where(points > 0, 1 - 1.5 * 0.5**shared, 1)


def walsh(values: Reals) -> Reals:
    for level in range(len(values).bit_length() - 1):
        halves = values.reshape(-1, 2, 1 << level)
        values = np.stack([halves[:, 0] + halves[:, 1], halves[:, 0] - halves[:, 1]], axis=1).ravel()
    return values


def with_next_column(orders: Orders, kernels: Reals, rng: np.random.Generator) -> Orders:
    """Coordinate descent from a random start. The first set keeps Sobol's own order."""
    count = 1 << len(orders[0])
    indices = [products(order) for order in orders]
    lower_bits = [0] + [int(rng.integers(count)) for _ in SETS[1:]]
    for moved in [*SETS[1:]] * 3:
        others = np.empty(count)
        others[indices[moved]] = np.prod([kernels[s][count + (indices[s] ^ lower_bits[s])] for s in SETS if s != moved], 0)
        lower_bits[moved] = int(np.argmin(walsh(walsh(others) * walsh(kernels[moved][count : 2 * count]))))
    return [[*orders[s], count + lower_bits[s]] for s in SETS]


def main() -> None:
    first = products([1 << digit for digit in reversed(range(COLUMNS))])
    dimensions = [first, sobol_dimension(0b11, [1]), sobol_dimension(0b111, [1, 3]), sobol_dimension(0b1011, [1, 3, 1])]
    kernels = np.prod(1 + WEIGHTS[:, :, None] * np.array([correlation(points) for points in dimensions]), axis=1)
    rng = np.random.default_rng(1)
    beam: list[tuple[float, Orders]] = [(0, [[1] for _ in SETS])]
    for column in range(1, COLUMNS):
        found = {}
        for earlier_loss, orders in beam * 8:
            longer = with_next_column(orders, kernels, rng)
            variance = np.prod([kernels[s][products(longer[s])] for s in SETS], axis=0).mean() - 1
            found[round(variance, 12)] = (earlier_loss / 2 + np.log(variance), longer)
        beam = sorted(found.values())[: 16 if column < 10 else 3]
    for order in beam[0][1]:
        print("    {" + ", ".join(map(str, order)) + "},")


if __name__ == "__main__":
    main()
