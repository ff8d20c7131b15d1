"""Linked programs that are kept on disk."""

import pathlib
import random

from support.programs import snapshot

BALL = ("Shape { geometry Sphere {} appearance Appearance {"
        " material Material { diffuseColor 1 0 0 specularColor 1 1 1 } } }")


def kept():
    return {path: path.stat().st_mtime_ns
            for path in pathlib.Path("cache/cytosol/programs").iterdir()}


def test_a_kept_program_is_used_and_draws_the_same():
    compiled, files = snapshot(BALL), kept()
    assert files and snapshot(BALL) == compiled and kept() == files


def test_a_damaged_program_is_made_again():
    compiled, chance = snapshot(BALL), random.Random(1)
    for damage in (lambda data, at: b"", lambda data, at: data[:at], lambda data, at: b"\0" + data,
                   lambda data, at: data[:at] + bytes([data[at] ^ 1]) + data[at + 1:]):
        damaged = {path: damage(path.read_bytes(), chance.randrange(100, 1000)) for path in kept()}
        for path, data in damaged.items():
            path.write_bytes(data)
        assert snapshot(BALL) == compiled
        assert all(path.read_bytes() != data for path, data in damaged.items())


def test_it_draws_where_nothing_can_be_kept():
    compiled = snapshot(BALL)
    pathlib.Path("cache").rename("old")
    pathlib.Path("cache").write_text("not a folder")
    assert snapshot(BALL) == compiled
