#!/usr/bin/env python3
"""Lists what people read in lesson and world files, as a .pot file for xgettext to merge.

usage: extract-texts.py DATA_FOLDER OUTPUT [GENERATED_FILE...]
"""

import gzip
import json
import pathlib
import re
import sys
from collections.abc import Iterator

# The members whose strings are shown. The others are identifiers, or repeat one of these.
SHOWN = {
    "ask", "briefing", "conditions", "description", "goal", "hint", "label", "name", "noun",
    "options", "part", "quantity", "question", "rate_unit", "results", "seen", "steps", "summary",
    "terms", "text", "title", "unit", "why",
}
TABLES = {"seen", "terms"}  # in which every name and every value is a text
UNSHOWN = {"vrml_inputs", "vrml_outputs"}

HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'


def find_texts(value: object, member: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str) and member in SHOWN:
        yield member, value
    elif isinstance(value, list):
        for item in value:
            yield from find_texts(item, member)
    elif isinstance(value, dict) and member not in UNSHOWN:
        for name, item in value.items():
            yield from (find_texts([name, item], member) if member in TABLES
                        else find_texts(item, name))


def find_scenery_texts(path: pathlib.Path) -> list[str]:
    """A label is one that is handed to a PROTO."""
    source = path.read_bytes()
    if not source.startswith(b"#VRML"):
        source = gzip.decompress(source)
    signs = re.findall(r'Text {\s*string ([^{}]*)FontStyle {[^}]* language "en-x-cytosol"',
                       source.decode()) + re.findall(r'{ label ("[^"]*")', source.decode())
    return [text for sign in signs for text in re.findall(r'"([^"]*)"', sign)]


def find_spoken_texts(path: pathlib.Path) -> list[str]:
    return re.findall(r"\.(?:say|emote|translate)\('([^']*)'\)", path.read_text("utf-8"))


def main(data: pathlib.Path, output: pathlib.Path, *generated: pathlib.Path) -> None:
    found = [(text, f"A “{member}”.", path.relative_to(data.parent))
             for path in sorted([*data.glob("lessons/*.json"), *data.glob("worlds/*/world.json")])
             for member, text in find_texts(json.loads(path.read_text("utf-8")), "")]
    found += [(text, "Said by an object.", path.relative_to(data.parent))
              for path in sorted(data.glob("worlds/*/*.js")) for text in find_spoken_texts(path)]
    # Where a generated file lies depends on the build, so only its name is given.
    found += [(text, "On a sign, which has little room to spare.", pathlib.Path(path.name))
              for path in [*sorted(data.glob("worlds/*/*.wrl")), *generated]
              if path.suffix in (".wrl", ".wrz") for text in find_scenery_texts(path)]

    notes: dict[str, list[str]] = {}
    for text, note, path in found:
        if re.search(r"[^\W\d_]", text):
            notes.setdefault(text, []).extend(
                [f"#. {note}", f"#: {path}"]
                + [f"#. Keep {slot} as it is." for slot in re.findall(r"\$\w+", text)])

    output.write_text(HEADER + "".join(
        "\n".join(sorted(set(lines)))
        + f'\n#, no-c-format\nmsgid {json.dumps(text, ensure_ascii=False)}\nmsgstr ""\n\n'
        for text, lines in notes.items()), "utf-8")


if __name__ == "__main__":
    main(*map(pathlib.Path, sys.argv[1:]))
