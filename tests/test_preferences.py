"""Preferences, keyboards and displays, in the real window."""

import os
import pathlib
import subprocess
import tempfile

import pytest

from support.programs import Program, is_near, wait_for
from support.reader import Reader
from support.window import HEIGHT, WIDTH, Display, Window, prefer

RED, GREEN = (255, 0, 0), (0, 255, 0)


@pytest.fixture
def display(closing):
    return closing(Display())


@pytest.fixture
def launch(closing, display):
    return lambda *arguments, **environment: closing(
        Window(display, *arguments, environment=environment))


def block(colour, name="", at="0 0 0"):
    return f"""{name} Transform {{ translation {at} children Shape {{ geometry Box {{}} appearance
        Appearance {{ material Material {{ diffuseColor 0 0 0
                                           emissiveColor {" ".join(map(str, colour))} }} }} }} }}"""


def write_world(text=""):
    pathlib.Path("a.wrl").write_text(
        '#VRML V2.0 utf8\nViewpoint { description "Near" }' + block((1, 0, 0), "DEF Red") + text)
    return "a.wrl"


def width_of(colour, picture):
    row = picture.height // 2
    return sum(is_near(picture.getpixel((x, row)), colour) for x in range(picture.width))


def enter(mock, launch, **environment):
    mock.add("Generic", block((1, 0, 0)))
    window = launch(mock.url.replace("//", "//guest@"), **environment)
    window.find(RED)
    return window


def steer(window, mock, key, axis, sign):
    """Holds the key until the player has moved that way."""
    def place():
        return (mock.heard("move") or [[[0, 0, 10]]])[-1][0]["xyz".index(axis)]

    before = place()
    window.do("keydown", key)
    wait_for(lambda: sign * (place() - before) > 0.1, f"{key} to move along {axis}")
    window.do("keyup", key)


def test_the_movement_keys_keep_their_shape_on_azerty(mock, display, launch, closing):
    display.run("setxkbmap", "fr")
    reader = closing(Reader(display))
    window = enter(mock, launch, **reader.environment)
    reader.sees(".*Z Q S D")
    steer(window, mock, "z", "z", -1)
    steer(window, mock, "q", "x", -1)
    window.close()


def test_a_key_is_changed_in_the_dialog_and_swaps_with_its_owner(mock, display, launch, closing):
    reader = closing(Reader(display))
    window = enter(mock, launch, **prefer(), **reader.environment)
    window.do("key", "ctrl+comma")
    window.focus(wait_for(lambda: set(window.toplevels()) - {window.id}, "the dialog").pop())
    reader.press("Controls")
    for title, keys in (("Forward", ["Return", "i"]), ("Step left", ["d"])):
        reader.press(title)
        reader.sees(title + ": Press a key")
        window.do("key", *keys)
        reader.sees(f"{title}: {keys[-1].upper()}")
    reader.hears("Try another key")
    window.do("key", "Escape")

    window.focus(window.id)
    reader.sees(".*I D S A")
    steer(window, mock, "i", "z", -1)
    steer(window, mock, "a", "x", 1)
    assert "'forward': 'i'" in pathlib.Path("config/glib-2.0/settings/keyfile").read_text()
    window.close()


@pytest.mark.parametrize("speed", [0.5, 2])
def test_scrolling_moves_and_turns_at_the_chosen_speed(mock, launch, speed):
    window = enter(mock, launch, **prefer(speed=float(speed)))
    window.do("mousemove", 300, 300, "click", 4)
    assert wait_for(lambda: mock.heard("move"))[-1][0][2] == pytest.approx(10 - 0.2 * speed)
    window.do("click", 7)
    axis = wait_for(lambda: mock.heard("move")[-1][1][3] and mock.heard("move")[-1][1], "a turn")
    assert axis[1] * axis[3] < 0


def test_the_field_of_view_changes_at_once(launch):
    window = launch(write_world(), **prefer())
    # This picture may be from before the window had its full size.
    first = wait_for(lambda: width_of(RED, window.picture()), "the box")
    prefer(field_of_view=1.5)
    wait_for(lambda: 0 < width_of(RED, window.picture()) < 0.9 * first, "a smaller box")
    small = width_of(RED, window.picture())
    prefer()
    # tan(33.75°) / tan(22.5°)
    wait_for(lambda: abs(width_of(RED, window.picture()) / small - 1.61) < 0.05, "the usual box")


def test_with_reduced_motion_the_view_never_passes_in_between(launch):
    world = write_world(block((0, 1, 0), "DEF Green", "50 0 0") + """
        Viewpoint { description "Far" position 50 0 10 }
        DEF Between ProximitySensor { center 25 0 10 size 48 9 9 }
        ROUTE Between.position_changed TO Green.translation""")
    window = launch(world, **prefer(reduce_motion="true"))
    window.find(RED)
    window.do("key", "v")
    wait_for(lambda: abs(window.find(GREEN)[0] - 683) < 10, "the green box, where it began")


