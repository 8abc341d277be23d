import re
import subprocess
import sys
import tomllib
import venv
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import tests.support.site
from tests.support.clips import make_clip
from tests.support.operating import frames_played
from tests.support.site import Site

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())


def pins(lock):
    lines = re.findall(r"^(\w.*) \\$", (ROOT / f"requirements/{lock}.txt").read_text(), re.MULTILINE)
    return set(map(Requirement, lines))


def group(name):
    entries = PROJECT["dependency-groups"][name]
    nested = ([entry] if isinstance(entry, str) else group(entry["include-group"]) for entry in entries)
    return [line for lines in nested for line in lines]


def applies(requirement, extras=("",)):
    return not requirement.marker or any(requirement.marker.evaluate({"extra": extra}) for extra in extras)


def closure(requirements):
    """The requirements with all that they need in turn, by what is installed here."""
    found, waiting = set(), [Requirement(line) for line in requirements]
    while waiting:
        if (requirement := waiting.pop()) not in found:
            found.add(requirement)
            needs = map(Requirement, distribution(requirement.name).requires or [])
            waiting += [need for need in needs if applies(need, ["", *requirement.extras])]
    return found


def test_the_locks_match_pyproject():
    """If this fails, run scripts/lock."""
    run = [*PROJECT["project"]["dependencies"], *group("build")]
    for lock, wanted in {"run": closure(run), "test": closure(run + group("test"))}.items():
        locked = {pin.name: next(iter(pin.specifier)).version for pin in pins(lock) if applies(pin)}
        assert locked.keys() == {canonicalize_name(requirement.name) for requirement in wanted}
        assert [need for need in wanted if locked[canonicalize_name(need.name)] not in need.specifier] == []
    assert {(pin.name, pin.specifier) for pin in pins("run")} <= {
        (pin.name, pin.specifier) for pin in pins("test")
    }


def install_wheel(folder):
    """With no network: the libraries that the project declares, and no others, are linked from here."""
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True)
    venv.create(folder, symlinks=True)
    install = [
        sys.executable,
        "-m",
        "pip",
        "--python",
        folder / "bin/python",
        "install",
        "--no-index",
        "--no-deps",
    ]
    subprocess.run([*install, *folder.glob("*.whl")], check=True)

    [packages] = folder.glob("lib/python*/site-packages")
    libraries = [
        distribution(requirement.name) for requirement in closure(PROJECT["project"]["dependencies"])
    ]
    tops = {file.parts[0]: library for library in libraries for file in library.files}
    for top in tops.keys() - {"..", "__pycache__"}:
        (packages / top).symlink_to(tops[top].locate_file(top))
    return folder / "bin/onereel"


def test_the_wheel_does_the_whole_job_outside_the_checkout(tmp_path, monkeypatch, request):
    monkeypatch.setattr(tests.support.site, "ONEREEL", install_wheel(tmp_path / "venv"))
    site = Site(tmp_path / "site")
    request.addfinalizer(site.close)
    site.start("run")
    video_id = site.upload(make_clip(tmp_path / "clip.mp4", seconds=1, size="256x144"))
    assert frames_played(site.url + site.finished(video_id)["manifest_url"]) == 24

    pages = ("/", "/admin", f"/admin/videos/{video_id}", f"/watch/{video_id}", f"/embed/{video_id}")
    html = "".join(site.api.get(page).raise_for_status().text for page in pages)
    assets = set(re.findall(r'"(/static/[^"#]+)', html))
    assert {".css", ".js"} <= {Path(asset.partition("?")[0]).suffix for asset in assets}
    for asset in assets:
        site.api.get(asset).raise_for_status()
    assert "None is missing" in site.cli("doctor").stdout
