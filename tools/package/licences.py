"""Collects the licences of what a package carries, from the records of the conda environment."""

import json
import re
import shutil
from pathlib import Path
from typing import Any

# These are compiled into Nacre, OpenImageIO or OpenColorIO, and so have no file of their own.
COMPILED_IN = {"cli11", "cpp-httplib", "libexpat", "minizip", "nlohmann_json", "pystring", "tsl_robin_map", "yaml-cpp"}

INTRODUCTION = """# Licences

Nacre is under Apache-2.0, and its sky model's coefficients under the licence beside this file. The package also carries
the code below, whose licences are in `licences/`. All are permissive, but for that of GCC's runtime, whose exception
lets it be shipped with any program. Its source is that of the same version of GCC, at https://gcc.gnu.org.

| package | version | licence |
|---|---|---|
"""


def texts_of(record: dict[str, Any], prefix: Path) -> Path:
    """GCC's packages install their licence, and the others keep theirs in conda's cache."""
    for file in record["files"]:
        if file.startswith("share/licenses/"):
            return prefix / Path(file).parent
    return Path(record["extracted_package_dir"], "info", "licenses")


def write_licences(share: Path, prefix: Path, carried: list[Path], others: dict[str, tuple[str, str, Path]]) -> None:
    """`others` gives the version, the licence and the folder of its text, for each package that is not conda's."""
    packages = dict(others)
    unclaimed = {str(file.relative_to(prefix)) for file in carried if not file.name.startswith("libOpenImageIO")}
    for file in (prefix / "conda-meta").glob("*.json"):
        record = json.loads(file.read_text())
        if record["name"] in COMPILED_IN or not unclaimed.isdisjoint(record["files"]):
            unclaimed -= set(record["files"])
            packages[record["name"]] = (record["version"], record["license"], texts_of(record, prefix))
    if unclaimed:
        raise SystemExit(f"no package has {', '.join(unclaimed)}")

    rows = []
    for name, (version, licence, texts) in sorted(packages.items()):
        if re.search(r"GPL(?![-\w.]* WITH GCC-exception)", licence):
            raise SystemExit(f"{name} is under {licence}")
        if not texts.is_dir():
            raise SystemExit(f"{texts} is missing; make the environment again")
        shutil.copytree(texts, share / "licences" / name)
        rows.append(f"| {name} | {version} | {licence} |\n")
    (share / "LICENCES.md").write_text(INTRODUCTION + "".join(rows))
