"""The real window under Xvfb, driven by real pointer and key events."""

import pathlib
import re
import sqlite3
import struct
import wave

import pytest

from support.programs import DATA, wait_for
from support.protocol import Client
from support.window import Display, Window

RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)
HALL = (0, 0, 51)


@pytest.fixture
def launch(closing):
    """Ask for it after any server, so that the window closes first."""
    display = closing(Display())
    return lambda *arguments, **named: closing(Window(display, *arguments, **named))


def as_guest(server):
    return server.url.replace("//", "//guest@")


def test_the_chat_follows_its_end_after_a_moos_banner(mock, launch):
    mock.banner = ["A welcome that is long enough to wrap in the chat panel. " * 3] * 4
    window = launch(as_guest(mock))
    window.wait_for_title("room")
    mock.send("Say", mock.add(), "Loud", "█" * 150)

    def ink():
        return sum(window.picture().crop((1050, 600, 1300, 700)).convert("L").histogram()[:60])

    wait_for(lambda: ink() > 250 * 100 / 2, "the last line")


def test_a_student_plays_with_pointer_and_keys(server, closing, launch):
    other = closing(Client(server))
    other.send("move", [0, 500, 0], [0, 1, 0, 0])
    window = launch(as_guest(server))
    window.wait_for_title("hall")
    ids = other.look()
    student = ids["Guest 2"]

    window.click(RED)
    assert other.expect("Update") == [ids["light"], "state", 1]
    window.find(GREEN)
    other.call(ids["light"], "activate")
    x, y = window.find(BLUE)

    def pose():
        return other.watch(student)

    window.do("keydown", "w")
    wait_for(lambda: pose()["position"][2] < 9.7, "a step forward")
    window.do("keyup", "w", "key", "f", "keydown", "e")
    wait_for(lambda: pose()["position"][1] > 0.2, "a rise")
    window.do("keyup", "e")
    window.drag((500, 120), (560, 120))
    wait_for(lambda: pose()["orientation"][1] < -0.9 and pose()["orientation"][3] > 0.1, "a turn")
    wait_for(lambda: window.find(BLUE)[0] < x - 60, "the view to follow")

    window.do("key", "Return")
    window.type("<b>wasd</b> & hi")
    assert other.expect("Say") == [student, "Guest 2", "<b>wasd</b> & hi"]

    before = pose()["position"]
    window.do("keydown", "Down")
    wait_for(lambda: pose()["position"] != before, "a step after the chat")
    window.do("keyup", "Down")

    # The Nearby list has the room and then the bell.
    window.do("key", "alt+1", "Down", "space")
    assert other.expect("Say")[2] == "Ding, Guest 2!"

    window.do("key", "ctrl+w")
    assert other.expect("Gone") == [student]
    window.wait_for_title("Cytosol")


def test_dragging_a_dial_and_choosing_a_command(mock, launch):
    dial = mock.add("GenericIO", """
        PROTO Dial [ eventOut SFRotation angle_changed ] { Transform {
          rotation 1 0 0 1.5708 children [
            CylinderSensor { diskAngle 1.5 rotation_changed IS angle_changed }
            Shape { appearance Appearance { material Material { diffuseColor 0 0 0
                      emissiveColor 1 1 0 } } geometry Cylinder { radius 2 height 0.1 } } ] } }
        Dial {}""", vrml_outputs={"angle": "SFRotation"})
    window = launch(as_guest(mock))
    x, y = window.find(YELLOW)
    window.drag((x + 80, y), (x, y - 80))
    angle = wait_for(lambda: mock.heard("update"))[-1][2][3]
    assert angle == pytest.approx(1.57, abs=0.15)

    before = window.picture().crop((0, 60, 400, 200)).tobytes()
    mock.send("Commands", "w", "<i>Pick", dial, [["One", "one", []], ["Two", "two", [2, "b"]]])
    wait_for(lambda: window.picture().crop((0, 60, 400, 200)).tobytes() != before, "the window")
    window.do("key", "Tab", "space")
    mock.expect("call", 1, dial, "two", [2, "b"])
    assert "arkup" not in str(window.log)


