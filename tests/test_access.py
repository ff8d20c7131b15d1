"""The window through AT-SPI, as a screen reader has it, and from the keyboard."""

import pytest

from support.listener import finish_module_1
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


def check_controls(reader, window, sign):
    """Each has a name, and the keyboard gets to each or to its group."""
    reader.sees(sign)
    controls = {item: reader.role_of(item) for item in reader.list_controls()}
    assert [role for item, role in controls.items()
            if not item.name and role != "scroll pane"] == []

    # Arrows move within a list or a group, and F8 reaches a divider.
    wanted = {item for item, role in controls.items() if role not in (
        "scroll pane", "split pane", "list item", "radio button", "table", "table cell")
        and not item.name.startswith(("Go to: ", "Use: "))}

    def has_visited_all():
        window.do("key", "Tab")
        wanted.difference_update(reader.focused())
        return not wanted

    try:
        reader.wait_for(has_visited_all, "Tab")
    finally:
        assert [item.name for item in wanted] == []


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
