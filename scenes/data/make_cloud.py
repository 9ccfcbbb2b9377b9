"""Writes cloud.vol beside this file: puffs upon puffs, over a flat base."""

import math
import random
import struct
from pathlib import Path

SIZE = 80, 48, 48
VOXEL = 1 / 36

Point = tuple[float, ...]

chance = random.Random(4)
density = bytearray(math.prod(SIZE))


def add_puff(centre: Point, radius: float, generations: int) -> None:
    xs, ys, zs = (range(max(int(c - radius), 1), min(int(c + radius) + 2, n - 1)) for c, n in zip(centre, SIZE))
    for z in zs:
        for y in ys:
            for x in xs:
                inside = min((radius - math.dist((x, y, z), centre)) / 1.5, (y - 8) / 4, 1)
                place = (z * SIZE[1] + y) * SIZE[0] + x
                density[place] = max(density[place], round(255 * inside))
    for _ in range(14 if generations else 0):
        way = [chance.gauss(0, 1) for _ in centre]
        rim = tuple(c + 0.85 * radius * w / math.hypot(*way) for c, w in zip(centre, way))
        add_puff(rim, radius * chance.uniform(0.3, 0.5), generations - 1)


for puff in (17, 14, 24, 8), (31, 17, 26, 11), (45, 24, 23, 13), (61, 15, 25, 10):
    add_puff(puff[:3], puff[3], 2)

box = [side * n * VOXEL / 2 for side in (-1, 1) for n in SIZE]
# Encoding 3 is a byte a voxel.
Path(__file__).with_name("cloud.vol").write_bytes(b"VOL\3" + struct.pack("<5i6f", 3, *SIZE, 1, *box) + density)
