"""The two electron transport chains, whose animation follows a sample's state.

The carriers stand out of order, so that only the electrons show the way.
"""

import pathlib
import random
from typing import Sequence

import labels
import palette
import proteins
import vrml
from meshes import Model
from proteins import protein
from shading import baked
from shapes import ball, spline, tube
from vectors import ORIGIN, Vec, at, jitter, steps, turns

FRONT = 2.7  # where particles pass, clear of the proteins
SYNTHASE_X = 18.0

INTERFACE = """
# A GenericIO. Each input runs from 0 to 1, and flow has one for each hop.
EXTERNPROTO Pace [
  field SFInt32 index field SFFloat rate field SFFloat fastest
  eventIn SFFloat set_rate eventIn MFFloat set_rates
  eventOut SFFloat fraction_changed eventOut SFInt32 choice_changed
] "motion.wrl#Pace"
EXTERNPROTO Crowd [
  field MFNode parts field SFFloat share eventIn SFFloat set_share
] "motion.wrl#Crowd"

PROTO Chain [
  eventIn MFFloat set_flow eventIn SFFloat set_gradient eventIn SFFloat set_synthase
  eventIn SFFloat set_leak
] { Collision { collide FALSE children [
"""

Spot = tuple[float, float]


def particle(radius: float, colour: Vec, name: str = "") -> str:
    """A flat token that faces the viewer."""
    return labels.token(radius, colour, name)


ELECTRON = particle(0.5, palette.GOLD, "−")
PROTON = particle(0.36, palette.CREAM, "+")


class Chain:
    def __init__(self) -> None:
        self.document = vrml.Document()
        self.document.add(INTERFACE)

    def carrier(self, name: str, model: Model, x: float, y: float, label: Spot,
                z: float = 0.4) -> None:
        self.document.add(vrml.placed(at(x, y, z), vrml.shapes(baked(model, 1.5, 0.07))))
        self.caption([name], label)

    def caption(self, lines: Sequence[str], spot: Spot) -> None:
        self.document.add(vrml.placed(at(*spot, FRONT - 0.4), labels.name_plate(lines, 0.8)))

    def pace(self, fields: str) -> str:
        name = self.document.name()
        self.document.add(f"DEF {name} Pace {{ {fields} }}\n")
        return name

    def hop(self, *spots: Spot) -> str:
        """Hops are numbered as they are added. Returns the pace, for what goes with the hop."""
        index = sum("set_rates IS" in node for node in self.document.nodes)
        pace = self.pace(f"index {index} set_rates IS set_flow")
        self.stream(pace, ELECTRON, spots, 2, FRONT + 0.3)
        return pace

    def stream(self, pace: str, node: str, spots: Sequence[Spot], count: int = 1,
               z: float = FRONT) -> None:
        """Copies of the node follow each other along a path, and are gone while the pace is 0."""
        path = spline([Vec(x, y, z) for x, y in spots], 4)
        copies = [self.document.following(use, path, pace, i / count)
                  for i, use in enumerate(self.document.uses(node, count))]
        switch = self.document.name()
        self.document.add(f"DEF {switch} Switch {{ choice {vrml.group(*copies)} }}\n"
                          f"ROUTE {pace}.choice_changed TO {switch}.set_whichChoice\n")

    def pump(self, pace: str, x: float, top: float, count: int) -> None:
        self.stream(pace, PROTON, [(x + 0.6, top), (x, 0), (x + 0.5, -6)], count)

    def add_synthase(self, blades: int) -> None:
        document, x = self.document, SYNTHASE_X
        self.carrier("ATP synthase", proteins.stator(), x, 0, (x, -4.2))
        pace, rotor, spin = self.pace("set_rate IS set_synthase"), document.name(), document.name()
        angles = [*turns(3), 0]
        document.add(
            f"DEF {rotor} Transform {{ translation {x} 0 0.4 "
            f"children {vrml.shapes(baked(proteins.rotor(blades), 1, 0.06))} }}\n"
            f"DEF {spin} OrientationInterpolator {{ key [{vrml.numbers(steps(0, 1, 4))}] "
            f"keyValue [{' '.join(f'0 1 0 {angle:.4f}' for angle in angles)}] }}\n"
            f"ROUTE {pace}.fraction_changed TO {spin}.set_fraction\n"
            f"ROUTE {spin}.value_changed TO {rotor}.set_rotation\n")
        self.stream(pace, PROTON, [(x + 3.6, -6), (x + 2.1, -1), (x + 2.1, 1), (x + 4.4, 3.6)], 3)
        self.stream(pace, particle(0.95, palette.CORAL, "ATP"), [(x - 0.5, 6), (x - 3, 11)])

    def finish(self, path: pathlib.Path, blades: int, leaks: Sequence[float]) -> None:
        self.add_synthase(blades)
        pace = self.pace("rate 0 set_rate IS set_leak")
        for x in leaks:
            self.stream(pace, PROTON, [(x - 0.8, -6), (x, -1), (x, 1), (x + 1, 7)], 3)

        # The protons that have piled up, in tenths, each milling about in its own way.
        rng, document = random.Random(1), self.document
        spots = [Vec(x, y, -1.2) + jitter(rng).times(Vec(0.6, 0.45, 2))
                 for x in steps(-26, 23, 34) for y in steps(-3.4, -9.6, 5)]
        rng.shuffle(spots)
        tenths = [document.travelling(
            vrml.shapes(labels.protons(spots[i::10])),
            spline([ORIGIN, *(jitter(rng, 0.5) for _ in range(4)), ORIGIN], 3), rng.uniform(5, 7))
            for i in range(10)]
        document.add(f"Crowd {{ share 0.6 set_share IS set_gradient parts [\n"
                     f"{''.join(f'Switch {{ choice {vrml.group(tenth)} }}' for tenth in tenths)}"
                     f"] }}\n] }} }}\nChain {{ }}\n")
        document.save(path)


