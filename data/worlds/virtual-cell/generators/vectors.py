"""Points, which also serve as colours, and the poses that move them."""

import math
import random
from dataclasses import dataclass
from typing import Iterator


class Vec:
    __slots__ = ("x", "y", "z")

    def __init__(self, x: float, y: float, z: float) -> None:
        self.x, self.y, self.z = x, y, z

    def __add__(self, other: "Vec") -> "Vec":
        return Vec(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: "Vec") -> "Vec":
        return Vec(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, factor: float) -> "Vec":
        return Vec(self.x * factor, self.y * factor, self.z * factor)

    def __iter__(self) -> Iterator[float]:
        return iter((self.x, self.y, self.z))

    def times(self, other: "Vec") -> "Vec":
        return Vec(self.x * other.x, self.y * other.y, self.z * other.z)

    def dot(self, other: "Vec") -> float:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, other: "Vec") -> "Vec":
        return Vec(self.y * other.z - self.z * other.y,
                   self.z * other.x - self.x * other.z,
                   self.x * other.y - self.y * other.x)

    def length(self) -> float:
        return math.hypot(self.x, self.y, self.z)

    def unit(self) -> "Vec":
        return self * (1 / (self.length() or 1))

    def mix(self, other: "Vec", share: float) -> "Vec":
        return Vec(self.x + (other.x - self.x) * share,
                   self.y + (other.y - self.y) * share,
                   self.z + (other.z - self.z) * share)


ORIGIN, X, Y, Z = Vec(0, 0, 0), Vec(1, 0, 0), Vec(0, 1, 0), Vec(0, 0, 1)


def polar(angle: float, radius: float = 1, y: float = 0) -> Vec:
    """Angles run from +Z towards +X, as a turn about Y does."""
    return Vec(radius * math.sin(angle), y, radius * math.cos(angle))


def steps(start: float, end: float, count: int) -> list[float]:
    """Both ends are included."""
    return [start + (end - start) * i / (count - 1) for i in range(count)]


def turns(count: int) -> list[float]:
    return [math.tau * i / count for i in range(count)]


def spread(count: int) -> list[Vec]:
    """Directions evenly spaced over a sphere, from the top down."""
    heights = [1 - (2 * i + 1) / count for i in range(count)]
    return [polar(2.39996 * i, math.sqrt(1 - y * y), y) for i, y in enumerate(heights)]


def jitter(rng: random.Random, reach: float = 1) -> Vec:
    return Vec(rng.uniform(-1, 1), rng.uniform(-1, 1), rng.uniform(-1, 1)) * reach


def wobble(point: Vec, wavelength: float) -> Vec:
    """A smooth field of offsets up to about 1, which takes the geometry out of a shape."""
    x, y, z = point * (math.tau / wavelength)
    return Vec(math.sin(0.9 * y + 0.7 * z + 1) + 0.5 * math.sin(1.7 * z - 0.6 * x),
               math.sin(0.8 * z + 0.9 * x + 2) + 0.5 * math.sin(1.6 * x - 0.7 * y),
               math.sin(1.0 * x + 0.6 * y + 4) + 0.5 * math.sin(1.5 * y - 0.8 * z)) * 0.67


@dataclass(frozen=True)
class Pose:
    """A scale, then a turn (a unit quaternion), then a move."""

    position: Vec = ORIGIN
    scale: float = 1
    imaginary: Vec = ORIGIN
    real: float = 1

    def turn(self, direction: Vec) -> Vec:
        twice = self.imaginary.cross(direction) * 2
        return direction + twice * self.real + self.imaginary.cross(twice)

    def __call__(self, point: Vec) -> Vec:
        return self.turn(point * self.scale) + self.position

    def __matmul__(self, inner: "Pose") -> "Pose":
        a, b = self.imaginary, inner.imaginary
        return Pose(self(inner.position), self.scale * inner.scale,
                    b * self.real + a * inner.real + a.cross(b), self.real * inner.real - a.dot(b))

    def axis_angle(self) -> list[float]:
        sine = self.imaginary.length()
        axis = self.imaginary.unit() if sine > 1e-9 else Y
        return [*axis, 2 * math.atan2(sine, self.real)]


def about(axis: Vec, angle: float) -> Pose:
    return Pose(ORIGIN, 1, axis * math.sin(angle / 2), math.cos(angle / 2))


def put(position: Vec, yaw: float = 0, pitch: float = 0, scale: float = 1) -> Pose:
    """A positive pitch tips the top towards +Z, whatever the yaw."""
    return Pose(position, scale) @ about(X, pitch) @ about(Y, yaw)


def at(x: float, y: float, z: float, yaw: float = 0, pitch: float = 0, scale: float = 1) -> Pose:
    return put(Vec(x, y, z), yaw, pitch, scale)


def facing(position: Vec, direction: Vec) -> Pose:
    """Points +Z along the direction, with no roll."""
    x, y, z = direction.unit()
    return Pose(position) @ about(Y, math.atan2(x, z)) @ about(X, -math.asin(y))


def standing(position: Vec, up: Vec) -> Pose:
    return facing(position, up) @ about(X, math.pi / 2)
