"""Scenes that stay in memory, and renders of them."""
import html
import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import _core
from ._bsdf import bsdf, load_plugin
from ._dictionary import Reader
from ._image import Image
from ._messages import Display, InputError
from ._options import arguments, documented, merged, text_of


class Scene:
    """`nacre.load` and `nacre.load_dict` make one. Its meshes and images are read once, however often it changes."""

    def __init__(self, core: _core.Scene, file: str, options: Mapping[str, Any]) -> None:
        self._core = core
        self._file = file
        self._options = merged(options)
        # This is the folder of the last render that was interrupted, and had no checkpoint of its own.
        self._interrupted: Path | None = None
        self.size = core.build(self._arguments("load", {}))

    def set(self, name: str, value: object) -> None:
        """Sets ID.PARAMETER, as --set does. A mistake raises at once, and leaves the scene as it was."""
        options = merged(self._options, {"set": {name: text_of(value)}})
        self.size = self._core.build(self._arguments("load", options))
        self._options = options

    def _arguments(self, command: str, options: Mapping[str, Any]) -> list[str]:
        return arguments(command, merged(self._options, options), self._file)

    def __repr__(self) -> str:
        return f"<nacre.Scene {Path(self._file).name}, {self.size[0]}x{self.size[1]}>"

    def _repr_html_(self) -> str:
        changes = [f"{name} = {text_of(value)}" for name, value in self._options.get("set", {}).items()]
        return "<br>".join(map(html.escape, [repr(self), *changes]))


@documented("load")
def load(file: str | os.PathLike[str], **options: Any) -> Scene:
    """Reads any scene that `nacre render` does. The options hold for every render of it."""
    return Scene(_core.read_scene(arguments("load", options, os.fspath(file))), os.path.abspath(file), options)


def load_dict(dictionary: Mapping[str, Any], **options: Any) -> Any:
    """Makes a Scene from one of Mitsuba's dictionaries, with the options of `load`; or a Bsdf, if that is what it is.

    An object's id is its 'id', or else the keys that lead to it, with dots between them.
    """
    if not isinstance(dictionary, Mapping):
        raise InputError(f"expected a dictionary, but found {type(dictionary).__name__}")
    if dictionary.get("type") != "scene":
        return bsdf(dictionary, **options)
    plugins = merged(options).get("plugin", [])
    for plugin in [plugins] if isinstance(plugins, (str, os.PathLike)) else plugins:
        load_plugin(plugin)
    reader = Reader()
    root = reader.read(dictionary)
    return Scene(_core.make_scene(root, reader.folders, arguments("load", options, _core.no_file)), _core.no_file,
                 options)


def scene_of(scene: Scene | str | os.PathLike[str]) -> Scene:
    if not isinstance(scene, (Scene, str, os.PathLike)):
        raise InputError(f"expected a Scene or a file, but found {type(scene).__name__}")
    return scene if isinstance(scene, Scene) else load(scene)


def new_folder(kind: str) -> Path:
    """It is in the cache, since a temporary folder does not outlast a restart."""
    parent = _core.cache_folder() / kind
    parent.mkdir(parents=True, exist_ok=True)
    return Path(tempfile.mkdtemp(dir=parent))


@documented("render")
def render(scene: Scene | str | os.PathLike[str], *, quiet: bool = False, **options: Any) -> Image:
    """Gives the picture that `nacre render` would, to the bit. Ctrl-C saves it, and raises KeyboardInterrupt.

    With no `checkpoint` and no `output`, a checkpoint is kept in the cache until the render has finished, and
    `resume=True` goes on from this scene's last one. `checkpoint=False` keeps none.
    """
    scene, options = scene_of(scene), merged(options)
    folder = None
    if "checkpoint" not in options and not options.get("output") and not options.get("no_checkpoint"):
        if options.get("resume") and scene._interrupted is None:
            raise InputError("no render of this scene has been interrupted; name the checkpoint to resume")
        folder = scene._interrupted if options.get("resume") and scene._interrupted else new_folder("checkpoints")
        options["checkpoint"] = folder / "render.checkpoint.exr"
    result = None
    try:
        result = scene._core.render(scene._arguments("render", options), quiet, folder is None)
        if result is None:
            raise KeyboardInterrupt
    except KeyboardInterrupt:
        if options.get("checkpoint") and os.path.exists(options["checkpoint"]):
            Display().note(f"stopped, and saved in {options['checkpoint']}; resume=True goes on from there")
        raise
    finally:
        if folder is not None and result is None and options["checkpoint"].exists():
            scene._interrupted = folder
        elif folder is not None:
            shutil.rmtree(folder, ignore_errors=True)
            scene._interrupted = None if folder == scene._interrupted else scene._interrupted
    image = result[0].view(Image)
    image.layers, image.metadata = result[1:]
    return image