def test_playing_alone_keeps_even_an_unfinished_note(launch):
    window = launch()
    window.do("key", "Return")
    window.wait_for_title("Laboratory")
    window.do("key", "alt+3")
    window.type("Half a thought", then=None)
    window.close()

    rows = sqlite3.connect("data/cytosol/alone/class.sqlite").execute("SELECT fields FROM entries")
    assert ["Half a thought" in fields for fields, in rows] == [True]


def test_one_window_can_play_alone_once_another_has_left(launch):
    first, second = launch(), launch()
    for window in (first, second, first):
        window.focus(window.id)
        window.do("key", "Return")
        window.wait_for_title("Laboratory")
        window.do("key", "ctrl+w")
        window.wait_for_title("Cytosol")
        wait_for(lambda: not window.children(), "its server to stop")


def test_joining_again_keeps_the_note_for_its_writer(server, closing, launch):
    closing(Client(server, 'create "Zoe" "secret"')).close()
    window = launch(server.url.replace("//", "//Zoe@"))
    window.type("secret")
    window.find(RED)
    window.do("key", "alt+3")
    window.type("Draft", then=None)

    elsewhere = closing(Client(server, 'connect "Zoe" "secret"'))
    window.log.expect("joined from somewhere else")
    window.do("key", "alt+j")
    elsewhere.input.expect("You have joined from somewhere else")
    window.find(RED)

    def saved():
        window.do("key", "alt+3", "ctrl+Return")
        store = sqlite3.connect("class/class.sqlite")
        return store.execute("SELECT fields FROM entries").fetchone()

    assert "Draft" in wait_for(saved, "the note")[0]


def test_joining_by_address_with_a_class_code(serve, play, launch):
    server = serve("--open")
    # With a cache of its own too: libsoup 3.2 logs a critical if the server dies in a revalidation.
    apart = {f"XDG_{name}_HOME": str(pathlib.Path.cwd()) for name in ("STATE", "CACHE")}
    play(server, "Ada", "--create", environment=apart).close()
    window = launch(f"cytosol://Ada@127.0.0.1:{server.port}")

    window.type("guess")
    window.enter_dialog()
    window.type("0000")
    window.confirm_code(server.ready["code"])
    window.log.expect("name or password is not right")
    assert str(server.log).count("wrong password") == 1

    window.do("key", "alt+p")
    window.type("secret")
    window.find(RED)
    recent = pathlib.Path("state/cytosol/servers.ini").read_text()
    assert f"Addresses=cytosol://127.0.0.1:{server.port};" in recent and "Ada" not in recent

    server.kill()
    window.log.expect("connection to the server was lost")


@pytest.mark.parametrize("gl", ["", "gles"])
def test_a_local_file_is_framed(launch, gl):
    pathlib.Path("tiny.wrl").write_text("""#VRML V2.0 utf8
        Transform { translation 7e-6 0 0 children Shape { geometry Box { size 1e-6 1e-6 1e-6 }
          appearance Appearance { material Material { diffuseColor 0 0 0 emissiveColor 1 1 0 } } } }
        """)
    window = launch("tiny.wrl", environment={"GDK_GL": gl})
    wait_for(lambda: abs(window.find(YELLOW)[0] - 683) < 10, "the box in the middle")
    assert not re.search("WARNING|CRITICAL", str(window.log))


def test_a_local_file_asks_before_using_the_network(mock, launch):
    mock.files["part.wrl"] = """
        Shape { geometry Box {} appearance Appearance {
          material Material { diffuseColor 0 0 0 emissiveColor 1 1 0 } } }"""
    pathlib.Path("a.wrl").write_text(f"""#VRML V2.0 utf8
        Background {{ skyColor 0 0 0.2 }} Inline {{ url "{mock.http.url}part.wrl" }}""")
    window = launch("a.wrl")
    window.find(HALL)
    assert mock.http.answers == []
    window.do("key", "alt+a")
    window.find(YELLOW)


def block(colour, at="0 0 0"):
    glow = " ".join(str(part / 255) for part in colour)
    return f"""Transform {{ translation {at} children Shape {{ geometry Box {{}} appearance
        Appearance {{ material Material {{ diffuseColor 0 0 0 emissiveColor {glow} }} }} }} }}"""


def write_world(name, text):
    pathlib.Path(name).write_text("#VRML V2.0 utf8\n" + text)


