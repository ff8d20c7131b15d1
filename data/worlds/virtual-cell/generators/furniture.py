"""The robots, the stations and the other furniture. Each faces +Z, and is in metres."""

import math
import pathlib

import labels
import organelles
import palette
import proteins
import vrml
from meshes import Model, merged, moved
from palette import CREAM, NIGHT, SLATE, WHITE, darker, lighter
from shading import baked
from shapes import ball, lathe, loft, oval, panel, ring, rod, slab, spline, tube
from vectors import ORIGIN, Vec, X, Y, Z, about, at, polar, steps, turns

UPRIGHT = about(X, math.pi / 2)  # turns +Y to face the viewer


def solid(model: Model, ink: float = 0.006, viewer: Vec | None = None) -> str:
    return vrml.shapes(baked(model, 0.15, ink, sun=0.3, viewer=viewer))


def save_button(document: vrml.Document, path: pathlib.Path, *nodes: str) -> None:
    document.add("PROTO Button [ eventOut SFBool local_activate ] {\n",
                 vrml.group("TouchSensor { isActive IS local_activate }\n", *nodes),
                 "}\nButton { }\n")
    document.save(path)


def hovering(document: vrml.Document, node: str, height: float = 0.025) -> str:
    return document.travelling(node, [Y * (height * math.sin(a)) for a in [*turns(16), 0]], 4)


def head(trim: Vec) -> str:
    shell = [ball(ORIGIN, Vec(0.27, 0.215, 0.22), WHITE, 24),
             ball(Vec(0, -0.005, 0.085), Vec(0.215, 0.15, 0.16), NIGHT, 28).plain(),
             rod(X * -0.23, X * 0.23, 0.075, trim, 14),
             rod(Y * 0.2, Y * 0.32, 0.01, SLATE), ball(Y * 0.34, 0.036, palette.GOLD, 12)]
    smile = [Vec(0.05 * math.sin(a), -0.028 - 0.04 * math.cos(a), 0.233) for a in steps(-1, 1, 7)]
    face = [ball(Vec(x, 0.02, 0.228), Vec(0.027, 0.04, 0.012), palette.MINT, 12)
            for x in (-0.08, 0.08)] + [tube(smile, 0.007, palette.MINT)]
    return vrml.group(solid(shell, viewer=Z), vrml.shapes(merged(face)))


def mentor(path: pathlib.Path) -> None:
    coat = [(0, 0.3), (0.13, 0.32), (0.24, 0.44), (0.29, 0.66), (0.285, 0.9), (0.24, 1.1),
            (0.16, 1.2), (0, 1.23)]
    curve = spline([Vec(r, y, 0) for r, y in coat], 2)
    body = [lathe([(max(p.x, 0), p.y) for p in curve], WHITE, 24),
            ring(0.13, 0.04, palette.TEAL, 20).moved(at(0, 1.21, 0)),
            ring(0.15, 0.035, palette.TEAL, 20).moved(at(0, 0.33, 0)),
            slab(Vec(0.13, 0.95, 0.24), Vec(0.1, 0.11, 0.03), palette.SKY, 0.005),
            rod(Vec(0.12, 0.98, 0.245), Vec(0.115, 1.05, 0.235), 0.008, palette.CORAL)]
    body += [ball(Vec(0, y, z), 0.02, palette.TEAL) for y, z in
             ((1.04, 0.256), (0.88, 0.287), (0.72, 0.293))]
    for arm in ([Vec(-0.22, 1.08, 0), Vec(-0.42, 1.0, 0.05), Vec(-0.53, 1.22, 0.12)],
                [Vec(0.22, 1.08, 0), Vec(0.38, 0.88, 0.05), Vec(0.36, 0.76, 0.24)]):
        body += [tube(spline(arm, 5), 0.05, WHITE, 10), ball(arm[-1], 0.072, palette.TEAL, 12)]
    document = vrml.Document()
    figure = vrml.group(solid(body, viewer=Z), vrml.placed(at(0, 1.45, 0), head(palette.TEAL)))
    save_button(document, path, shadow(0.38, 0.38),
                f"Billboard {{ children [{hovering(document, figure)}] }}\n")


def shadow(width: float, depth: float, squareness: float = 2) -> str:
    """Two washes of shade on the floor, given their half-axes."""
    paint = "Material { diffuseColor 0 0 0 emissiveColor 0.1 0.1 0.3 transparency 0.9 }"
    washes = [[p + Y * y for p in oval(width - inset, depth - inset, 24, squareness)]
              for inset, y in ((0, 0.016), (0.1, 0.022))]
    return "".join(
        f"Shape {{ appearance Appearance {{ material {paint} }} geometry IndexedFaceSet {{ "
        f"coord Coordinate {{ point {vrml.vectors(wash)} }} "
        f"coordIndex [{vrml.numbers(range(len(wash)))}] }} }}\n" for wash in washes)


