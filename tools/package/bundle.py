"""Makes the archive and the wheel of an installation: bundle.py STAGE MODULES PREFIX DIST."""

import shutil
import sys
import tomllib
from importlib import metadata
from pathlib import Path

from libraries import carry, output_of, rename_privately, require_portable
from licences import write_licences

ROOT = Path(__file__).parents[2]
TAG = "py3-none-manylinux_2_28_x86_64"


def make_wheel(tree: Path, version: str, dist: Path) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    info = tree / f"nacre-{version}.dist-info"
    info.mkdir()
    fields = [
        "Metadata-Version: 2.1",
        "Name: nacre",
        f"Version: {version}",
        f"Summary: {project['description']}",
        "License: Apache-2.0; nacre/share/nacre/LICENCES.md lists the libraries that it carries",
        f"Requires-Python: {project['requires-python']}",
        *(f"Requires-Dist: {package}" for package in project["dependencies"]),
    ]
    (info / "METADATA").write_text("\n".join(fields) + "\n")
    (info / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: nacre\nRoot-Is-Purelib: false\nTag: {TAG}\n")
    (info / "entry_points.txt").write_text(f"[console_scripts]\nnacre = {project['scripts']['nacre']}\n")
    output_of(sys.executable, "-m", "wheel", "pack", tree, "--dest-dir", dist)


def main(stage: Path, modules: Path, prefix: Path, dist: Path) -> None:
    # The modules are there from the start, so that they get their libraries too.
    shutil.copytree(modules, stage, dirs_exist_ok=True)
    cpu_device = max(prefix.glob("lib/libOpenImageDenoise_device_cpu.so*"))
    carried = carry(stage, prefix, [cpu_device])
    require_portable(stage)
    program = stage / "bin" / "nacre"
    version, about = output_of(program, "--version").removeprefix("nacre ").split("\n", 1)

    nanobind = metadata.distribution("nanobind")
    nanobind_licence = next(file for file in nanobind.files or [] if file.match("*.dist-info/licenses/LICENSE"))
    image_version = about.split("OpenImageIO ")[1].split()[0]
    others = {
        "nanobind": (nanobind.version, "BSD-3-Clause", Path(str(nanobind_licence.locate())).parent),
        "openimageio": (image_version, "Apache-2.0", prefix / "share/licenses/openimageio"),
    }
    write_licences(stage / "share" / "nacre", prefix, carried, others)

    package = stage.parent / "wheel" / "nacre"
    shutil.copytree(stage, package)
    for file in (ROOT / "python" / "nacre").glob("*.*"):
        shutil.copy(file, package)
    rename_privately(package, [file.name for file in carried if file != cpu_device])
    require_portable(package)
    make_wheel(package.parent, version, dist)

    for module in modules.iterdir():
        (stage / module.name).unlink()
    for shell, script in [("bash", "bash-completion/completions/nacre"), ("zsh", "nacre/completion.zsh")]:
        (stage / "share" / script).parent.mkdir(parents=True, exist_ok=True)
        (stage / "share" / script).write_text(output_of(program, "completion", shell))
    name = f"nacre-{version}-linux-x86_64"
    stage.rename(stage.with_name(name))
    output_of("tar", "-czf", dist / f"{name}.tar.gz", "--owner=0", "--group=0", "-C", stage.parent, name)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
