"""cytosol-tool's command lines, and the pictures that the renderer makes."""

import json
import math
import os
import pathlib
import subprocess

import pytest
from PIL import Image, ImageChops, ImageFilter

from support.programs import is_near, run, snapshot

MIDDLE = (100, 100)
DARK = "NavigationInfo { headlight FALSE } "
SQUARE = ("IndexedFaceSet { coord Coordinate { point [-3 -3 0, 3 -3 0, 3 3 0, -3 3 0] } "
          "coordIndex [0 1 2 3] %s }")


def square(material="", texture="", fields=""):
    material = "" if material is None else f"material Material {{ {material} }}"
    appearance = f"Appearance {{ {material} {texture} }}"
    return f"Shape {{ appearance {appearance} geometry {SQUARE % fields} }}"


def pixel_texture(image):
    return f"texture PixelTexture {{ image {image} }}"


@pytest.mark.parametrize("program", ["cytosol", "cytosol-server", "cytosol-tool"])
def test_usage(program):
    assert "Usage" in run(program, "--help").stdout
    assert run(program, "--version").stdout.startswith(program + " 0.")
    wrong = run(program, "--no-such-option", status=2)
    assert wrong.stdout == "" and "--no-such-option" in wrong.stderr


def test_info():
    pathlib.Path("good.wrl").write_text("""#VRML V2.0 utf8
        DEF T Transform { rotation 0 1 0 0.7853982 children DEF S Shape { geometry Box {} } }
        Transform { translation 0 0.5 0 children USE S } Teapot {}
        Script { directOutput TRUE field SFNode t USE T
                 url "javascript: function initialize() { t.translation = new SFVec3f(0, 5, 0); }" }
        """)
    pathlib.Path("empty.wrl").write_text("#VRML V2.0 utf8\n")
    done = run("cytosol-tool", "info", "--json", "good.wrl", "gone.wrl", "empty.wrl", status=1)
    good, gone, empty = map(json.loads, done.stdout.splitlines())

    assert good.pop("bbox") == pytest.approx([-2**0.5, -0.5, -2**0.5, 2**0.5, 6, 2**0.5])
    assert "good.wrl:3:58: “Teapot”" in good.pop("warnings")[0]
    assert good == {"file": "good.wrl", "ok": True, "error": None, "triangles": 24}
    assert not gone["ok"] and "gone.wrl: No such file" in gone["error"]
    assert (empty["ok"], empty["triangles"], empty["bbox"]) == (True, 0, None)


def test_check_shows_the_source():
    pathlib.Path("part.wrl").write_text("#VRML V2.0 utf8\r\nGroup { glów\x1b 1 }\r\n")
    pathlib.Path("a.wrl").write_text('#VRML V2.0 utf8\nInline { url "part.wrl" }')
    pathlib.Path("b.wrl").write_text("#VRML V2.0 utf8\n\nWorldInfo { title \"é\" } Box { size x }")
    warned = run("cytosol-tool", "check", "a.wrl").stderr
    assert warned.startswith("part.wrl:2:9: Group has no field") and "\x1b" not in warned

    cause, source, caret = run("cytosol-tool", "check", "b.wrl", status=1).stderr.splitlines()
    assert cause.startswith("b.wrl:3:") and "expected a number" in cause
    assert source[caret.index("^")] == "x"


