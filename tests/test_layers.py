"""Imports point one way."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = [["cli"], ["app"], ["web", "tasks"], ["runtime"], ["models", "storage", "media"], ["config"]]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer}
MEDIA_LAYERS = [
    ["planning", "captions", "thumbnails"],
    ["encode", "source"],
    ["package"],
    ["ffmpeg"],
    ["errors", "filenames"],
    ["plan"],
]
MEDIA_DEPTH = {f"media.{name}": depth for depth, layer in enumerate(MEDIA_LAYERS) for name in layer}
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for package in DEPTH
    for path in [*ROOT.glob(f"{package}.py"), *ROOT.glob(f"{package}/**/*.py")]
}


def imports_of(module):
    for node in ast.walk(ast.parse(MODULES[module].read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in names)


IMPORTS = {module: set(imports_of(module)) for module in MODULES}


def top(module, levels=1):
    return ".".join(module.split(".")[:levels])


def imported_by(package, levels=1):
    inside = (module for module in MODULES if f"{module}.".startswith(f"{package}."))
    return {top(name, levels) for module in inside for name in IMPORTS[module]}


@pytest.mark.parametrize("package", DEPTH | MEDIA_DEPTH)
def test_a_package_imports_only_those_below_it(package):
    depth, levels = (DEPTH, 1) if package in DEPTH else (MEDIA_DEPTH, 2)
    others = imported_by(package, levels) & depth.keys() - {package}
    assert [other for other in others if depth[other] <= depth[package]] == []


def test_all_of_media_has_a_layer():
    assert {top(module, 2) for module in MODULES if module.startswith("media.")} == MEDIA_DEPTH.keys()


def test_a_plan_is_decided_without_files_processes_or_a_clock():
    pure = {
        "bisect",
        "collections",
        "copy",
        "fractions",
        "itertools",
        "math",
        "msgspec",
        "statistics",
        "typing",
    }
    assert imported_by("media.plan") - pure == {"media"}


def test_the_rules_at_the_top_of_tasks_lie_between_the_worker_and_the_steps():
    rules = {f"tasks.{name}" for name in ("queue", "pipeline", "failures", "recovery", "lock")}
    assert {f"tasks.{path.stem}" for path in ROOT.glob("tasks/[!_]*.py")} == rules
    assert not imported_by("tasks.steps", 2) & {*rules, "tasks.worker", "tasks.background"}
    for module in rules:
        assert not {top(name, 2) for name in IMPORTS[module]} & {"tasks.worker", "tasks.background"}


def test_no_modules_import_each_other_in_a_circle():
    in_order = TopologicalSorter(IMPORTS).static_order()  # Raises, and names the circle.
    assert set(in_order) >= MODULES.keys()


def test_media_knows_nothing_of_settings_or_services():
    assert not imported_by("media") & {"config", "peewee", "redis", "huey", "starlette", "httpx", "boto3"}
