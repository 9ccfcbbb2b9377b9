"""Gives programs the shared libraries that they call, so that they run wherever glibc is new enough."""

import os
import re
import shutil
import subprocess
from pathlib import Path

# Every system that the manylinux_2_28 standard admits has these, with symbols up to these versions.
SYSTEM = re.compile(r"(ld-linux-x86-64|lib(c|m|dl|rt|util|pthread|gcc_s))\.so")
NEWEST = {"GLIBC": (2, 28), "GCC": (7, 0, 0)}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def binaries_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if file.is_file() and file.read_bytes()[:4] == b"\x7fELF")


def needs(binary: Path) -> list[str]:
    return [name for name in output_of("patchelf", "--print-needed", binary).split() if not SYSTEM.match(name)]


def symbols(binary: Path, which: str) -> set[str]:
    return {line.split()[0].split("@")[0] for line in output_of("nm", "-DP", which, binary).splitlines()}


def carry(folder: Path, prefix: Path, opened_by_name: list[Path]) -> list[Path]:
    """Copies into FOLDER/lib the libraries of the prefix that the folder's binaries call, and returns the originals."""
    carried: list[Path] = []
    waiting = binaries_in(folder)

    def take(original: Path) -> None:
        carried.append(original)
        waiting.append(Path(shutil.copy(original, folder / "lib" / original.name)))

    for original in opened_by_name:
        take(original)
    while waiting:
        binary = waiting.pop()
        output_of("strip", "--strip-unneeded", binary)
        called = symbols(binary, "--undefined-only")
        for name in needs(binary):
            is_there = (folder / "lib" / name).exists()
            # Boost's streams, for one, are linked to 40 MB of Unicode tables that they never call.
            if called.isdisjoint(symbols((folder if is_there else prefix) / "lib" / name, "--defined-only")):
                output_of("patchelf", "--remove-needed", name, binary)
            elif not is_there:
                take(prefix / "lib" / name)
        way = os.path.relpath(folder / "lib", binary.parent)
        # Unlike a RUNPATH, an RPATH comes before the user's LD_LIBRARY_PATH.
        output_of("patchelf", "--force-rpath", "--set-rpath", f"$ORIGIN/{way}", binary)
    return carried


def rename_privately(folder: Path, names: list[str]) -> None:
    """A process loads one library of a name, and in an interpreter another package may have brought an older one."""
    private = {name: name.replace(".so", "-nacre.so", 1) for name in names}
    for binary in binaries_in(folder):
        for name in set(needs(binary)) & set(private):
            output_of("patchelf", "--replace-needed", name, private[name], binary)
    for name, new_name in private.items():
        output_of("patchelf", "--set-soname", new_name, (folder / "lib" / name).rename(folder / "lib" / new_name))


def require_portable(folder: Path) -> None:
    for binary in binaries_in(folder):
        wanted = output_of("nm", "-D", "--undefined-only", binary)
        for library, version in re.findall(r"@(GLIBC|GCC)_([\d.]+)", wanted):
            if tuple(map(int, version.split("."))) > NEWEST[library]:
                raise SystemExit(f"{binary.name} needs {library} {version}")
    for library in [*folder.glob("bin/*"), *folder.glob("lib/libOpenImageDenoise_device*")]:
        if faults := re.findall(r".*(?:undefined symbol|not found).*", output_of("ldd", "-r", library)):
            raise SystemExit("\n".join(faults))