def respiratory(path: pathlib.Path) -> None:
    chain = Chain()
    chain.carrier("Complex IV", protein(proteins.COMPLEX_IV, palette.ROSE), -19, 0, (-20, -4.4))
    chain.carrier("Complex II", protein(proteins.COMPLEX_II, palette.MINT), -12.5, 0, (-12.5, 6.1))
    chain.carrier("Complex III", protein(proteins.COMPLEX_III, palette.VIOLET), -6, 0, (-4.6, -4.2))
    chain.carrier("Complex I", protein(proteins.COMPLEX_I, palette.BLUE), 4.5, 0, (8, -2.9))
    chain.carrier("Q", proteins.quinone(palette.LIME), -0.2, 0, (-0.2, -1.9), z=0.5)
    chain.carrier("Cytochrome c", protein(proteins.SMALL_CARRIER, palette.BERRY), -12.5, -4,
                  (-12.5, -6))

    first, second, q, third, c, fourth = (4, 6), (-12.5, 3), (-0.2, 0.3), (-6, 0), (-12.5, -4), (
        -19, 0)
    fed = chain.hop((7, 9.5), (5.2, 8), first)
    chain.stream(fed, particle(1.2, palette.SKY, "NADH"), [(11.5, 11.5), (7.4, 9.8)], z=2)
    chain.pump(chain.hop(first, (4.2, 2), (2.2, 0.5), q), 8.8, 5, 4)
    fed = chain.hop((-9.6, 8), (-9.6, 5), second)
    chain.stream(fed, labels.name_plate(["Succinate"], 0.7), [(-7.5, 11.5), (-9.4, 8.8)], z=2)
    chain.hop(second, (-9, 4.8), (-5, 5.6), (-1.6, 4), q)
    chain.hop(q, (-3, 0.8), third)
    chain.pump(chain.hop(third, (-8.2, -3), c), -7.2, 7, 4)
    chain.hop(c, (-16.5, -3.2), fourth)
    used = chain.hop(fourth, (-19.4, 1.5), (-19.2, 3.2))
    chain.pump(used, -17.4, 5, 2)
    chain.stream(used, particle(0.8, palette.SKY, "O₂"), [(-22.5, 7.5), (-19.8, 3.6)])
    chain.stream(used, particle(0.9, palette.BLUE, "H₂O"), [(-18.8, 3.6), (-17.6, 9.5)])
    chain.finish(path, 8, (-23.5, -15.2, 1.8, 14))


def photon() -> str:
    wave = [Vec(0.3 * (i % 2), 0.38 * i, 0) for i in range(8)]
    return vrml.shapes([tube(spline(wave, 3), 0.11, palette.CREAM, 4),
                        ball(ORIGIN, 0.25, palette.CREAM, 6)])


def light(path: pathlib.Path) -> None:
    chain = Chain()
    chain.carrier("Photosystem I", protein(proteins.PHOTOSYSTEM_I, palette.TEAL), -11, 0,
                  (-14.5, -2.9))
    chain.carrier("Photosystem II", protein(proteins.PHOTOSYSTEM_II, palette.GREEN), 9.3, 0,
                  (10.6, 3))
    chain.carrier("Cytochrome b₆f", protein(proteins.CYTOCHROME_B6F, palette.VIOLET), -3, 0,
                  (-3.4, 3))
    chain.carrier("Plastoquinone", proteins.quinone(palette.GOLD), 2, 0, (3, -2.9), z=0.5)
    chain.carrier("Plastocyanin", protein(proteins.SMALL_CARRIER, palette.BLUE), -7.2, -4,
                  (-7.2, -6))
    chain.carrier("Ferredoxin", protein(proteins.SMALL_CARRIER, palette.BERRY), -13.5, 4.6,
                  (-12.2, 6.6))
    chain.carrier("NADP⁺ reductase", protein(proteins.REDUCTASE, palette.ROSE), -19, 2.2,
                  (-20, 4.6))

    second, pq, b6f, pc, first, fd, reductase = (9.3, 0.2), (2, 0.3), (-3, -0.4), (-7.2, -4), (
        -11, 0), (-13.5, 4.6), (-19, 2.2)
    split = chain.hop((9.3, -3.6), (9.4, -2), second)
    chain.stream(split, particle(0.9, palette.BLUE, "H₂O"), [(6, -8.5), (8.7, -4.2)])
    chain.stream(split, particle(0.8, palette.SKY, "O₂"), [(10, -4.2), (13, -8.5)])
    chain.stream(split, PROTON, [(9.3, -4), (9.6, -8)], 2)
    chain.stream(chain.hop(second, (5.6, 1), pq), photon(), [(5, 13), (6, 1.2)], 2, z=1)
    chain.hop(pq, (-0.4, 0.6), b6f)
    chain.pump(chain.hop(b6f, (-4.8, -3), pc), -1.6, 7, 4)
    chain.hop(pc, (-9.8, -2.8), first)
    chain.stream(chain.hop(first, (-11.2, 3), fd), photon(), [(-7.4, 13), (-8.8, 1.2)], 2, z=1)
    chain.hop(fd, (-16, 3), reductase)
    chain.stream(chain.hop(reductase, (-20.4, 2.4), (-21.4, 3)),
                 particle(1.4, palette.SKY, "NADPH"), [(-21, 3), (-19.5, 11)], z=1.5)
    chain.finish(path, 14, (-23.5, -16.5, 3.8, 15))


def write(folder: pathlib.Path) -> None:
    respiratory(folder / "respiratory-chain.wrl")
    light(folder / "light-chain.wrl")
