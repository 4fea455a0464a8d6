"""Prints a pin for each of the package's dependencies at its lowest allowed version."""

import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
if __name__ == "__main__":
    extras = project["optional-dependencies"]
    needs = project["dependencies"] + extras["lab"] + extras["dask"]
    print(*(need.split(";")[0].replace(">=", "==") for need in needs))
