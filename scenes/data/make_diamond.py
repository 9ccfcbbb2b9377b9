"""Writes diamond.obj beside this file: a round brilliant of radius 1, in Tolkowsky's proportions (1919)."""

import math
from pathlib import Path

TABLE = 0.53
CROWN_SLOPE = math.tan(math.radians(34.5))
PAVILION_SLOPE = math.tan(math.radians(40.75))
GIRDLE = 0.03
# The main facets meet their neighbours at these distances from the axis.
STAR_REACH = 0.76
PAVILION_REACH = 0.25


def ring(radius: float, height: float, first_turn: float) -> list[tuple[float, float, float]]:
    angles = [2 * math.pi * (first_turn + step / 8) for step in range(8)]
    return [(radius * math.cos(angle), height, -radius * math.sin(angle)) for angle in angles]


def main() -> None:
    between = 1 / 16
    inwards = math.cos(2 * math.pi * between)
    rings = [
        ring(TABLE, GIRDLE + (1 - TABLE) * CROWN_SLOPE, 0),
        ring(STAR_REACH, GIRDLE + (1 - STAR_REACH * inwards) * CROWN_SLOPE, between),
        ring(1, GIRDLE, 0),
        ring(1, GIRDLE, between),
        ring(1, 0, 0),
        ring(1, 0, between),
        ring(PAVILION_REACH, -(1 - PAVILION_REACH * inwards) * PAVILION_SLOPE, between),
    ]
    vertices = [vertex for own in rings for vertex in own] + [(0, -PAVILION_SLOPE, 0)]
    table, star, top, top_between, bottom, bottom_between, pavilion = (
        [8 * index + step % 8 + 1 for step in range(9)] for index in range(len(rings))
    )
    faces = [table[:8]]
    for i in range(8):
        faces += [
            [table[i], star[i], table[i + 1]],
            [table[i + 1], star[i], top[i + 1], star[i + 1]],
            [star[i], top[i], top_between[i]],
            [star[i], top_between[i], top[i + 1]],
            [top[i], bottom[i], bottom_between[i], top_between[i]],
            [top_between[i], bottom_between[i], bottom[i + 1], top[i + 1]],
            [pavilion[i], bottom_between[i], bottom[i]],
            [pavilion[i], bottom[i + 1], bottom_between[i]],
            [len(vertices), pavilion[i + 1], bottom[i + 1], pavilion[i]],
        ]
    lines = [f"v {x:.5f} {y:.5f} {z:.5f}" for x, y, z in vertices] + ["f " + " ".join(map(str, face)) for face in faces]
    Path(__file__).with_name("diamond.obj").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
