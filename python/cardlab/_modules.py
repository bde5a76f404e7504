"""The user's own modules: the text that each was imported from, and importing one from a folder."""

import importlib
import os
import site
import struct
import sys
import sysconfig
import threading
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

_LIBRARIES = tuple(
    os.path.join(folder, "")
    for folder in [
        sysconfig.get_path("stdlib"),
        *site.getsitepackages(),
        site.getusersitepackages(),
        os.path.dirname(__file__),
    ]
)

# By path: the text, with the import that read it.
_texts: dict[str, tuple[ModuleSpec | None, bytes]] = {}
# The folders that `import_from` has searched, each with whether it put that on `sys.path`.
_homes: dict[str, bool] = {}
_importing = threading.RLock()
_home_in_use: str | None = None


def is_own(file: object) -> bool:
    """Whether `file` is a source file that is not an installed library's."""
    return isinstance(file, str) and file.endswith(".py") and not file.startswith(_LIBRARIES)


def text_on_disk(file: str) -> bytes:
    try:
        return Path(file).read_bytes()
    except OSError:
        return b""


def loaded_text(namespace: Mapping[str, Any]) -> bytes:
    """The text that a module was imported from, though its file may have been edited since."""
    file = namespace["__file__"]
    if file in _texts and _texts[file][0] is namespace.get("__spec__"):
        return _texts[file][1]
    # Of an import that was not seen, only the cache tells: it has the time and size of its source.
    stamp = b"" if sys.dont_write_bytecode else text_on_disk(namespace.get("__cached__") or "")[4:16]
    if stamp.startswith(bytes(4)) and os.path.isfile(file):
        status = os.stat(file)
        if stamp != struct.pack("<3I", 0, int(status.st_mtime) % 2**32, status.st_size % 2**32):
            return f'"the text of {stamp.hex()}"'.encode()
    return text_on_disk(file)


class _UncachedLoader(SourceFileLoader):
    """Python's cache misses an edit that keeps a file's size, within the second of the last one."""

    def get_code(self, fullname: str) -> CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


class _Witness:
    """Finds modules as Python does, and notes the text of the user's own."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec and spec.origin and is_own(spec.origin):
            _texts[spec.origin] = (spec, text_on_disk(spec.origin))
            if _home_in_use and type(spec.loader) is SourceFileLoader:
                spec.loader = _UncachedLoader(name, spec.origin)
        return spec


def _namespaces() -> dict[str, dict[str, Any]]:
    """Those of the modules that have a file. A lazy module would load if it were asked."""
    modules = sys.modules.copy().items()
    found = {name: object.__getattribute__(it, "__dict__") for name, it in modules if issubclass(type(it), ModuleType)}
    return {name: namespace for name, namespace in found.items() if isinstance(namespace.get("__file__"), str)}


def _watch_imports() -> None:
    for namespace in _namespaces().values():
        if is_own(namespace["__file__"]):
            _texts[namespace["__file__"]] = (namespace.get("__spec__"), loaded_text(namespace))
    finders: list[Any] = sys.meta_path
    finders.insert(finders.index(PathFinder) if PathFinder in finders else len(finders), _Witness)


_watch_imports()


def import_from(home: str, name: str) -> ModuleType:
    """The module as its file is now: that of the folder `home` if it has one, or else as usual."""
    global _home_in_use
    with _importing:
        importlib.invalidate_caches()
        _put_first(home)
        outdated, hidden = _in_the_way(home, name.partition(".")[0])
        _forget(outdated)
        users_own = _forget(hidden)
        _home_in_use = home
        try:
            return importlib.import_module(name)
        finally:
            _home_in_use = None
            _forget(hidden)
            sys.modules.update(users_own)


def _put_first(home: str) -> None:
    for folder, was_added in _homes.items():
        if was_added and folder in sys.path:
            sys.path.remove(folder)
    is_first = bool(sys.path) and os.path.realpath(sys.path[0]) == home
    _homes[home] = not is_first
    if not is_first:
        sys.path.insert(0, home)


def _in_the_way(home: str, wanted: str) -> tuple[set[str], set[str]]:
    """The packages that are to be imported anew, and those that hide a namesake in `home`."""
    outdated: set[str] = set()
    hidden: set[str] = set()
    own: set[str] = set()
    is_edited = False
    searched = {os.path.realpath(folder) for folder in sys.path}
    for name, namespace in _namespaces().items():
        file, package = namespace["__file__"], name.partition(".")[0]
        if package in ("__main__", "__mp_main__", "cardlab") or not (is_own(file) or package == wanted):
            continue
        folder = _import_root(name, file)
        if folder != home and folder in _homes and folder not in searched:
            outdated.add(package)
        elif folder != home and _has(home, name):
            hidden.add(package)
        elif is_own(file) and (folder == home or package == wanted):
            own.add(package)
            is_edited |= loaded_text(namespace) != text_on_disk(file)
    # Any of them may hold on to something of a module that goes.
    return outdated | (own if is_edited or outdated else set()), hidden - outdated


def _import_root(name: str, file: str) -> str:
    depth = name.count(".") + (os.path.basename(file) == "__init__.py")
    return os.path.realpath(os.path.normpath(os.path.join(os.path.dirname(file), *[os.pardir] * depth)))


def _has(home: str, name: str) -> bool:
    stem = os.path.join(home, *name.split("."))
    return os.path.isfile(f"{stem}.py") or os.path.isfile(os.path.join(stem, "__init__.py"))


def _forget(packages: set[str]) -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in packages}