def test_saving_reloads_and_keeps_the_camera(launch):
    scene = """Viewpoint { description "Near" } Viewpoint { description "Far" position 50 0 10 }
               Inline { url "part.wrl" }""" + block(RED)
    write_world("a.wrl", scene)
    write_world("part.wrl", block(GREEN, "50 0 0"))
    window = launch("a.wrl")
    window.find(RED)
    window.do("key", "v")
    window.find(GREEN)

    write_world("a.wrl", "Group {")
    window.log.expect("a.wrl:2:")
    assert window.locate(GREEN)
    write_world("part.wrl", block(BLUE, "50 0 0"))
    write_world("a.wrl", scene)
    window.find(BLUE)
    write_world("part.wrl", block(YELLOW, "50 0 0"))
    window.find(YELLOW)


def test_a_link_leads_to_another_world_and_keys_reach_it(launch):
    write_world("a.wrl", f'Anchor {{ url ["gone.wrl" "B.wrl#Far"] children {block(RED)} }}')
    write_world("b.wrl", f"""Viewpoint {{}} DEF Far Viewpoint {{ position 50 0 10 }}
        DEF Choice Switch {{ whichChoice 0
                             choice [ {block(GREEN, "50 0 0")} {block(BLUE, "50 0 0")} ] }}
        DEF Keys KeySensor {{}} ROUTE Keys.actionKeyPress TO Choice.whichChoice""")
    window = launch("a.wrl")
    window.click(RED)
    window.find(GREEN)
    window.do("key", "F1")
    window.find(BLUE)


def test_a_sound_reaches_the_speaker(launch):
    with wave.open("steady.wav", "wb") as sound:
        sound.setparams((1, 2, 44100, 0, "NONE", ""))
        sound.writeframes(struct.pack("<h", 10000) * 4410)
    write_world("a.wrl", """Viewpoint {} Sound { location 0.5 0 10
                            source AudioClip { url "steady.wav" loop TRUE } }""")
    heard = pathlib.Path("heard")
    heard.touch()
    launch("a.wrl", environment={"CYTOSOL_AUDIO_SINK": "filesink sync=true location=heard"})
    wait_for(lambda: heard.stat().st_size > 40000, "some sound")
    assert set(struct.iter_unpack("=hh", heard.read_bytes()[:40000])) == {(0, 10000)}


def test_a_broken_file_leaves_the_start_page(launch):
    pathlib.Path("bad.wrl").write_text("#VRML V2.0 utf8\nShape {\n  geometry Box { size x } }")
    window = launch("bad.wrl")
    window.log.expect("bad.wrl:3:23: expected a number")
    window.wait_for_title("Cytosol")


@pytest.mark.parametrize("environment, cause", [
    ({"GDK_GL": "disable"}, "GL support disabled"),
    ({"MESA_GL_VERSION_OVERRIDE": "3.2"}, "offers OpenGL 3.2")])
def test_without_gl_the_nearby_list_still_works(mock, launch, environment, cause):
    button = mock.add("VRMLButton", (DATA / "two-rooms" / "switch.wrl").read_text())
    window = launch(as_guest(mock), environment=environment)
    window.log.expect(cause)

    def press():
        window.do("key", "alt+3", "alt+1", "End", "space")
        return [1, button, "activate", []] in mock.heard("call")

    wait_for(press, "the button in the Nearby list")


def test_the_detail_preference_and_frame_statistics(launch):
    pathlib.Path("ball.wrl").write_text("#VRML V2.0 utf8\nShape { geometry Sphere {} }")
    keyfile = pathlib.Path("config/glib-2.0/settings/keyfile")
    keyfile.parent.mkdir(parents=True)
    window = launch("ball.wrl", environment={"G_MESSAGES_DEBUG": "cytosol-frames",
                                             "GSETTINGS_BACKEND": "keyfile"})
    normal = int(window.output.expect(r"triangles \d+ of ([1-9]\d\d+)").group(1))
    keyfile.write_text("[org/cytosol/Cytosol]\ndetail='low'\n")
    wait_for(lambda: int(window.output.expect(r" of (\d+)").group(1)) < normal / 2, "less detail")

    def corner():
        return {colour for _, colour in window.picture().crop((10, 600, 100, 700)).getcolors(9999)}

    assert corner() == {(0, 0, 0)}
    window.do("mousemove", 300, 300, "click", 1, "key", "F3")
    wait_for(lambda: len(corner()) > 20, "the statistics")
