"""Grey tiles of crowded, outlined molecules. They multiply the baked colours of a surface."""

import math
import pathlib
import random
import struct
import zlib

from vectors import steps

CROWD, HEADS, BILAYER, FIBRES = "crowd.png", "heads.png", "bilayer.png", "fibres.png"
DISCS = "discs.png"

Circle = tuple[float, float, float]


class Tile:
    """A square picture that wraps round at its edges."""

    def __init__(self, size: int, grey: float) -> None:
        self.size = size
        self.pixels = [grey] * (size * size)

    def circle(self, x: float, y: float, radius: float, grey: float) -> None:
        size, pixels = self.size, self.pixels
        columns = range(math.floor(x - radius), math.ceil(x + radius) + 1)
        for row in range(math.floor(y - radius), math.ceil(y + radius) + 1):
            start = row % size * size
            for column in columns:
                cover = radius + 0.5 - math.hypot(column - x, row - y)
                if cover > 0:
                    i = start + column % size
                    pixels[i] = grey if cover >= 1 else pixels[i] + (grey - pixels[i]) * cover

    def molecule(self, circles: list[Circle], grey: float, ink: float = 0.74) -> None:
        """The circles get one outline between them."""
        for x, y, radius in circles:
            self.circle(x, y, radius + 1.1, grey * ink)
        for x, y, radius in circles:
            self.circle(x, y, radius, grey)

    def save(self, path: pathlib.Path) -> None:
        def chunk(body: bytes) -> bytes:
            return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

        size, data = self.size, bytes([int(255 * grey) for grey in self.pixels])
        rows = b"".join(b"\0" + data[i:i + size] for i in range(0, len(data), size))
        header = struct.pack(">IIBBBBB", size, size, 8, 0, 0, 0, 0)
        path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header)
                         + chunk(b"IDAT" + zlib.compress(rows)) + chunk(b"IEND"))


def crowd(rng: random.Random) -> Tile:
    """Enzymes of a few subunits each, darker the deeper they lie."""
    tile = Tile(512, 0.78)
    for grey, across in ((0.85, 17), (0.93, 15), (1.0, 12)):
        pitch = tile.size / across
        for i in range(across * across):
            x = (i % across + rng.random() * 0.7) * pitch
            y = (i // across + rng.random() * 0.7) * pitch
            count, radius, turn = rng.choice((2, 2, 3, 4, 4, 6)), rng.uniform(4, 7), rng.random()
            reach = radius * (0.45 + 0.16 * count)
            angles = [math.tau * (turn + part / count) for part in range(count)]
            tile.molecule([(x + reach * math.cos(a), y + reach * math.sin(a),
                            radius * rng.uniform(0.8, 1.15)) for a in angles],
                          grey * rng.uniform(0.95, 1))
    return tile


def heads(rng: random.Random) -> Tile:
    """The face of a membrane: lipid heads, shoulder to shoulder."""
    tile = Tile(256, 0.86)
    places = [(16 * column + 8 * (row % 2), row * 256 / 18)
              for row in range(18) for column in range(16)]
    rng.shuffle(places)
    for x, y in places:
        tile.molecule([(x + rng.uniform(-2, 2), y + rng.uniform(-2, 2), 7.6)],
                      rng.uniform(0.95, 1), ink=0.84)
    return tile


def bilayer(rng: random.Random) -> Tile:
    """A membrane cut across: two rows of heads, with their tails between them."""
    tile = Tile(128, 0.66)
    for head, end in ((14, 58), (114, 70)):
        for x in steps(0, 128, 6)[1:]:
            for side in (-5.5, 5.5):
                phase = rng.uniform(0, math.tau)
                tile.molecule([(x + side + 1.5 * math.sin(phase + y / 4), y, 2.8)
                               for y in steps(head, end, 30)], 0.95)
            tile.molecule([(x, head, 12)], 1, ink=0.45)
    return tile


def fibres(rng: random.Random) -> Tile:
    """Cellulose, laid in crossing layers."""
    tile = Tile(256, 0.74)
    for grey, slope in ((0.82, -1), (0.91, 1), (1.0, 0)):
        for start in steps(0, 256, 9)[1:]:
            phase, start = rng.uniform(0, math.tau), start + rng.uniform(-9, 9)
            tile.molecule([(x, start + slope * x + 5 * math.sin(phase + x * math.tau / 256), 3.4)
                           for x in steps(0, 256, 140)], grey, ink=0.75)
    return tile


def discs(rng: random.Random) -> Tile:
    """The edge of one disc in a stack that is too far off to be worth its triangles."""
    tile = Tile(32, 0)
    tile.pixels = [0.3 + 0.7 * math.sin(math.pi * (row + 0.5) / 32) ** 0.8
                   for row in range(32) for _ in range(32)]
    return tile


def write(folder: pathlib.Path) -> None:
    for name, draw in ((CROWD, crowd), (HEADS, heads), (BILAYER, bilayer), (FIBRES, fibres),
                       (DISCS, discs)):
        draw(random.Random(name)).save(folder / name)
