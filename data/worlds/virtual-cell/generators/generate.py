"""Writes the generated files of the virtual-cell world into a folder."""

import argparse
import json
import pathlib
from concurrent.futures import ProcessPoolExecutor

import cells
import chains
import furniture
import laboratory
import membranes
import textures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=pathlib.Path)
    folder = parser.parse_args().folder

    with ProcessPoolExecutor() as pool:
        sites = {key: pool.submit(make, folder / f"{key}.wrz")
                 for key, make in (("leaf-cell", cells.leaf), ("liver-cell", cells.liver))}
        for job in [pool.submit(write, folder) for write in (
                membranes.write, chains.write, laboratory.write, furniture.write, textures.write)]:
            job.result()
        found = {key: job.result() for key, job in sites.items()}
    (folder / "sites.json").write_text(json.dumps(found) + "\n")


if __name__ == "__main__":
    main()
