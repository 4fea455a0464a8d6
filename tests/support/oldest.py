"""Prints a pin for each of the package's dependencies at its lowest allowed version."""

import tomllib

from tests.support.paths import ROOT

project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def floors(*extras):
    """The lowest version of each dependency. Where an extra names one again, it asks for more."""
    needs = [*project["dependencies"]]
    for extra in extras:
        needs += project["optional-dependencies"][extra]
    return dict(need.split(";")[0].split(">=") for need in needs)


if __name__ == "__main__":
    print(*map("==".join, floors("lab", "dask", "fast").items()))
