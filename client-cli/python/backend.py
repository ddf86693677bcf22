"""Builds the wheel: CMake lays the package out, and this packs it. It needs no Python package, so it works offline.

THRUSTLINE_BUILD names a configured build folder of this checkout, which is brought up to date in place of a new one.
"""

import base64
import hashlib
import os
import re
import subprocess
import sysconfig
import tempfile
import tomllib
import zipfile
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]


class UnsupportedOperation(Exception):
    pass


def _compile(scratch: Path) -> Path:
    build = Path(os.environ.get("THRUSTLINE_BUILD", scratch))
    try:
        if build == scratch:
            subprocess.run(["cmake", "-S", SOURCE, "-B", build, "-G", "Ninja", "-DBUILD_TESTING=OFF"], check=True)
        subprocess.run(["cmake", "--build", build, "--target", "python"], check=True)
    except (FileNotFoundError, subprocess.CalledProcessError) as error:
        raise SystemExit(f"thrustline: {error}\nThe build needs the tools and libraries that docs/building.md lists. "
                         "On Debian, ./dev build in a checkout installs them.") from None
    return build / "python"


def _package_files(root: Path) -> Iterator[tuple[str, bytes, int]]:
    for folder, folders, names in os.walk(root / "thrustline", followlinks=True):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for path in (Path(folder, name) for name in sorted(names)):
            yield str(path.relative_to(root)), path.read_bytes(), 0o755 if os.access(path, os.X_OK) else 0o644


def _metadata(version: str) -> str:
    project = tomllib.loads((HERE / "pyproject.toml").read_text())["project"]
    lines = ["Metadata-Version: 2.1", f"Name: {project['name']}", f"Version: {version}",
             f"Summary: {project['description']}", f"License: {project['license']}",
             f"Requires-Python: {project['requires-python']}"]
    lines += [f"Requires-Dist: {need}" for need in project["dependencies"]]
    for extra, needs in project["optional-dependencies"].items():
        lines += [f"Provides-Extra: {extra}", *(f'Requires-Dist: {need}; extra == "{extra}"' for need in needs)]
    return "\n".join(lines) + "\n"


def _record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    version = re.findall(r"project\(thrustline VERSION (\S+)", (SOURCE / "CMakeLists.txt").read_text())[0]
    tag = "py3-none-" + sysconfig.get_platform().replace("-", "_")  # Nothing in it links against Python.
    info = f"thrustline-{version}.dist-info"
    with tempfile.TemporaryDirectory() as scratch:
        files = list(_package_files(_compile(Path(scratch))))
    description = f"Wheel-Version: 1.0\nGenerator: thrustline\nRoot-Is-Purelib: false\nTag: {tag}\n"
    files += [(f"{info}/METADATA", _metadata(version).encode(), 0o644), (f"{info}/WHEEL", description.encode(), 0o644)]
    record = "".join(_record_line(name, data) for name, data, _ in files) + f"{info}/RECORD,,\n"
    wheel_name = f"thrustline-{version}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory, wheel_name), "w") as wheel:
        for name, data, mode in [*files, (f"{info}/RECORD", record.encode(), 0o644)]:
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100000 | mode) << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel_name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("the package is built from the whole repository: install it from git, or build a wheel")
