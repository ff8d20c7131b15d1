"""The two electron transport chains, whose animation follows a sample's state.

The carriers stand out of order, so that only the electrons show the way.
"""

import math
import pathlib
import random
from typing import Sequence

import labels
import palette
import proteins
import vrml
from labels import molecule
from meshes import Model, merged
from proteins import protein
from shading import baked
from shapes import polygon, spline, tube
from vectors import ORIGIN, Vec, at, jitter, steps, turns

FRONT = 2.7  # where particles pass, clear of the proteins
SYNTHASE_X = 18.0

INTERFACE = """
# A GenericIO. Each input runs from 0 to 1, and flow has one for each hop. It is still until
# they are set.
EXTERNPROTO Pace [
  field SFInt32 index eventIn SFFloat set_rate eventIn MFFloat set_rates
  eventOut SFFloat fraction_changed eventOut SFInt32 choice_changed
] "motion.wrl#Pace"
EXTERNPROTO Crowd [ field MFNode parts eventIn SFFloat set_share ] "motion.wrl#Crowd"

PROTO Chain [
  eventIn MFFloat set_flow eventIn SFFloat set_gradient eventIn SFFloat set_synthase
  eventIn SFFloat set_leak
] { Collision { collide FALSE children [
"""

Spot = tuple[float, float]

ELECTRON = vrml.shapes(merged(labels.charge(ORIGIN, positive=False)))
PROTON = vrml.shapes(merged(labels.charge(ORIGIN, positive=True)))


class Chain:
    def __init__(self) -> None:
        self.document = vrml.Document()
        self.document.add(INTERFACE)
        self.hops = 0

    def carrier(self, name: str, model: Model, x: float, y: float, label: Spot,
                z: float = 0.4) -> None:
        """Its name is large enough for a narrow view, and protons pass behind it."""
        stem = tube([Vec(x, y, z - 0.2), Vec(*label, z - 0.2)], 0.09, palette.CREAM, 4)
        self.document.add(
            vrml.placed(at(x, y, z), vrml.shapes(baked(model, 1.2, 0.08, sun=0.45))),
            vrml.shape(stem), vrml.placed(at(*label, FRONT + 0.3), labels.name_plate(name, 1.3)))

    def pace(self, fields: str) -> str:
        name = self.document.name()
        self.document.add(f"DEF {name} Pace {{ {fields} }}\n")
        return name

    def hop(self, *spots: Spot) -> str:
        """Hops are numbered as they are added. Returns the pace, for what goes with the hop."""
        pace = self.pace(f"index {self.hops} set_rates IS set_flow")
        self.hops += 1
        self.stream(pace, ELECTRON, spots, z=FRONT + 0.6, rest=2)
        return pace

    def stream(self, pace: str, node: str, spots: Sequence[Spot], count: int = 1,
               z: float = FRONT, rest: int = 0) -> None:
        """Copies of the node follow each other along a path, and are gone while the pace is 0.

        They wait at each end for so many steps of rest.
        """
        path = spline([Vec(x, y, z) for x, y in spots], 4)
        path = path[:1] * rest + path + path[-1:] * rest
        copies = [self.document.following(use, path, pace, i / count)
                  for i, use in enumerate(self.document.uses(node, count))]
        switch = self.document.name()
        self.document.add(f"DEF {switch} Switch {{ choice {vrml.group(*copies)} }}\n"
                          f"ROUTE {pace}.choice_changed TO {switch}.set_whichChoice\n")

    def pump(self, pace: str, x: float, top: float, count: int) -> None:
        self.stream(pace, PROTON, [(x + 0.6, top), (x, 0), (x + 0.5, -6)], count)

    def add_synthase(self, blades: int) -> None:
        document, x = self.document, SYNTHASE_X
        self.carrier("ATP synthase", proteins.stator(), x, 0, (x - 1, -4.2))
        pace, rotor, spin = self.pace("set_rate IS set_synthase"), document.name(), document.name()
        wheel = vrml.shapes(baked(proteins.rotor(blades), 0.4, 0.06, sun=0.2))
        angles = [*turns(3), 0]
        document.add(
            f"DEF {rotor} Transform {{ translation {x} 0 0.4 children {wheel} }}\n"
            f"DEF {spin} OrientationInterpolator {{ key [{vrml.numbers(steps(0, 1, 4))}] "
            f"keyValue [{' '.join(f'0 1 0 {angle:.4f}' for angle in angles)}] }}\n"
            f"ROUTE {pace}.fraction_changed TO {spin}.set_fraction\n"
            f"ROUTE {spin}.value_changed TO {rotor}.set_rotation\n")
        self.stream(pace, PROTON, [(x + 3.6, -6), (x + 2.1, -1), (x + 2.1, 1), (x + 4.4, 3.6)], 3)
        self.stream(pace, molecule(1.3, palette.CORAL, "ATP"), [(x - 0.5, 6), (x - 3, 11)])

    def finish(self, path: pathlib.Path, blades: int, leaks: Sequence[float]) -> None:
        self.add_synthase(blades)
        pace = self.pace("set_rate IS set_leak")
        for x in leaks:
            self.stream(pace, PROTON, [(x - 0.8, -6), (x, -1), (x, 1), (x + 1, 7)], 3)

        # The protons that have piled up, in tenths, each milling about in its own way.
        rng, document = random.Random(1), self.document
        spots = [Vec(x, y, -1.6) + jitter(rng).times(Vec(0.5, 0.4, 1.2))
                 for x in steps(-30, 23, 36) for y in steps(-3, -9, 5)]
        rng.shuffle(spots)
        document.add("Crowd { set_share IS set_gradient parts [\n")
        for tenth in range(10):
            protons = merged(mesh for spot in spots[tenth::10]
                             for mesh in labels.charge(spot, positive=True))
            wander = spline([ORIGIN, *(jitter(rng, 0.5) for _ in range(4)), ORIGIN], 3)
            milling = document.travelling(vrml.shapes(protons), wander, rng.uniform(5, 7))
            document.add(f"Switch {{ choice {vrml.group(milling)} }}\n")
        document.add("] }\n] } }\nChain { }\n")
        document.save(path)


