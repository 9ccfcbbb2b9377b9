"""The time to load the same triangles from each format, and how it grows with the nodes."""

import json
import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

import generated
import numpy as np
from numpy.typing import NDArray
from scale import load

Mesh = tuple[NDArray[np.float32], NDArray[np.uint32]]
TRIANGLE: Mesh = np.eye(3, dtype=np.float32), np.arange(3, dtype=np.uint32)
WORLD = 'LookAt 0 -1.5 2 0 0 0 0 0 1 Camera "perspective" WorldBegin LightSource "infinite"\n'


def sheet_in(folder: Path) -> Mesh:
    """Reads back the PLY that `generated` has written."""
    header, body = (folder / "sheet.ply").read_bytes().split(b"end_header\n", 1)
    vertices = int(header.split(b"element vertex ")[1].split()[0])
    faces = np.frombuffer(body, [("count", "u1"), ("corners", "<u4", 3)], offset=12 * vertices)
    return np.frombuffer(body, "<f4", 3 * vertices).reshape(-1, 3), faces["corners"].ravel()


def glb(folder: Path, mesh: Mesh, nodes: list[dict[str, Any]], meshes: int = 1) -> Path:
    positions, indices = mesh
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}] * meshes,
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": len(positions)},
            {"bufferView": 0, "componentType": 5125, "type": "SCALAR", "count": indices.size, "byteOffset": positions.nbytes},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": positions.nbytes + indices.nbytes}],
        "buffers": [{"byteLength": positions.nbytes + indices.nbytes}],
    }
    text = json.dumps(document).encode()
    chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", positions.tobytes() + indices.tobytes())]
    body = b"".join(struct.pack("<I", len(content)) + kind + content for kind, content in chunks)
    (folder / "scene.glb").write_bytes(b"glTF" + struct.pack("<II", 2, len(body) + 12) + body)
    return folder / "scene.glb"


def pbrt(folder: Path, world: str, name: str = "scene.pbrt") -> Path:
    (folder / name).write_text(WORLD + world)
    return folder / name


def triangle_mesh(mesh: Mesh) -> str:
    positions = " ".join(f"{number:.7g}" for number in mesh[0].ravel().tolist())
    return f'Shape "trianglemesh" "point3 P" [{positions}] "integer indices" [{" ".join(map(str, mesh[1].tolist()))}]\n'


def seconds(folder: Path, scene: Path) -> float:
    return min(load(folder, scene).stats["load_seconds"] for _ in range(3))


def formats(folder: Path) -> None:
    native = generated.triangles(folder, 5_000_000)
    mesh = sheet_in(folder)
    scenes = {
        "glTF": glb(folder, mesh, [{"mesh": 0}]),
        "pbrt, with a PLY": pbrt(folder, 'Shape "plymesh" "string filename" "sheet.ply"', "ply.pbrt"),
        "pbrt, as text": pbrt(folder, triangle_mesh(mesh)),
    }
    for name, scene in scenes.items():
        own, plain = seconds(folder, scene), seconds(folder, native)
        print(f"{name:20} {own:5.2f} s, {own / plain:.2f} times the time of a PLY", flush=True)

    def nodes(count: int, meshes: int) -> Path:
        return glb(folder, TRIANGLE, [{"mesh": i % meshes, "translation": [i % 500, i // 500, 0]} for i in range(count)], meshes)

    def directives(count: int, before: str, each: str) -> Path:
        placed = (f"AttributeBegin Translate {i % 500} {i // 500} 0 {each} AttributeEnd\n" for i in range(count))
        return pbrt(folder, before + "".join(placed))

    shape = triangle_mesh(TRIANGLE)
    makers: dict[str, Callable[[int], Path]] = {
        "glTF instances": lambda count: nodes(count, 1),
        "glTF meshes": lambda count: nodes(count, count),
        "pbrt instances": lambda count: directives(count, f'ObjectBegin "o" {shape} ObjectEnd\n', 'ObjectInstance "o"'),
        "pbrt shapes": lambda count: directives(count, "", shape),
    }
    for name, make in makers.items():
        few, many = (seconds(folder, make(count)) for count in (10_000, 100_000))
        print(f"{name:20} {many:5.2f} s for 100,000, {many / few:.1f} times the time of 10,000", flush=True)
