"""The colours of the generated models. Each is used on a ground of another lightness."""

from vectors import Vec


def rgb(code: int) -> Vec:
    return Vec(code >> 16, code >> 8 & 255, code & 255) * (1 / 255)


def lighter(colour: Vec, share: float = 0.45) -> Vec:
    return colour.mix(CREAM, share)


def darker(colour: Vec, share: float = 0.5) -> Vec:
    return colour.mix(colour.times(SHADOW), share)


# What a colour is multiplied by in full shadow and in an outline.
SHADOW = Vec(0.42, 0.36, 0.52)
INK = Vec(0.2, 0.17, 0.26)
RIM = rgb(0xFFFBEA)

WHITE = rgb(0xF8F6F0)
CREAM = rgb(0xFFF6E0)
SAND = rgb(0xE6CB9C)
SUNLIGHT = rgb(0xFFF2A0)
GOLD = rgb(0xFFCB45)
CORAL = rgb(0xF58549)
RUST = rgb(0xBC4F3C)
ROSE = rgb(0xF2A3B8)
BERRY = rgb(0xB23A73)
PLUM = rgb(0x5E2160)
VIOLET = rgb(0x9279D6)
BLUE = rgb(0x5C9FE6)
COBALT = rgb(0x3F86E0)
SKY = rgb(0xA8DCF5)
MINT = rgb(0x7FDCC8)
TEAL = rgb(0x2E8F94)
LIME = rgb(0xBFDD6E)
FIBRE = rgb(0xD5E8B0)
GREEN = rgb(0x3C9A5A)
TIMBER = rgb(0xE0AE72)
FLOOR = rgb(0xE6F0EA)
SLATE = rgb(0x3D5273)
NIGHT = rgb(0x16233B)

LIVER_CYTOSOL, LIVER_HAZE = rgb(0x45629E), rgb(0x171D3C)
LEAF_CYTOSOL, LEAF_HAZE = rgb(0x2C7580), rgb(0x0F2A35)
MATRIX, STROMA = rgb(0x7E3450), rgb(0x17474A)