def test_paused_animations_hold_still_until_they_are_let_go(launch):
    world = write_world(block((0, 1, 0), "DEF Green", "0 2 0") + """
        DEF Loop TimeSensor { loop TRUE cycleInterval 7 }
        DEF Sway PositionInterpolator { key [0 1] keyValue [-3 -2 0, 3 -2 0] }
        ROUTE Loop.fraction_changed TO Sway.set_fraction ROUTE Sway.value_changed TO Red.translation
        DEF Touch TouchSensor {} DEF Once TimeSensor { cycleInterval 0.5 }
        DEF Slide PositionInterpolator { key [0 1] keyValue [0 2 0, 4 2 0] }
        ROUTE Touch.touchTime TO Once.startTime ROUTE Once.fraction_changed TO Slide.set_fraction
        ROUTE Slide.value_changed TO Green.translation""")
    window = launch(world, **prefer(pause_animations="true"))
    wait_for(lambda: abs(window.find(GREEN)[0] - 683) < 10, "the window's full size")
    wait_for(lambda: window.find(RED)[1] > 500, "the loop's first moment")
    held = window.find(RED)
    window.click(GREEN)
    wait_for(lambda: window.find(GREEN)[0] > 1000, "what does not loop")
    assert window.find(RED) == pytest.approx(held, abs=2)
    prefer(pause_animations="false")
    wait_for(lambda: abs(window.find(RED)[0] - held[0]) > 20, "the loop")


def test_large_text_and_high_contrast(display, launch, closing):
    reader = closing(Reader(display))
    window = launch(**prefer(), **reader.environment)

    def measure():
        """The height of a dimmed label, and its darkest ink."""
        label, = [item for item in reader.items() if item.name.startswith("Explore")]
        x, y, width, height = reader.call(label.owner, label.path,
                                          "org.a11y.atspi.Component.GetExtents", "(u)", 1)[0]
        ink = window.picture().crop((x, y, x + width, y + height)).convert("L").getextrema()[0]
        return height, ink

    reader.sees("Explore")
    height = measure()[0]
    prefer(text_scale=2.0)
    wait_for(lambda: measure()[0] > 1.8 * height and 100 < measure()[1] < 200, "large, dim text")
    prefer(text_scale=2.0, high_contrast="true")
    wait_for(lambda: measure()[1] < 70, "dark text")
    prefer()
    wait_for(lambda: measure()[0] == height and measure()[1] > 100, "the usual text")
    window.close()


@pytest.mark.parametrize("is_locked", [False, True])
def test_a_school_presets_and_locks_the_address(serve, display, launch, closing, is_locked):
    school, other = serve("--plain", "--guests"), serve("--plain", "--guests", data="other")
    pathlib.Path("school.d/locks").mkdir(parents=True)
    pathlib.Path("school.d/cytosol").write_text(
        f"[org/cytosol/Cytosol]\nserver-address='{school.url}'\n")
    pathlib.Path("school.d/locks/cytosol").write_text(
        "/org/cytosol/Cytosol/server-address\n" if is_locked else "")
    subprocess.run(["dconf", "compile", "school", "school.d"], check=True)
    pathlib.Path("profile").write_text(f"user-db:user\nfile-db:{os.path.abspath('school')}\n")
    reader = closing(Reader(display))
    window = launch(other.url.replace("//", "//guest@"), GSETTINGS_BACKEND="dconf",
                    DCONF_PROFILE=os.path.abspath("profile"), XDG_RUNTIME_DIR=os.getcwd(),
                    **reader.environment)
    if is_locked:
        reader.sees("That link is for another server")
        reader.write(".*[Aa]ddress", other.url)
        reader.press("Join as a? ?Guest")
    (school if is_locked else other).log.expect("Guest 1 joined")
    window.close()
    assert "joined" not in str((other if is_locked else school).log)


def add_button(mock):
    return mock.add("VRMLButton", f"""PROTO Button [ eventOut SFBool local_activate ] {{ Group {{
        children [ TouchSensor {{ isActive IS local_activate }} {block((1, 0, 0), at="1.5 1.5 0")} ]
        }} }} Button {{}}""")


def test_a_click_finds_its_mark_at_twice_the_density(mock, launch):
    button = add_button(mock)
    window = launch(mock.url.replace("//", "//guest@"), GDK_SCALE="2")
    window.click(RED)
    mock.expect("call", 1, button, "activate", [])


class Weston:
    """In a window of the X server, which gives it a pointer, a keyboard and a screen to look at."""

    def __init__(self, display, scale):
        # A socket's path must be short.
        self.folder = tempfile.TemporaryDirectory()
        self.environment = {"XDG_RUNTIME_DIR": self.folder.name, "WAYLAND_DISPLAY": "test"}
        self.process = subprocess.Popen(
            ["weston", "--backend=x11-backend.so", "--use-pixman", "--shell=kiosk-shell.so",
             "--no-config", "--socket=test", f"--width={WIDTH // scale}",
             f"--height={HEIGHT // scale}", f"--scale={scale}", "--log=weston.log"],
            env={**os.environ, "DISPLAY": display.name, **self.environment})
        wait_for(pathlib.Path(self.folder.name, "test").exists, "Weston")

    def close(self):
        self.process.terminate()
        self.process.wait()
        self.folder.cleanup()


class WaylandWindow(Window):
    def __init__(self, display, *arguments, environment):
        Program.__init__(self, "cytosol", *arguments, environment={
            "GDK_BACKEND": "wayland", "ASAN_OPTIONS": "exitcode=99:detect_leaks=0", **environment})
        self.display = display
        self.id = wait_for(lambda: self.do("search", "--onlyvisible", "--class", "weston"))
        self.focus(self.id)


@pytest.mark.parametrize("scale, gl", [(1, ""), (2, ""), (1, "gles")])
def test_pointer_and_keys_on_wayland(mock, display, closing, scale, gl):
    button, weston = add_button(mock), closing(Weston(display, scale))
    window = closing(WaylandWindow(display, mock.url.replace("//", "//guest@"),
                                   environment={**weston.environment, "GDK_GL": gl}))
    window.click(RED)
    mock.expect("call", 1, button, "activate", [])
    steer(window, mock, "s", "z", 1)
    assert "WARNING" not in str(window.log)
