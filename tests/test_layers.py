"""Imports point one way."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = [["cli"], ["app"], ["web"], ["tasks"], ["models", "storage", "media"], ["config"]]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer}


def imported_by(package):
    for path in [*ROOT.glob(f"{package}.py"), *ROOT.glob(f"{package}/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module:
                yield node.module.partition(".")[0]


@pytest.mark.parametrize("package", DEPTH)
def test_a_package_imports_only_those_below_it(package):
    others = set(imported_by(package)) & DEPTH.keys() - {package}
    assert [other for other in others if DEPTH[other] <= DEPTH[package]] == []


def test_media_knows_nothing_of_settings_or_services():
    assert not set(imported_by("media")) & {
        "config",
        "peewee",
        "redis",
        "huey",
        "starlette",
        "httpx",
        "boto3",
    }
