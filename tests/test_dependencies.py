"""A package that is imported is declared, and does not merely come along with another."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
PROJECT, GROUPS = PYPROJECT["project"], PYPROJECT["dependency-groups"]
PRODUCT = ["extractors", "gazetteer", "mopsi", "search"]
# Those that are not installed are taken to be named as their module is.
DISTRIBUTIONS = {"sklearn": ["scikit-learn"]} | packages_distributions()


def names(requirements):
    return {re.sub(r"[_.]", "-", re.match(r"[\w.-]+", each)[0].lower()) for each in requirements}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def declared_for(path):
    """The scripts that make shipped data are developers' tools, as the benchmarks are."""
    requirements = PROJECT["dependencies"].copy()
    for extra in PROJECT["optional-dependencies"].values():
        requirements += extra
    if path.parts[0] == "benchmarks" or path.name.startswith("make"):
        requirements += GROUPS["benchmarks"] + GROUPS["fuzz"] + GROUPS["test"]
    elif path.parts[0] == "tests":
        requirements += GROUPS["test"]
    return names(requirements)


@pytest.mark.parametrize("folder", [*PRODUCT, "benchmarks", "tests"])
def test_every_imported_package_is_declared(folder):
    known = {*sys.stdlib_module_names, *PRODUCT, "benchmarks", "tests"}
    undeclared = [
        f"{path.relative_to(ROOT)}: {module}"
        for path in sorted((ROOT / folder).rglob("*.py"))
        for module in set(imports(path)) - known
        if names(DISTRIBUTIONS.get(module, [module])).isdisjoint(
            declared_for(path.relative_to(ROOT))
        )
    ]
    assert not undeclared


def test_every_dependency_is_pinned():
    pins = re.findall(r"^\S+==", (ROOT / "constraints.txt").read_text("utf-8"), re.MULTILINE)
    everywhere = [each for each in PROJECT["dependencies"] if "== 'win32'" not in each]
    assert names(everywhere) <= names(pins)
