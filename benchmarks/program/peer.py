"""Mitsuba 3's vector back end with its best sampler, behind a few of Nacre's options."""

import argparse
import json
import time
from pathlib import Path
from xml.etree import ElementTree

import mitsuba

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("scene", type=Path)
parser.add_argument("-o", required=True)
parser.add_argument("--stats", type=Path, required=True)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--time", type=float, default=0, help="about how long to render; 0 only loads")
parser.add_argument("--spectral", action="store_true")
arguments = parser.parse_args()

mitsuba.set_variant("llvm_ad_spectral" if arguments.spectral else "llvm_ad_rgb")
mitsuba.set_log_level(mitsuba.LogLevel.Error)
root = ElementTree.parse(arguments.scene).getroot()
root.insert(0, ElementTree.Element("path", value=str(arguments.scene.resolve().parent)))
for integrator in root.findall("integrator[@type='mis']"):
    integrator.set("type", "path")
for height in root.findall(".//bsdf[@type='bumpmap']/texture[@type='bitmap']") if arguments.spectral else []:
    # Its spectral variants refuse to take a slope from colours.
    if height.find("boolean[@name='raw']") is None:
        ElementTree.SubElement(height, "boolean", name="raw", value="true")
sensor = root.findall("sensor")[0]
for sampler in sensor.findall("sampler"):
    sensor.remove(sampler)
ElementTree.SubElement(sensor, "sampler", type="multijitter")

start = time.monotonic()
scene = mitsuba.load_string(ElementTree.tostring(root, encoding="unicode"))
stats = {"load_seconds": time.monotonic() - start}


def render(samples: int) -> float:
    begun = time.monotonic()
    image = mitsuba.Bitmap(mitsuba.render(scene, spp=samples, seed=arguments.seed))
    seconds = time.monotonic() - begun
    image.write(arguments.o)
    return seconds


if arguments.time > 0:
    render(4)  # Compiles.
    # A jittered sampler needs a square count.
    stats["render_seconds"] = render(max(2, round((4 * arguments.time / render(4)) ** 0.5)) ** 2)
arguments.stats.write_text(json.dumps(stats))