def tutor(path: pathlib.Path) -> None:
    document = vrml.Document()
    fins = [ball(Vec(x, -0.2, 0.05), Vec(0.06, 0.045, 0.07), palette.CORAL, 10)
            for x in (-0.24, 0.24)]
    figure = vrml.group(head(palette.CORAL), solid(fins))
    save_button(document, path, vrml.intangible(
        f"Billboard {{ axisOfRotation 0 0 0 children [{hovering(document, figure)}] }}\n"))


def flask(liquid: Vec) -> Model:
    glass = lighter(palette.SKY, 0.5)
    return [lathe([(0, 0), (0.08, 0), (0.088, 0.015), (0.058, 0.09), (0.057, 0.092), (0.024, 0.17),
                   (0.024, 0.23), (0.03, 0.235), (0, 0.23)], [liquid] * 4 + [glass] * 5, 10)]


def bottle(colour: Vec) -> Model:
    return [lathe([(0.05, 0), (0.05, 0.04), (0.05, 0.041), (0.05, 0.11), (0.05, 0.111),
                   (0.05, 0.15), (0.024, 0.18), (0.027, 0.181), (0.027, 0.215), (0, 0.215)],
                  [colour] * 2 + [CREAM] * 2 + [colour] * 3 + [SLATE] * 3, 9)]


def microscope() -> Model:
    arm = spline([Vec(0, 0.03, -0.1), Vec(0, 0.2, -0.15), Vec(0, 0.34, -0.08), Vec(0, 0.35, 0)], 4)
    return [slab(Y * 0.02, Vec(0.2, 0.04, 0.3), WHITE, 0.015), tube(arm, 0.032, WHITE, 8),
            slab(Vec(0, 0.15, 0), Vec(0.17, 0.016, 0.19), SLATE, 0.004),
            rod(Vec(0, 0.28, 0.03), Vec(0, 0.42, -0.01), 0.034, WHITE),
            rod(Vec(0, 0.42, -0.01), Vec(0, 0.52, -0.06), 0.018, SLATE),
            rod(Vec(-0.06, 0.13, -0.13), Vec(0.06, 0.13, -0.13), 0.028, SLATE),
            *(rod(Vec(0, 0.28, 0.03), Vec(x, 0.2, 0.04), 0.012, palette.GOLD, 6)
              for x in (-0.035, 0, 0.035))]


def cabinet(width: float, depth: float, doors: int) -> Model:
    """Its top is 0.9 high."""
    model = [slab(Y * 0.875, Vec(width, 0.05, depth), SLATE, 0.012),
             slab(Y * 0.47, Vec(width - 0.1, 0.76, depth - 0.1), WHITE, 0.01),
             slab(Y * 0.05, Vec(width - 0.2, 0.1, depth - 0.2), SLATE, 0.01)]
    pitch, z = (width - 0.14) / doors, depth / 2 - 0.045
    for x in steps(0.07 - width / 2, width / 2 - 0.07, 2 * doors + 1)[1::2]:
        for y, height in ((0.74, 0.15), (0.38, 0.51)):
            model += [panel(Vec(x, y, z), pitch - 0.02, height + 0.01, darker(palette.TEAL)),
                      panel(Vec(x, y, z + 0.004), pitch - 0.035, height - 0.005, palette.MINT),
                      panel(Vec(x, y + height / 2 - 0.07, z + 0.008), 0.14, 0.018, SLATE)]
    return model


def bench(path: pathlib.Path) -> None:
    """The mat is kept clear for a lesson's samples."""
    mat = slab(Vec(0.15, 0.9, 0.15), Vec(1.3, 0.008, 0.36), lighter(palette.SKY), 0.003)
    model = [*cabinet(2.2, 0.85, 4), mat.plain(),
             *moved(microscope(), at(0.9, 0.9, -0.2, -2.2, scale=1.15)),
             *moved(flask(palette.GREEN), at(-0.75, 0.9, -0.3))]
    document = vrml.Document()
    document.add(solid(model), shadow(1.2, 0.52, 8))
    document.save(path)


