"""Imports point one way."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = [["cli"], ["app"], ["web", "tasks"], ["runtime"], ["models", "storage", "media"], ["config"]]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer}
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


def top(module):
    return module.partition(".")[0]


def imported_by(package):
    return {top(name) for module in MODULES if top(module) == package for name in IMPORTS[module]}


@pytest.mark.parametrize("package", DEPTH)
def test_a_package_imports_only_those_below_it(package):
    others = imported_by(package) & DEPTH.keys() - {package}
    assert [other for other in others if DEPTH[other] <= DEPTH[package]] == []


def test_no_modules_import_each_other_in_a_circle():
    in_order = TopologicalSorter(IMPORTS).static_order()  # Raises, and names the circle.
    assert set(in_order) >= MODULES.keys()


def test_media_knows_nothing_of_settings_or_services():
    assert not imported_by("media") & {"config", "peewee", "redis", "huey", "starlette", "httpx", "boto3"}
