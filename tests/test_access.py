"""The window through AT-SPI, as a screen reader has it, and from the keyboard."""

import re
import socket
import types

import pytest

from support.learner import ORGANELLES, WireStudent
from support.listener import finish_module_1
from support.mock import Mock
from support.programs import wait_for
from support.protocol import Client
from support.reader import Reader
from support.window import Display, Window, prefer
from support.worlds import make_wizard


@pytest.fixture
def listen(closing):
    """Ask for it after any server, so that the window closes first."""
    display = closing(Display())
    reader = closing(Reader(display))

    def start(*arguments, **environment):
        # Drawing without a pause would slow every answer on a machine with no GPU.
        environment |= prefer(pause_animations="true", reduce_motion="true") | reader.environment
        return reader, closing(Window(display, *arguments, environment=environment))

    return start


@pytest.mark.parametrize("gl", ["", "disable"], ids=["with_gl", "without_gl"])
def test_module_1_through_at_spi_alone(listen, gl):
    reader, window = listen(GDK_GL=gl)
    points, out_of = finish_module_1(reader)
    assert points == out_of > 0
    assert ("GL support disabled" in str(window.log)) == (gl == "disable")


def check_controls(reader, window, sign, behind=frozenset()):
    """Each has a name, and the keyboard gets to each or to its group. Those that were there
    `behind` what has just opened are left out."""
    reader.sees(sign)
    places = {item[:2] for item in behind}
    controls = reader.wait_for(lambda: {item: reader.role_of(item) for item in reader.controls()
                                        if item[:2] not in places}, "the controls")
    assert [role for item, role in controls.items()
            if not item.name and role != "scroll pane"] == []

    # Arrows move within a list or a group, and F8 reaches a divider.
    wanted = {item for item, role in controls.items() if role not in (
        "scroll pane", "split pane", "list item", "radio button", "table", "table cell")
        and not item.name.startswith(("Go to: ", "Use: "))}

    def has_visited_all():
        wanted.difference_update(reader.focused())
        if wanted:
            window.do("key", "Tab")
        return not wanted

    try:
        reader.wait_for(has_visited_all, "Tab")
    finally:
        assert [item.name for item in wanted] == []


def check_popup(reader, window, opener, sign, is_window=False):
    behind = reader.list_controls()
    reader.press(opener)
    if is_window:
        window.enter_dialog()
    check_controls(reader, window, sign, behind)
    window.do("key", "Escape")
    window.leave_dialog()


def test_each_control_has_a_name_and_a_keyboard_path(listen):
    reader, window = listen(GDK_GL="disable")
    check_controls(reader, window, "Play Alone")
    reader.press("Join a Class")
    check_controls(reader, window, "Address")
    window.do("key", "ctrl+w")

    for control in ("Play Alone", "Use: Tube A", "Microscope"):
        reader.press(control)
    check_controls(reader, window, "Tube A: Microscope")
    reader.press("Make a Claim")
    for panel, sign in (("Goals", "Done"), ("Lab Book", "Tube A: Micro"), ("Shelf", "Algae")):
        reader.press(panel + "$")
        reader.sees("Check My Claim")
        check_controls(reader, window, sign)


def test_the_preferences_have_names_and_a_keyboard_path(listen):
    reader, window = listen()
    window.do("key", "F10")
    reader.press("Preferences")
    window.focus(wait_for(lambda: set(window.toplevels()) - {window.id}, "the dialog").pop())
    reader.within = "Preferences"
    check_controls(reader, window, "Text size")
    reader.press("Controls")
    check_controls(reader, window, "Forward: W")
    reader.press("Plugins")
    check_controls(reader, window, ".*Portal")