def kit(path: pathlib.Path) -> None:
    model = [slab(Y * 0.05, Vec(0.46, 0.1, 0.3), palette.CORAL),
             *moved([slab(Vec(0, 0, 0.15), Vec(0.46, 0.03, 0.3), palette.CORAL, 0.012),
                     slab(Vec(0, -0.016, 0.15), Vec(0.4, 0.008, 0.24), CREAM, 0.003).plain()],
                    at(0, 0.1, -0.15, pitch=-1.75))]
    for i, colour in enumerate((palette.BLUE, palette.GOLD, palette.BERRY, palette.MINT,
                                palette.VIOLET, palette.GREEN)):
        model += moved(bottle(colour), at(0.13 * (i % 3 - 1), 0.06, 0.13 * (i // 3) - 0.05,
                                          scale=0.7))
    save_button(vrml.Document(), path, solid(model, 0.004),
                vrml.placed(at(0, 0.3, -0.15, pitch=-0.18), vrml.text("Assay kit", 0.075, NIGHT)))


def leaf() -> Model:
    def place(along: float, across: float) -> Vec:
        width = 0.36 * math.sin(math.pi * along ** 0.75) ** 0.9 if 0 < along < 1 else 0
        return Vec(across * width + 0.12 * along ** 2, along - 0.42,
                   0.25 * abs(across) * width - 0.2 * along ** 2)

    rows = [[place(along, across) + Z * z for z, sides in ((0.012, (-1, 1)), (-0.012, (1, -1)))
             for across in steps(*sides, 5)] for along in steps(0, 1, 15)]
    rib = [Vec(0.02, -0.58, 0)] + [place(along, 0) + Z * 0.012 for along in steps(0, 0.94, 10)]
    veins = [tube([place(start + 0.17 * s, side * 0.85 * s) + Z * 0.015 for s in steps(0, 1, 4)],
                  0.007, palette.LIME, 4).plain()
             for start in steps(0.08, 0.68, 5) for side in (1, -1)]
    return [loft(rows, palette.GREEN), tube(rib, steps(0.02, 0.006, 11), palette.LIME), *veins]


def liver() -> Model:
    colour = palette.RUST

    def wedge(p: Vec) -> Vec:
        return Vec(p.x, p.y * (1 - 0.9 * p.x) + 0.25 * p.x, p.z * (1 - 0.7 * p.x))

    return moved([ball(Vec(-0.14, 0, 0), Vec(0.33, 0.25, 0.17), colour, 24),
                  ball(Vec(0.23, 0.05, 0), Vec(0.28, 0.2, 0.15), lighter(colour, 0.1), 24),
                  ball(Vec(-0.08, -0.23, 0.06), Vec(0.05, 0.08, 0.05), palette.LIME, 10),
                  rod(Vec(0.04, 0.1, -0.05), Vec(0.04, 0.33, -0.05), 0.04, palette.BLUE)], wedge)


def synthase() -> Model:
    return moved(proteins.rotor(8, proteins.COARSE) + proteins.stator(proteins.COARSE),
                 at(-0.05, -0.33, 0, scale=0.105))


def grana() -> Model:
    return [mesh for x, z, count in ((-0.24, 0.05, 5), (0.05, -0.2, 8), (0.25, 0.1, 4))
            for mesh in moved(organelles.granum(0.2, count, 0.085, True, 12),
                              at(x, -0.32, z, pitch=0.2))]


def portal(radius: float, colour: Vec) -> str:
    """A hoop round a deep, glowing hole."""
    well = lathe([(radius, 0), (radius * 0.75, -0.05), (radius * 0.4, -0.1), (0, -0.12)],
                 [lighter(colour, 0.2), darker(colour, 0.9), NIGHT.mix(colour, 0.1), NIGHT], 40)
    studs = [ball(polar(a, radius, radius * 0.085), radius * 0.035, CREAM, 4).plain()
             for a in turns(12)]
    back = lathe([(0, -0.14), (radius * 0.8, -0.1), (radius, -0.02)], WHITE, 40).plain()
    return vrml.placed(UPRIGHT, solid([ring(radius, radius * 0.09, colour, 36, 6), back, *studs]),
                       vrml.shapes([well]))


def station(path: pathlib.Path, title: str, colour: Vec, emblem: Model) -> None:
    stand = [lathe([(0.72, 0), (0.72, 0.07), (0.66, 0.1), (0.5, 0.11), (0.36, 0.25), (0.3, 0.6),
                    (0.4, 0.78), (0.52, 0.82)], WHITE, 28),
             lathe([(0.52, 0.82), (0.55, 0.85), (0.52, 0.9), (0, 0.9)], colour, 28),
             slab(Vec(0, 2.72, -0.2), Vec(2.1, 0.38, 0.08), NIGHT, 0.015)]
    document = vrml.Document()
    save_button(document, path, solid(stand), shadow(0.88, 0.88),
                vrml.placed(at(0, 1.7, -0.2), portal(0.8, colour)),
                vrml.placed(at(0, 1.7, 0.15), hovering(document, solid(emblem, 0.008, Z))),
                vrml.placed(at(0, 2.72, -0.14), vrml.text(title, 0.25, CREAM)))


def way_out(path: pathlib.Path) -> None:
    save_button(vrml.Document(), path, vrml.intangible(
        portal(0.6, palette.MINT),
        vrml.placed(at(0, -0.33, 0.1, scale=2.8), solid(flask(palette.CORAL), 0.003)),
        vrml.placed(at(0, -0.92, 0), labels.name_plate("Back to the lab", 0.22))))


def write(folder: pathlib.Path) -> None:
    for name, make in (("mentor", mentor), ("tutor", tutor), ("bench", bench), ("kit", kit),
                       ("exit", way_out)):
        make(folder / f"{name}.wrl")
    for name, title, colour, emblem in (
            ("leaf", "Leaf cell", palette.LIME, leaf), ("liver", "Liver cell", palette.ROSE, liver),
            ("mitochondrion", "Mitochondrion", palette.CORAL, synthase),
            ("thylakoid", "Thylakoid", palette.MINT, grana)):
        station(folder / f"station-{name}.wrl", title, colour, emblem())
