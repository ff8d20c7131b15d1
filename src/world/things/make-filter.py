#!/usr/bin/env python3
"""Writes the source of libcytosol.so: an empty function for each that the plugin headers declare.

That library is an ELF filter. A plugin can link only to these names, and the dynamic linker gives
it the real functions from libcytosol-private.so.
"""

import pathlib
import re
import sys


def find_functions(header: str) -> list[str]:
    without_comments = re.sub(r"/\*.*?\*/", "", header, flags=re.S)
    code = re.sub(r"^#(.*\\\n)*.*", "", without_comments, flags=re.M)
    types = re.findall(r"G_DECLARE_\w+ \(\w+, (\w+)", code)
    return re.findall(r"\b(cyt_\w+) \(", code) + [f"{name}_get_type" for name in types]


def main() -> None:
    output, *headers = map(pathlib.Path, sys.argv[1:])
    names = [name for header in headers for name in find_functions(header.read_text("utf-8"))]
    output.write_text("".join(f"void {name} (void);\nvoid {name} (void) {{ __builtin_trap (); }}\n"
                              for name in names))


if __name__ == "__main__":
    main()
