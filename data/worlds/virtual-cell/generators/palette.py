"""Every colour in the generated models. Neighbours differ in lightness, not only in hue."""

from vectors import Vec


def rgb(code: int) -> Vec:
    return Vec(code >> 16, code >> 8 & 255, code & 255) * (1 / 255)


def lighter(colour: Vec, share: float = 0.45) -> Vec:
    return colour.mix(CREAM, share)


def darker(colour: Vec, share: float = 0.5) -> Vec:
    return colour.mix(colour.times(SHADOW), share)


# What a colour is multiplied by in full shadow and in an outline.
SHADOW = Vec(0.36, 0.34, 0.5)
INK = Vec(0.2, 0.17, 0.26)
RIM = rgb(0xE4F4FF)

CREAM = rgb(0xFFF6E0)
SAND = rgb(0xE6CB9C)
GOLD = rgb(0xFFCB45)
CORAL = rgb(0xF58549)
ROSE = rgb(0xF2A3B8)
BERRY = rgb(0xB23A73)
VIOLET = rgb(0x9279D6)
BLUE = rgb(0x5C9FE6)
SKY = rgb(0xA8DCF5)
MINT = rgb(0x7FDCC8)
TEAL = rgb(0x2E8F94)
LIME = rgb(0xBFDD6E)
GREEN = rgb(0x3C9A5A)
FLOOR = rgb(0xE3E9E2)
SLATE = rgb(0x3D5273)
NIGHT = rgb(0x16233B)
