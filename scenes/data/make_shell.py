"""Writes shell.ply beside this file: one valve of an oyster, with the relative thickness of its platelets."""

import math
import struct
from pathlib import Path

RINGS = 110
SPOKES = 130


def ripple(x: float, z: float, seed: int) -> float:
    """A smooth, irregular field between about -1 and 1: plane waves in directions a golden angle apart."""
    total = 0.0
    for wave in range(7):
        angle = 2.39996 * (wave + seed)
        total += math.sin((1 + 0.31 * wave) * (x * math.cos(angle) + z * math.sin(angle)) + 1.7 * wave * seed)
    return total / 4


def vertex(growth: float, turn: float) -> tuple[float, float, float, float]:
    """The hinge is at the origin, and each ring of growth is a loop through it. The rim lies near y = 0."""
    angle = math.pi * (turn - 0.5)
    ahead = max(math.cos(angle), 0.0)
    ribs = math.cos(26 * angle + 1.5 * math.sin(5 * angle)) * growth**3 * ahead
    reach = 3.6 * growth * (ahead**0.62 * (1 + 0.03 * math.sin(7 * angle + 1)) + 0.012 * ribs)
    x, z = reach * math.sin(angle), reach * math.cos(angle)
    rings = growth + 0.035 * ripple(2 * x, 2 * z, 1)
    bowl = 2.3 * growth**0.8 * (1 - growth**2) ** 0.8 * ahead**1.3
    y = -0.8 * bowl + 0.07 * ribs + 0.007 * growth * ahead * math.sin(75 * rings)
    thickness = 1 + 0.06 * math.sin(23 * rings) + 0.04 * math.sin(61 * rings) + 0.1 * ripple(2 * x, 2 * z, 2)
    return x, y, z, thickness


def main() -> None:
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {RINGS * SPOKES}\n"
        "property float x\nproperty float y\nproperty float z\nproperty float thickness_0\n"
        f"element face {(RINGS - 1) * (SPOKES - 1)}\nproperty list uchar ushort vertex_indices\nend_header\n"
    )
    data = bytearray(header, "ascii")
    for ring in range(RINGS):
        for spoke in range(SPOKES):
            data += struct.pack("<4f", *vertex((ring + 0.1) / (RINGS - 0.9), (spoke + 0.1) / (SPOKES - 0.8)))
    for ring in range(RINGS - 1):
        for first in range(ring * SPOKES, (ring + 1) * SPOKES - 1):
            data += struct.pack("<B4H", 4, first, first + SPOKES, first + SPOKES + 1, first + 1)
    Path(__file__).with_name("shell.ply").write_bytes(data)


if __name__ == "__main__":
    main()