def respiratory(path: pathlib.Path) -> None:
    chain = Chain()
    chain.carrier("Complex IV", protein(proteins.COMPLEX_IV, palette.ROSE), -19, 0, (-18.6, -4.3))
    chain.carrier("Complex II", protein(proteins.COMPLEX_II, palette.MINT), -12.5, 0, (-13.4, 6.2))
    chain.carrier("Complex III", protein(proteins.COMPLEX_III, palette.VIOLET), -6, 0, (-4.8, -4.4))
    chain.carrier("Complex I", protein(proteins.COMPLEX_I, palette.BLUE), 4.5, 0, (7, -3.1))
    chain.carrier("Q", proteins.quinone(palette.BERRY), -0.2, 0, (0.2, -2.3), z=0.5)
    chain.carrier("Cytochrome c", protein(proteins.SMALL_CARRIER, palette.CORAL), -12.5, -5.2,
                  (-11.8, -7.5))

    first, second, third, fourth = (4, 6), (-11.8, 3), (-5.6, 0), (-17.8, 0)
    q, c = (-0.2, 1.4), (-11.6, -4.2)
    fed = chain.hop((7, 9.5), (5.2, 8), first)
    chain.stream(fed, molecule(1.7, palette.SKY, "NADH"), [(12, 12), (8, 10)], z=2)
    chain.pump(chain.hop(first, (4.2, 2), (2.2, 0.5), q), 8.8, 5, 4)
    fed = chain.hop((-11.6, 8), (-11.7, 5), second)
    chain.stream(fed, labels.name_plate("Succinate", 1.05, palette.SKY, palette.NIGHT),
                 [(-11, 13), (-12, 8.8)], z=2)
    chain.hop(second, (-9, 5.6), (-5, 6.4), (-1.4, 4.6), q)
    chain.hop(q, (-3, 0.8), third)
    chain.pump(chain.hop(third, (-7.4, -3.4), c), -7.2, 7, 4)
    chain.hop(c, (-16.2, -3.6), fourth)
    used = chain.hop(fourth, (-18.4, 1.5), (-18.6, 3.2))
    chain.pump(used, -17.4, 5, 2)
    chain.stream(used, molecule(1.1, palette.SKY, "O₂"), [(-22.5, 7.5), (-19.8, 3.6)])
    chain.stream(used, molecule(1.25, palette.BLUE, "H₂O"), [(-18.8, 3.6), (-17.6, 9.5)])
    chain.finish(path, 8, (-23.5, -15.2, 1.8, 14))