@pytest.mark.parametrize("scene, colour", [
    ("", (0, 0, 0)),
    ("Background { skyColor 0 0.5 1 }", (0, 128, 255)),
    ("Background { skyColor [1 0 0, 0 0 1] skyAngle 3.1416 }", (128, 0, 128)),
    ("Background { groundColor [0 1 0, 0 1 0] groundAngle 1.7 }", (0, 255, 0)),
    (square(None), (255, 255, 255)),
    (square("diffuseColor 1 0.5 0"), (255, 128, 0)),
    (DARK + square("emissiveColor 0 0 0.5"), (0, 0, 128)),
    (square("diffuseColor 0 0 0 specularColor 0 1 0"), (0, 255, 0)),
    (square(fields="ccw FALSE"), (0, 0, 0)),
    (square(fields="ccw FALSE solid FALSE"), (204, 204, 204)),
    ("Transform { scale -1 1 1 children %s }" % square(), (204, 204, 204)),
    (square(fields="color Color { color 0 1 1 } colorPerVertex FALSE"), (0, 255, 255)),
    ("Background { skyColor 0 0 1 }" + square("diffuseColor 1 0 0 transparency 0.25"),
     (191, 0, 64)),
    (DARK + "DirectionalLight { direction 0 -1.732 -1 ambientIntensity 1 color 1 1 0 }"
     + square("diffuseColor 1 1 1 ambientIntensity 0.25"), (191, 191, 0)),
    (DARK + "Group { children DirectionalLight {} }" + square(), (0, 0, 0)),
    (DARK + "Group { children PointLight { location 0 0 4 attenuation 0 0.5 0 } }"
     + square("diffuseColor 1 1 1"), (128, 128, 128)),
    (DARK + "PointLight { location 0 0 4 radius 3 }" + square(), (0, 0, 0)),
    (DARK + "SpotLight { location 0 0 4 cutOffAngle 0.2 }" + square(), (204, 204, 204)),
    (DARK + "SpotLight { location 2 0 4 cutOffAngle 0.2 }" + square(), (0, 0, 0)),
    (square("diffuseColor 1 0 0", pixel_texture("1 1 3 0x00FF00")), (0, 255, 0)),
    (square("diffuseColor 1 0 0", pixel_texture("1 1 1 0x80")), (128, 0, 0)),
    (square("transparency 1", pixel_texture("1 1 4 0xFFFF0080")), (128, 128, 0)),
    ("Fog { color 1 0 0 visibilityRange 20 }" + square(None), (255, 128, 128)),
    ('Fog { color 0 0 0 visibilityRange 20 fogType "EXPONENTIAL" }' + square(None), (94, 94, 94)),
    ("NavigationInfo { visibilityLimit 5 }" + square(), (0, 0, 0)),
])
def test_the_standards_colours(scene, colour):
    found = snapshot(scene).getpixel(MIDDLE)
    assert is_near(found, colour), found


def test_a_texture_is_the_right_way_up():
    picture = Image.new("RGB", (64, 64), "blue")
    picture.paste("red", (0, 0, 32, 32))
    picture.save("corner.png")
    texture = 'texture ImageTexture { url [ "gone.png" "corner.png" ] }'
    shown = snapshot(square(None, texture))
    assert [shown.getpixel(at) for at in [(60, 60), (140, 60), (60, 140)]] == [
        (255, 0, 0), (0, 0, 255), (0, 0, 255)]

    moved = snapshot(square(None, texture + " textureTransform TextureTransform"
                                            "{ translation 0.5 0 }"))
    assert moved.getpixel((140, 60)) == (255, 0, 0)
    assert snapshot('Background { frontUrl "corner.png" }').getpixel((60, 60)) == (255, 0, 0)


def test_a_movie_shows_the_frame_of_the_moment():
    for number, colour in enumerate(["red", "lime", "blue"]):
        Image.new("RGB", (16, 16), colour).save(f"{number}.jpg", quality=100)
    subprocess.run("gst-launch-1.0 -q multifilesrc location=%d.jpg caps=image/jpeg,framerate=1/1 "
                   "! jpegdec ! videoconvert ! theoraenc ! oggmux "
                   "! filesink location=a.ogv".split(), check=True)
    for fields, seconds, colour in [("", 1.5, (255, 0, 0)), ("loop TRUE", 1.5, (0, 255, 0)),
                                    ("loop TRUE speed 2", 2.7, (0, 0, 255)),
                                    ("loop TRUE speed -1", 0.5, (0, 0, 255))]:
        scene = square(None, f'texture MovieTexture {{ url "a.ogv" {fields} }}')
        found = snapshot(scene, "--time", seconds).getpixel(MIDDLE)
        assert is_near(found, colour, 30), (fields, found)


@pytest.mark.parametrize("worker, cause", [("exit 127", "need GStreamer"),
                                           ("kill -9 $$", "it is damaged"),
                                           ("kill -ALRM $$", "more than a minute")])
