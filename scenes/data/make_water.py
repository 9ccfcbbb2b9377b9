"""Writes water.ply beside this file: a square of rippled water, from -1 to 1 in x and z."""

import math
import struct
from pathlib import Path

SIDE = 80
# Each wave has a height, a phase, and its wave numbers along x and z.
WAVES = [(0.012, 0.3, 9.0, 4.0), (0.009, 1.9, -5.0, 11.0), (0.005, 4.1, 14.0, -9.0), (0.003, 2.6, 7.0, 19.0)]


def vertex(x: float, z: float) -> bytes:
    height = sum(size * math.sin(phase + u * x + v * z) for size, phase, u, v in WAVES)
    return struct.pack("<3f", x, height, z)


def face(column: int, row: int) -> bytes:
    first = row * (SIDE + 1) + column
    return struct.pack("<B4H", 4, first, first + SIDE + 1, first + SIDE + 2, first + 1)


header = f"""ply
format binary_little_endian 1.0
element vertex {(SIDE + 1) ** 2}
property float x
property float y
property float z
element face {SIDE**2}
property list uchar ushort vertex_indices
end_header
"""
steps = [2 * step / SIDE - 1 for step in range(SIDE + 1)]
vertices = b"".join(vertex(x, z) for z in steps for x in steps)
faces = b"".join(face(column, row) for row in range(SIDE) for column in range(SIDE))
Path(__file__).with_name("water.ply").write_bytes(header.encode() + vertices + faces)