def photon() -> str:
    """A wavy arrow, pointing down."""
    wave = [Vec(0.3 * math.sin(5 * y), y, 0) for y in steps(0, 2.5, 24)]
    tip = polygon([Vec(-0.5, 0, 0), Vec(0, -0.8, 0), Vec(0.5, 0, 0)], palette.SUNLIGHT)
    return vrml.shapes(merged([tube(wave, 0.1, palette.SUNLIGHT, 4), tip]))


def light(path: pathlib.Path) -> None:
    chain = Chain()
    chain.carrier("Photosystem I", protein(proteins.PHOTOSYSTEM_I, palette.MINT), -11, 0,
                  (-14.4, -3))
    chain.carrier("Photosystem II", protein(proteins.PHOTOSYSTEM_II, palette.GREEN), 9.3, 0,
                  (9, 3))
    chain.carrier("Cytochrome b₆f", protein(proteins.CYTOCHROME_B6F, palette.VIOLET), -3, 0,
                  (-3.2, 3))
    chain.carrier("Plastoquinone", proteins.quinone(palette.BERRY), 2, 0, (1.8, -4.5), z=0.5)
    chain.carrier("Plastocyanin", protein(proteins.SMALL_CARRIER, palette.SKY), -7.2, -4,
                  (-8, -6.5))
    chain.carrier("Ferredoxin", protein(proteins.SMALL_CARRIER, palette.SAND), -13.5, 4.6,
                  (-7, 5.4))
    chain.carrier("NADP⁺ reductase", protein(proteins.REDUCTASE, palette.ROSE), -19, 2.2,
                  (-16.8, 7.4))

    second, b6f, first, reductase = (8.6, 0.2), (-2.8, -0.4), (-10.2, 0), (-17.6, 2.4)
    pq, pc, fd = (1.9, 1.4), (-6.7, -3.2), (-12.6, 4.2)
    split = chain.hop((8.7, -3.6), (8.7, -2), second)
    chain.stream(split, molecule(1.25, palette.BLUE, "H₂O"), [(6, -8.5), (8.7, -4.2)])
    chain.stream(split, molecule(1.1, palette.SKY, "O₂"), [(10, -4.2), (13, -8.5)])
    chain.stream(split, PROTON, [(9.3, -4), (9.6, -8)], 2)
    chain.stream(chain.hop(second, (5.6, 1), pq), photon(), [(5, 13), (6, 1.8)], z=FRONT + 0.5)
    chain.hop(pq, (-0.4, 0.6), b6f)
    chain.pump(chain.hop(b6f, (-4.8, -3), pc), -0.6, 7, 4)
    chain.hop(pc, (-9.8, -2.8), first)
    chain.stream(chain.hop(first, (-11.2, 3), fd), photon(), [(-9.6, 13), (-10, 2.4)],
                 z=FRONT + 0.5)
    chain.hop(fd, (-16, 3), reductase)
    chain.stream(chain.hop(reductase, (-19.6, 1.6), (-21.4, 2)),
                 molecule(2, palette.SKY, "NADPH"), [(-22.4, 2), (-23.6, 6), (-22, 12)], z=2.4)
    chain.finish(path, 14, (-23.5, -16.5, 3.8, 15))


def write(folder: pathlib.Path) -> None:
    respiratory(folder / "respiratory-chain.wrl")
    light(folder / "light-chain.wrl")