def test_a_world_runs_without_gstreamer_or_with_a_codec_that_dies(monkeypatch, worker, cause):
    pathlib.Path("worker").write_text(f"#!/bin/sh\n{worker}\n")
    os.chmod("worker", 0o700)
    monkeypatch.setenv("CYTOSOL_MEDIA_WORKER", "./worker")
    scene = 'Sound { source AudioClip { url "scene.wrl" } }' + square(None)
    assert snapshot(scene).getpixel(MIDDLE) == (255, 255, 255)
    assert cause in run("cytosol-tool", "check", "scene.wrl").stderr


def test_lines_and_points_take_no_light():
    shown = snapshot("""Shape { appearance Appearance { material Material { emissiveColor 0 1 0 } }
          geometry IndexedLineSet { coord DEF C Coordinate { point [-2 1 0, 2 1 0] }
                                    coordIndex [0 1] } }
        Transform { translation 0 -2 0 children Shape {
          geometry PointSet { coord USE C color Color { color [1 0 0, 0 0 1] } } } }""")
    assert {colour for _, colour in shown.getcolors()} == {
        (0, 0, 0), (0, 255, 0), (255, 0, 0), (0, 0, 255)}


def test_text_in_east_asian_and_indic_scripts():
    def size(text):
        left, top, right, bottom = snapshot(
            f'Shape {{ geometry Text {{ string "{text}" }} }}', size="900x900").getbbox()
        return right - left, bottom - top

    # Flat strokes and an upright one, where a missing glyph would be a square box.
    for stroke in ("一", "ー", "ㅡ", "।"):
        assert max(size(stroke)) > 4 * min(size(stroke)), stroke
    # Two consonants are shaped into one conjunct.
    assert size("क्ष")[0] < 0.75 * size("कष")[0]


def test_time_counts_from_load():
    scene = square(None).replace("Shape", "DEF X Transform { children Shape") + """ }
        DEF T TimeSensor { loop TRUE cycleInterval 7 }
        DEF P PositionInterpolator { key [0 1] keyValue [0 0 0, 7 0 0] }
        ROUTE T.fraction_changed TO P.set_fraction ROUTE P.value_changed TO X.translation"""
    pixels_per_unit = 100 / (10 * math.tan(math.pi / 8))
    for seconds in (0, 2, 8):
        left = snapshot(scene, "--time", seconds).getbbox()[0]
        assert left == pytest.approx(100 + (seconds % 7 - 3) * pixels_per_unit, abs=1)


@pytest.mark.parametrize("size", ["1e-9", "1e6"])
def test_fit_frames_any_scale(size):
    scene = f"Shape {{ appearance Appearance {{ material Material {{}} }} " \
            f"geometry Sphere {{ radius {size} }} }}"
    shown = snapshot(scene, "--fit")
    assert 30 < shown.getbbox()[0] < 60 and is_near(shown.getpixel(MIDDLE), (204, 204, 204))


def test_detail_levels_stay_within_a_pixel():
    heights = " ".join(f"{4 * math.sin(x / 5) * math.cos(z / 7):.3f}"
                       for z in range(60) for x in range(60))
    hills = f"ElevationGrid {{ xDimension 60 zDimension 60 creaseAngle 3 height [{heights}] }}"
    scene = "".join(f"Transform {{ translation {at} children Shape {{ geometry {shape} }} }}"
                    for at, shape in [("0 0 0", "Sphere {}"), ("-30 0 -120", "Cone {}"),
                                      ("9 0 -30", "Cylinder {}"), ("0 20 -90", "Sphere {}"),
                                      ("-30 -50 -230", hills)])
    quick, exact = (snapshot(scene, *options, size="600x600") for options in ([], ["--exact"]))
    assert ImageChops.subtract(exact.filter(ImageFilter.MinFilter(3)), quick).getbbox() is None
    assert ImageChops.subtract(quick, exact.filter(ImageFilter.MaxFilter(3))).getbbox() is None
    for part in [(0, 0, 600, 400), (0, 400, 600, 600)]:
        assert ImageChops.difference(quick, exact).crop(part).getbbox() is not None


