"""Builds the Windows installer into ``dist/``, on Linux. ``make windows`` runs it."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path, PurePosixPath

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]
PYTHON = "3.12"
LIBRARY = f"python{PYTHON.replace('.', '')}"
TOOLS = {
    "micromamba": "it fetches Python for Windows. Install it as mamba's manual says, "
    "or with: conda install -c conda-forge micromamba",
    "makensis": "it packs the installer. On Debian or Ubuntu: apt install nsis",
}
# Windows 10 has its own C runtime, and the product uses neither Tk nor OpenMP.
UNUSED_PACKAGES = {"ucrt", "tk", "vcomp14"}
UNUSED_PARTS = {"__pycache__", "ensurepip", "idlelib", "lib2to3", "test", "tkinter", "turtledemo"}
# Python does without _wmi. With it, the service crashed or hung at start-up under Wine.
UNUSED_MODULES = ("_test", "_ctypes_test", "_tkinter", "_wmi", "xxlimited")
LICENCE_NAMES = ("licen", "copying", "notice")
PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")

# A part's name and licence, with the files that give its terms.
Licence = tuple[str, list[Path]]


def main() -> None:
    require_tools()
    version = tomllib.loads((PROJECT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    installer = PROJECT / "dist" / f"Forumbridge-{version}-setup.exe"
    installer.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        runtime = scratch / "runtime"
        licences = [*add_python(runtime, scratch), *add_packages(runtime, scratch)]
        for name in ("shortcut.pyw", "forumbridge.ico"):
            shutil.copy(HERE / name, runtime)
        write_licences(licences, scratch / "third-party-licences.txt")
        settings = ["-V2", "-WX", "-INPUTCHARSET", "UTF8"]
        settings += [f"-DVERSION={version}", f"-DSTAGE={scratch}", f"-DOUTPUT={installer}"]
        settings += [f"-DPYTHON_DLL={LIBRARY}.dll"]
        run("Packing the installer", "makensis", *settings, HERE / "installer.nsi")
    print(f"{installer.relative_to(PROJECT)}: {installer.stat().st_size / 1e6:.0f} MB")


def require_tools() -> None:
    missing = [f"{tool} is missing: {why}" for tool, why in TOOLS.items() if not shutil.which(tool)]
    if subprocess.run([*PIP, "--version"], capture_output=True).returncode:
        missing.append("pip is missing: it fetches the wheels. On Debian: apt install python3-pip")
    if missing:
        sys.exit("\n".join(missing))


def run(step: str, *command: object) -> None:
    print(f"{step}…", flush=True)
    # The solver cannot see a Windows here, and is told which one to assume.
    environment = os.environ | {"CONDA_OVERRIDE_WIN": "10"}
    if subprocess.run([str(part) for part in command], env=environment).returncode:
        sys.exit(f"{step} failed, for the reason above.")


def add_python(runtime: Path, scratch: Path) -> Iterator[Licence]:
    prefix = scratch / "conda"
    source = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
    create = ["micromamba", "create", "--yes", "--quiet", "--prefix", prefix]
    run("Fetching Python for Windows", *create, *source, f"python={PYTHON}")
    for record in sorted(prefix.glob("conda-meta/*.json")):
        package = json.loads(record.read_bytes())
        places = {file: place_of(PurePosixPath(file)) for file in package["files"]}
        if package["name"] in UNUSED_PACKAGES or not any(places.values()):
            continue
        for file, place in places.items():
            if place:
                (runtime / place).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(prefix / file, runtime / place)
        terms = Path(package["link"]["source"], "info", "licenses").rglob("*")
        texts = [path for path in terms if path.suffix.lower() not in (".rtf", ".docx")]
        yield f"{package['name']} {package['version']} ({package['license']})", texts
    # With this file, Python ignores the registry, PYTHONPATH and any other Python's packages.
    paths = runtime / f"{LIBRARY}._pth"
    paths.write_text("Lib\nDLLs\nLib\\site-packages\n", "ascii", newline="\r\n")


def place_of(file: PurePosixPath) -> PurePosixPath | None:
    """Where a file of conda's goes, if it is needed. Windows seeks DLLs beside the program."""
    if file.suffix == ".dll" and str(file.parent) in (".", "Library/bin"):
        return PurePosixPath(file.name)
    if str(file) in ("python.exe", "pythonw.exe"):
        return file
    is_unused = UNUSED_PARTS & set(file.parts) or file.name.startswith(UNUSED_MODULES)
    is_library = file.parts[0] in ("Lib", "DLLs") and "site-packages" not in file.parts
    return file if is_library and not is_unused else None


def add_packages(runtime: Path, scratch: Path) -> Iterator[Licence]:
    packages = runtime / "Lib" / "site-packages"
    target = ["--target", packages, "--platform", "win_amd64", "--python-version", PYTHON]
    install = [*PIP, "install", *target, "--only-binary=:all:", "--no-deps", "--no-compile"]
    pinned = ["--requirement", PROJECT / "requirements.txt"]
    run("Fetching a Windows wheel of each requirement", *install, *pinned, own_wheel(scratch))
    # These name the machine that made the build.
    shutil.rmtree(packages / "bin")
    for origin in packages.glob("*.dist-info/direct_url.json"):
        origin.unlink()
    for each in sorted(distributions(path=[str(packages)]), key=lambda each: each.name.lower()):
        files = [packages / str(file) for file in each.files or ()]
        texts = [file for file in files if is_licence(file.relative_to(packages))]
        if each.name == "forumbridge":
            yield "Parts that come inside Forumbridge", texts
        elif texts:
            yield f"{each.name} {each.version}", texts
        else:
            sys.exit(f"The wheel of {each.name} holds no licence, so it cannot be bundled.")


def own_wheel(scratch: Path) -> Path:
    """From a copy, since setuptools would also pack what an earlier build left in ``build/``."""
    source = scratch / "source"
    for package in ("forumbridge", "rules", "storage"):
        shutil.copytree(PROJECT / package, source / package)
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(PROJECT / file, source)
    run("Building Forumbridge", *PIP, "wheel", "--no-deps", "--wheel-dir", scratch, source)
    return next(scratch.glob("forumbridge-*.whl"))


def is_licence(file: Path) -> bool:
    return file.suffix != ".py" and any(name in str(file).lower() for name in LICENCE_NAMES)


def write_licences(licences: list[Licence], target: Path) -> None:
    with target.open("w", encoding="utf-8-sig", newline="\r\n") as out:
        out.write("Forumbridge's installer bundles the following, each under its own terms.\n")
        for title, files in licences:
            out.write(f"\n{'=' * 78}\n{title}\n{'=' * 78}\n")
            for file in sorted(filter(Path.is_file, files)):
                out.write(f"\n--- {file.name}\n\n{file.read_text('utf-8', errors='replace')}\n")


if __name__ == "__main__":
    main()
