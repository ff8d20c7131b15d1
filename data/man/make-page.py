#!/usr/bin/env python3
"""Writes a manual page whose options come from the program's --help, so that they never go stale.

usage: make-page.py PROGRAM TEMPLATE OUTPUT
"""

import os
import pathlib
import re
import subprocess
import sys


def ask(*command: str) -> str:
    environment = {**os.environ, "LC_ALL": "C.UTF-8", "LANGUAGE": "C",
                   "ASAN_OPTIONS": "detect_leaks=0"}
    return subprocess.check_output(command, env=environment, encoding="utf-8")


def escape(text: str) -> str:
    text = text.replace("\\", "\\e").replace("-", "\\-")
    text = re.sub(r"[^ -~]", lambda match: f"\\[u{ord(match[0]):04X}]", text)
    return "\\&" + text if text.startswith((".", "'")) else text


def describe(help_text: str) -> list[str]:
    """Its paragraphs and lists, without the usage line or what every program has."""
    lines = []
    for line in help_text.splitlines()[2:]:
        term, _, meaning = line.strip().partition("  ")
        if not line or line.endswith(" Options:") or term in ("-h, --help", "--version"):
            continue
        if line.startswith("  "):
            lines += [".TP", f"\\fB{escape(term)}\\fR", escape(meaning.strip())]
        else:
            lines += [".PP", escape(line)]
    return lines[1:] if lines[:1] == [".PP"] else lines


def get_usage(help_text: str) -> str:
    return escape(help_text.splitlines()[1].strip())


def main(program: str, template: str, output: str) -> None:
    name, version = ask(program, "--version").split()
    help_text = ask(program, "--help")
    body = [".SH SYNOPSIS", get_usage(help_text), ".SH DESCRIPTION", *describe(help_text)]
    if "each with its own --help" in help_text:
        body.append(".SH COMMANDS")
        for command in re.findall(r"^  ([a-z][a-z-]*)  ", help_text, re.MULTILINE):
            own = ask(program, command, "--help")
            body += [f'.SS "{get_usage(own)}"', *describe(own)]

    page = pathlib.Path(template).read_text("utf-8")
    pathlib.Path(output).write_text(
        page.replace("@VERSION@", version).replace("@HELP@", "\n".join(body)), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
