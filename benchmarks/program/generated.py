"""Scenes of any size. Each fills the same square, so that only the number of things changes."""

import struct
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

SKY = '<emitter type="constant"/>'
FLOOR = '<shape type="rectangle"><transform name="to_world"><translate z="-0.1"/></transform></shape>'


def scene(folder: Path, elements: Iterable[str]) -> Path:
    with (folder / "scene.xml").open("w") as file:
        file.write("""<scene version="3.0.0"><sensor type="perspective">
            <transform name="to_world"><lookat origin="0, -1.5, 2" target="0, 0, 0" up="0, 0, 1"/></transform>
            <film type="hdrfilm"><integer name="width" value="256"/><integer name="height" value="256"/></film></sensor>""")
        file.writelines(f"{element}\n" for element in elements)
        file.write("</scene>")
    return folder / "scene.xml"


def ply(folder: Path, count: int, height: float = 0, contents: str = "") -> str:
    """A rippled sheet of about this many triangles, as a shape."""
    side = round((count / 2) ** 0.5) + 1
    x = np.linspace(-1, 1, side, dtype="<f4")
    faces = np.zeros(2 * (side - 1), [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"] = 3
    first_row = (np.arange(side - 1)[:, None] + [0, 1, side + 1, 0, side + 1, side]).reshape(-1, 3)
    with (folder / "sheet.ply").open("wb") as file:
        file.write(
            f"ply\nformat binary_little_endian 1.0\nelement vertex {side**2}\nproperty float x\nproperty float y\n"
            f"property float z\nelement face {len(faces) * (side - 1)}\nproperty list uchar int vertex_indices\n"
            "end_header\n".encode()
        )
        for y in x:
            row = np.stack([x, np.full(side, y), height + 0.05 * np.sin(20 * x) * np.sin(20 * y)], axis=1)
            file.write(row.astype("<f4").tobytes())
        for index in range(side - 1):
            faces["corners"] = first_row + index * side
            file.write(faces.tobytes())
    return f'<shape type="ply"><string name="filename" value="sheet.ply"/>{contents}</shape>'


def places(count: int) -> Iterator[str]:
    side = round(count**0.5)
    for i in range(side**2):
        x, y = ((2 * step + 1) / side - 1 for step in divmod(i, side))
        yield f'<transform name="to_world"><scale value="{0.6 / side:g}"/><translate x="{x:g}" y="{y:g}"/></transform>'


def triangles(folder: Path, count: int) -> Path:
    return scene(folder, [SKY, ply(folder, count)])


def glowing_triangles(folder: Path, count: int) -> Path:
    glow = '<boolean name="flip_normals" value="true"/><emitter type="area"/>'
    return scene(folder, [FLOOR, ply(folder, count, 2.5, glow)])


def instances(folder: Path, count: int) -> Path:
    def elements() -> Iterator[str]:
        yield SKY + FLOOR + '<shape type="shapegroup" id="box"><shape type="cube"/></shape>'
        yield from (f'<shape type="instance"><ref id="box"/>{place}</shape>' for place in places(count))

    return scene(folder, elements())


def shapes(folder: Path, count: int) -> Path:
    return scene(folder, [SKY, *(f'<shape type="cube">{place}</shape>' for place in places(count))])


def materials(folder: Path, count: int) -> Path:
    paint = '<bsdf type="roughconductor" id="m{0}"><float name="alpha" value="{1}"/></bsdf>'
    ball = '<shape type="sphere">{2}<ref id="m{0}"/></shape>'
    return scene(folder, [SKY, *((paint + ball).format(i, i / count, place) for i, place in enumerate(places(count)))])


def lights(folder: Path, count: int) -> Path:
    return scene(folder, [FLOOR, *(f'<emitter type="point">{place}</emitter>' for place in places(count))])


def past_limits(folder: Path) -> Iterator[tuple[str, Path]]:
    def asset(name: str, content: bytes, kind: str, plugin: str) -> Path:
        (folder / name).write_bytes(content)
        return scene(folder, [f'<{kind} type="{plugin}"><string name="filename" value="{name}"/></{kind}>'])

    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    path = scene(folder, [])
    path.write_text(path.read_text().replace("256", "60000"))
    yield "a picture of 60000x60000", path
    yield "a file that includes itself", scene(folder, ['<include filename="scene.xml"/>'])
    for level in range(40):
        includes = f'<include filename="{level - 1}.xml"/>' * 2 if level else ""
        (folder / f"{level}.xml").write_text(f'<scene version="3.0.0">{includes}</scene>')
    yield "includes that double", scene(folder, ['<include filename="39.xml"/>'])
    yield "deep nesting", scene(folder, ['<bsdf type="twosided">' * 100_000, "</bsdf>" * 100_000])
    doubling = (f'<bsdf type="composite" id="b{i + 1}"><ref id="b{i}"/><ref id="b{i}"/></bsdf>' for i in range(40))
    yield "materials that double", scene(folder, ['<bsdf type="diffuse" id="b0"/>', *doubling])
    yield "500 layers", scene(folder, ['<bsdf type="layered">', '<bsdf type="dielectric"/>' * 500, "</bsdf>"])
    group = '<shape type="shapegroup" id="g"><shape type="instance"><ref id="g"/></shape></shape>'
    yield "an instance of itself", scene(folder, [group])
    tree = '<object type="tree" name="{0}"><transblock>' + '<object type="master" name="{1}"/>' * 2 + "</transblock></object>"
    trees = "".join(tree.format(level or "root", level + 1) for level in range(40))
    path.write_text(f'<scenefile>{trees}<object type="tree" name="40"/></scenefile>')
    yield "Brown's trees that double", path
    header = b"ply\nformat binary_little_endian 1.0\nelement vertex 4000000000\nproperty float x\nend_header\n"
    yield "a PLY that claims 4e9 vertices", asset("a.ply", header, "shape", "ply")
    packer = zlib.compressobj()
    zeros = b"".join(packer.compress(bytes(1 << 20)) for _ in range(500)) + packer.flush()
    yield "a mesh that inflates to 500 MB", asset("a.serialized", b"\x1c\x04\x04\x00" + zeros, "shape", "serialized")
    png = chunk(b"IHDR" + struct.pack(">II5B", 30000, 30000, 8, 2, 0, 0, 0)) + chunk(b"IDAT" + zlib.compress(bytes(9)))
    yield "a PNG that claims 30000x30000", asset("a.png", b"\x89PNG\r\n\x1a\n" + png, "texture", "bitmap")
