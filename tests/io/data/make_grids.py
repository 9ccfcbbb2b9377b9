"""Writes grids.vdb beside this file, with OpenVDB's own Python module."""

from pathlib import Path

import openvdb

# The voxel (i, j, k) lies at (1 + i / 2, j / 2, k / 2). One stands alone, and the block of 8 x 8 x 8 becomes a tile.
density = openvdb.FloatGrid()
density.name = "density"
density.transform = openvdb.createLinearTransform([[0.5, 0, 0, 0], [0, 0.5, 0, 0], [0, 0, 0.5, 0], [1, 0, 0, 1]])
density.getAccessor().setValueOn((-1, 1, 3), 4)
density.fill((16, 0, 0), (23, 7, 7), 3)

colour = openvdb.Vec3SGrid()
colour.name = "colour"
colour.getAccessor().setValueOn((1, 1, 1), (0.25, 0.5, 0.75))

distance = openvdb.FloatGrid(1.0)
distance.name = "distance"

openvdb.write(str(Path(__file__).with_name("grids.vdb")), [density, colour, distance])
