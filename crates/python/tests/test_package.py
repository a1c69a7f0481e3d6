from pathlib import Path

import tomllib

import swarm_sweep as ss

CRATE = Path(__file__).parents[1]


def test_the_installed_wheel_has_its_types():
    package = Path(ss.__file__).parent
    assert CRATE not in package.parents
    assert (package / "py.typed").exists() and (package / "_native.pyi").exists()


def test_the_root_and_the_crate_describe_the_same_package():
    root, crate = (
        tomllib.loads((folder / "pyproject.toml").read_text())
        for folder in (CRATE.parents[1], CRATE)
    )
    del root["project"]["readme"]
    assert (root["project"], root["build-system"]) == (crate["project"], crate["build-system"])
    assert crate["tool"]["maturin"].items() <= root["tool"]["maturin"].items()