def test_detail_levels_keep_letters_and_spikes():
    heights = " ".join("30" if i == 820 else "0" for i in range(41 * 40))
    scene = f"""
        Shape {{ geometry Text {{ string "Bubbles Flask" fontStyle FontStyle {{ size 0.5 }} }} }}
        Transform {{ translation -3 -3 0 scale 0.1 0.1 0.1 children Shape {{
          geometry ElevationGrid {{ xDimension 40 zDimension 41 xSpacing 0.2 zSpacing 0.2
                                    creaseAngle 3.2 height [{heights}] }} }} }}"""
    quick, exact = (snapshot(scene, *options, size="600x600") for options in ([], ["--exact"]))
    assert ImageChops.difference(quick, exact).crop((0, 0, 600, 450)).getbbox() is None
    assert exact.crop((0, 400, 300, 450)).getbbox()


@pytest.mark.parametrize("lamp", ["location 0 0 4", "location 2 1 2.5 attenuation 0 0 0.1",
                                  "location 0 0 0.1", "location 0 0 3 radius 4"])
def test_lamplight_at_vertices_looks_as_it_does_at_pixels(lamp):
    colours = "color Color { color [1 0 0, 1 1 1, 0 1 0, 1 1 1] }"
    scene = DARK + f"PointLight {{ {lamp} }}" + square(fields=colours)
    quick, exact = (snapshot(scene, *options, size="600x600") for options in ([], ["--exact"]))
    inside = (90, 90, 510, 510)
    assert exact.getbbox()
    assert max(ImageChops.difference(quick, exact).crop(inside).tobytes()) <= 12


def test_es_draws_as_gl_does(monkeypatch):
    """It has no base instance, so each run must point at its own placings."""
    scene = "".join(f"""Transform {{ translation {i - 4} 0 0 scale .4 .4 .4 children Shape {{
        appearance Appearance {{ material Material {{ diffuseColor {i / 8} 1 0 }} }}
        geometry {("Box", "Cone", "Sphere")[i % 3]} {{}} }} }}""" for i in range(9))
    with_gl = snapshot(scene, "--exact")
    monkeypatch.setenv("MESA_GL_VERSION_OVERRIDE", "2.1")
    assert len(with_gl.getcolors(10**6)) > 100
    assert not ImageChops.difference(with_gl, snapshot(scene, "--exact")).getbbox()


def test_bench():
    first = snapshot("Viewpoint {} Shape { geometry Box {} }", size="1280x720")
    result = json.loads(run("cytosol-tool", "bench", "scene.wrl", "--seconds", 0,
                            "--png", "again.png").stdout)
    assert list(result) == [
        "peer", "load_ms", "load_cpu_ms", "first_frame_ms", "first_frame_cpu_ms", "frame_ms",
        "frame_p99_ms", "frame_cpu_ms", "frames", "triangles", "gl_primitives", "peak_rss_kb"]
    assert (result["frames"], result["triangles"]) == (5, 12) and result["gl_primitives"] >= 2
    assert ImageChops.difference(Image.open("again.png").convert("RGB"), first).getbbox() is None


def test_status(serve):
    server = serve()
    status = json.loads(run("cytosol-tool", "status", server.url).stdout)
    assert status["up"] is True and status["code"] == server.ready["code"]
    server.close()
    assert run("cytosol-tool", "status", server.url, status=1).stdout == ""


def test_no_gl_is_explained():
    pathlib.Path("a.wrl").write_text("#VRML V2.0 utf8\n")
    done = run("cytosol-tool", "snapshot", "a.wrl", "a.png", status=1,
               env={**os.environ, "__EGL_VENDOR_LIBRARY_FILENAMES": "none"})
    assert "Install Mesa" in done.stderr


def test_a_decimal_comma_changes_no_number(server, play, monkeypatch):
    pathlib.Path("locales").mkdir()
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", "locales/de_DE.UTF-8"], check=True)
    monkeypatch.setenv("LOCPATH", str(pathlib.Path("locales").resolve()))
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    # glibc does not free its copy of LOCPATH.
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")

    pathlib.Path("a.wrl").write_text("#VRML V2.0 utf8\nShape { geometry Sphere { radius 1.5e0 } }")
    assert "1,5" in run("cytosol-tool", "info", "a.wrl").stdout
    assert json.loads(run("cytosol-tool", "info", "--json", "a.wrl").stdout)["bbox"][4] == 1.5
    player = play(server)
    player.send("move 0.5 0 2.25")
    assert player.get("Guest 1", "position") == "{0.5, 0.0, 2.25}"
