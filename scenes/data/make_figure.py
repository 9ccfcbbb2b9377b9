"""Writes figure.ply beside this file: an upright trefoil knot with a fluted, swelling tube."""

import math
import struct
from pathlib import Path

RINGS = 240
SPOKES = 24

Vector = tuple[float, float, float]


def centre(turn: float) -> Vector:
    angle = 2 * math.pi * turn
    return math.sin(angle) + 2 * math.sin(2 * angle), math.cos(angle) - 2 * math.cos(2 * angle), -math.sin(3 * angle)


def unit_cross(a: Vector, b: Vector) -> Vector:
    x, y, z = a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]
    size = math.hypot(x, y, z)
    return x / size, y / size, z / size


def vertex(turn: float, around: float) -> list[float]:
    here, ahead = centre(turn), centre(turn + 1e-4)
    along = ahead[0] - here[0], ahead[1] - here[1], ahead[2] - here[2]
    side = unit_cross(along, (0, 0, 1))
    up = unit_cross(along, side)
    angle = 2 * math.pi * around
    radius = 0.55 + 0.1 * math.cos(6 * math.pi * turn) + 0.04 * math.cos(3 * angle + 12 * math.pi * turn)
    return [here[axis] + radius * (math.cos(angle) * side[axis] + math.sin(angle) * up[axis]) for axis in range(3)]


def main() -> None:
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {RINGS * SPOKES}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {RINGS * SPOKES}\nproperty list uchar ushort vertex_indices\nend_header\n"
    )
    data = bytearray(header, "ascii")
    for ring in range(RINGS):
        for spoke in range(SPOKES):
            x, y, z = vertex(ring / RINGS, spoke / SPOKES)
            data += struct.pack("<3f", -x, -y, z)
    for ring in range(RINGS):
        for spoke in range(SPOKES):
            corners = [(ring, spoke), (ring, spoke + 1), (ring + 1, spoke + 1), (ring + 1, spoke)]
            data += struct.pack("<B4H", 4, *(r % RINGS * SPOKES + s % SPOKES for r, s in corners))
    Path(__file__).with_name("figure.ply").write_bytes(data)


if __name__ == "__main__":
    main()
