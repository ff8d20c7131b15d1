"""Worlds that a test makes for itself."""

import json
import pathlib
import shutil

from .programs import DATA, run


def make_wizard(data="class"):
    run("cytosol-server", "--data", data, "account", "Merlin", "--wizard", password="wand")


def edited_world(edit):
    shutil.copytree(DATA / "two-rooms", "world", dirs_exist_ok=True)
    world = json.loads((DATA / "two-rooms" / "world.json").read_text())
    edit(world)
    pathlib.Path("world/world.json").write_text(json.dumps(world))
    return "./world"


def world_with(**objects):
    """Adds objects to the hall. A "script" becomes the body of the object's behaviour."""
    def edit(world):
        for key, fields in objects.items():
            fields = {"location": "hall", **fields}
            fields["properties"] = {"name": key, **fields.get("properties", {})}
            if "script" in fields:
                fields["behaviour"] = f"{key}.js"
                script = "behaviour({" + fields.pop("script") + "});\n"
                pathlib.Path("world", fields["behaviour"]).write_text(script)
            world["objects"][key] = {name: value for name, value in fields.items() if value}

    return edited_world(edit)