def test_the_teachers_pages_have_names_and_a_keyboard_path(listen, closing):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        address = f"127.0.0.1:{spare.getsockname()[1]}"
    reader, window = listen(GDK_GL="disable", CYTOSOL_HOST_ADDRESS=address)
    reader.press(".*Host a Class")
    reader.write("New Class", "Biology")
    check_controls(reader, window, "Create")
    reader.press("Create")
    reader.sees("0 students")
    reader.wait_for(lambda: window.do("key", "Tab") or ORGANELLES in (
        item.name for item in reader.focused()), "Tab to reach the lessons")
    window.do("key", "space")
    for count, name in enumerate(("Alder", "Birch"), 1):
        reader.write("New student’s ID", str(count))
        reader.write("New student’s name", name)
        reader.press("Add")
        reader.sees(f"{count} student")
    check_controls(reader, window, "Birch")

    pins = [item.name for item in reader.items() if re.fullmatch(r"\d{6}", item.name)]
    reader.press("Start Class")
    reader.sees("Students in: 0 of 2")
    server = types.SimpleNamespace(url=f"cytosol://{address}")
    for number, pin in enumerate(pins, 1):
        student = closing(WireStudent(server, f'connect "{number}" "{pin}"'))
        student.choose_lesson(ORGANELLES)
        student.reach("Specimen B")
    check_controls(reader, window, "Students in: 2 of 2")
    for opener, sign in (("Alder$", "One Item Fewer"), ("Allow", "Chat"), ("Announce", "Send")):
        check_popup(reader, window, opener, sign)
    check_popup(reader, window, "Project", "Class code", is_window=True)

    reader.press("Marks$")
    # Up and Down move between students, and Tab stays with the one who is chosen.
    check_controls(reader, window, "Specimen A: ",
                   [item for item in reader.list_controls() if item.name.startswith("Birch")])
    behind = reader.list_controls()
    reader.press("Scores")
    check_controls(reader, window, "Give instead", behind)


def test_the_bag_map_files_and_avatars_have_names_and_a_keyboard_path(serve, listen):
    server = serve("--plain", "--guests", world="playground")
    reader, window = listen(server.url.replace("//", "//guest@"))
    reader.sees("Use: Field guide")
    check_popup(reader, window, "Map$", "Choose a place")
    check_popup(reader, window, "Avatar", "Shape and colour", is_window=True)
    for control in ("Use: Field guide", "Pick Up", "Bag$"):
        reader.press(control)
    check_controls(reader, window, "Drop: Field guide")
    reader.press("Open: Field guide")
    check_controls(reader, window, "Save…")


def test_the_building_tools_have_names_and_a_keyboard_path(serve, listen):
    make_wizard()
    server = serve("--plain")
    reader, window = listen(server.url.replace("//", "//Merlin@"), GDK_GL="disable")
    window.type("wand")
    for control in ("Build$", "Add$", "Block$"):
        reader.press(control)
    reader.hears("Key: block")
    check_controls(reader, window, "orientation: degrees about Y")


def test_chat_and_failures_are_announced_but_not_ones_own_words(server, closing, listen):
    other = closing(Client(server))
    reader, window = listen(server.url.replace("//", "//Nobody@"), GDK_GL="disable")
    window.type("guess")
    reader.hears("name or password is not right")
    reader.press("Join as a? ?Guest")
    reader.hears("(?m)^hall")

    reader.write("Say something", "Mine")
    reader.press("Say something")
    assert other.expect("Say")[2] == "Mine"
    other.send("say", "<b>Hello</b>")
    other.send("emote", "waves")
    reader.hears("Guest 1: <b>Hello</b>\nGuest 1 waves")
    assert "Mine" not in reader.all_announced()


def test_an_old_lab_book_is_not_read_out_on_arrival(server, closing, listen):
    with_account = closing(Client(server, 'create "Zoe" "secret"'))
    with_account.call(with_account.me, "note", "Yesterday")
    reader, window = listen(server.url.replace("//", "//Zoe@"), GDK_GL="disable")
    window.type("secret")
    reader.hears("(?m)^hall")
    window.do("key", "alt+3")
    window.type("Today", then="ctrl+Return")
    reader.hears("In the lab book: .*Today")
    assert "Yesterday" not in reader.all_announced()


def test_a_lesson_fits_a_small_laptop_with_the_largest_text(listen):
    reader, window = listen(GDK_GL="disable")
    prefer(text_scale=2.0)
    for control in ("Play Alone", "Use: Tube A", "Microscope", "Make a Claim"):
        reader.press(control)
    reader.sees("Check My Claim")
    assert "Geometry: 1366x768" in window.do("getwindowgeometry", window.id)


def test_the_lab_book_holds_only_the_present_servers_entries(mock, closing, listen):
    annex = closing(Mock())
    reader, window = listen(mock.url.replace("//", "//guest@"), GDK_GL="disable")
    reader.press("Lab Book")
    for number in range(3):
        mock.send("Entry", f"e{number}", {"title": f"At home {number}", "text": ""})
    reader.sees("At home 2")

    mock.send("Redirect", annex.url, "ticket")
    annex.expect("arrive", "ticket")
    annex.send_line("#Ready|1|")
    wait_for(lambda: annex.heard("hello"), "a greeting")
    annex.send("Entry", "e0", {"title": "Abroad", "text": ""})
    reader.sees("Abroad")
    reader.wait_for(lambda: not any("At home" in item.name for item in reader.items()), "no others")
    window.close()
