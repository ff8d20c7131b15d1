"""A teacher's controls, as the server enforces them."""

import pathlib
import types

import pytest

from support.learner import ORGANELLES, WireStudent
from support.programs import DATA, run, wait_for
from support.protocol import KEY

UPRIGHT = [0, 1, 0, 0]


@pytest.fixture
def room(serve, join):
    """A teacher, and two students who have signed in with their PINs."""
    world = ("--data", "class", "--world", DATA / "two-rooms")
    pathlib.Path("list.csv").write_text("ID,Name\n001,Alder\n002,Quercus\n003,Twin\n004,Twin\n")
    pins = dict(line.split(",")[::2]
                for line in run("cytosol-server", *world, "roster", "list.csv").stdout.split())
    run("cytosol-server", *world, "account", "Tutor", "--wizard", password="wand")
    server = serve("--plain")
    teacher = join(server, 'connect "tutor" "wand"')
    ada, ben = join(server, f'connect "001" "{pins["001"]}"'), \
        join(server, f'connect "quercus" "{pins["002"]}"', client_id="laptop")
    ids = ada.look()
    ben.look(), ada.drain(), ben.drain()

    def order(*arguments):
        assert teacher.call(teacher.me, "teach", *arguments) == ("Reply", 0)

    return types.SimpleNamespace(**locals())


def rules(client):
    return dict([d for d in client.drain() if d[0] == "Rules"][-1][1])


def test_pins(room, join):
    assert room.ada.watch(room.ada.me)["name"] == "Alder"
    for name, pin in [("002", room.pins["001"]), ("Twin", room.pins["003"]), ("001", "!")]:
        assert "not right" in join(room.server, f'connect "{name}" "{pin}"').answer

    room.teacher.send("board")
    room.teacher.drain()
    room.order("pin", room.ada.me)
    assert "new PIN" in room.ada.expect("Bye")[0]
    room.teacher.send("board")
    new = next(dict(d[2]) for d in room.teacher.drain() if d[:2] == ["Student", room.ada.me])["pin"]
    assert new != room.pins["001"]
    assert "not right" in join(room.server, f'connect "001" "{room.pins["001"]}"').answer
    assert join(room.server, f'connect "001" "{new[:3]} {new[3:]}"').me == room.ada.me


@pytest.mark.parametrize("order", [["removed", 1], ["pin"], ["delete"]])
def test_a_student_is_sent_away_in_their_own_language(room, order):
    for client in (room.teacher, room.ada):
        client.send("hello", 1, KEY, {"locale": "es"})
        client.drain()
    for student, opening in ((room.ada, "Tu docente"), (room.ben, "Your teacher")):
        room.order(order[0], student.me, *order[1:])
        assert student.expect("Bye")[0].startswith(opening)


def test_a_student_cannot_act_or_speak_as_another(room):
    ada, ben = room.ada, room.ben
    assert ada.call(ben.me, "note", "forged")[0] == "Fail"
    for name, value in [("name", "Tutor"), ("marks", [90]), ("attempts", [])]:
        for target in (ada.me, ben.me):
            ada.send("update", target, name, value)
    ada.send("say", ben.me, "Quercus", "forged")
    ada.send_line(f'#Say|"{KEY}"|#{ben.me}|"Quercus"|"forged"|')
    ada.drain()
    assert [d for d in ben.drain() if d[0] != "Say" or d[1] != ada.me] == []
    assert ada.watch(ada.me)["name"] == "Alder"


def test_a_student_can_give_no_order_and_read_no_board(room):
    ada, ben = room.ada, room.ben
    ben.call(ben.me, "note", "private")
    for order in (["paused", 1], ["announce", "x"], ["muted", ben.me, 1], ["delete", ben.me],
                  ["grade", ada.me, [0, 3]], ["enrol", [["9", "x", ""]]], ["close"]):
        for target in (ada.me, room.teacher.me):
            assert ada.call(target, "teach", *order) == ("Fail", "Only a teacher can do that.")
    ada.send("board")
    ada.send("book", ben.me)
    assert ada.call(ada.me, "end_extra_time")[0] == "Fail"
    assert set(ada.watch(ben.me)).isdisjoint({"pin", "marks", "muted"})
    assert not any(line.startswith(("#Student", "#Class", "#Book")) for line in ada.input.lines)

    room.teacher.send("book", ben.me)
    assert dict(room.teacher.expect("Book")[1][1])["text"] == "private"


def test_a_pause_holds_everything_but_drafts_and_hands_and_outlasts_a_crash(room, serve, join):
    ada, ben, ids = room.ada, room.ben, room.ids
    start = ada.watch(ada.me)["position"]
    room.order("paused", 1)
    assert rules(ada)["paused"] == 1 and rules(ben)["silence"]

    ada.send("move", [1, 1, 1], UPRIGHT)
    ada.send("say", "psst")
    ada.send("update", ids["dial"], "user_rotation", [0, 1, 0, 1])
    assert [d[:3] for d in ada.drain()] == [["Pose", ada.me, start]]
    for target, *call in ([ids["light"], "activate"], [ada.me, "note", "x"], [ada.me, "home"]):
        assert ada.call(target, *call) == ("Fail", "Your teacher has paused the class.")
    assert ada.call(ada.me, "draft", "half a")[0] == ada.call(ada.me, "hand", 1)[0] == "Reply"
    assert ben.drain() == []
    assert room.teacher.call(ids["light"], "activate")[0] == "Reply"

    room.server.kill()
    again = join(serve("--plain"), f'connect "001" "{room.pins["001"]}"')
    assert (lambda now: (now["paused"], now["hand"]))(rules(again)) == (1, 1)


def test_chat_mute_announce_and_remove(room, join):
    ada, ben = room.ada, room.ben

    def is_heard(speaker):
        speaker.send("emote", "waves")
        speaker.drain()
        return any(d[0] == "Emote" for d in room.teacher.drain())

    room.order("muted", ada.me, 1)
    assert [is_heard(ada), is_heard(ben)] == [False, True]
    room.order("muted", ada.me, 0)
    room.order("chat", 0)
    assert [is_heard(ada), is_heard(room.ben)] == [False, False]
    room.order("announce", "<b>Five minutes")
    assert ben.expect("Announce") == ["Tutor", "<b>Five minutes"]

    login = f'connect "001" "{room.pins["001"]}"'
    room.order("removed", ada.me, 1)
    ada.expect("Bye")
    assert "taken you out" in join(room.server, login).answer
    room.order("removed", ada.me, 0)
    assert join(room.server, login).me == ada.me


def test_gather_and_follow(room, play):
    teacher, ids = room.teacher, room.ids
    twin = play(room.server, "003", password=room.pins["003"])
    twin.sees((0, 0, 51), (5, 5))
    teacher.call(ids["door"], "activate")
    room.order("gather")
    assert "yard" in room.ada.look() and "yard" in room.ben.look()
    assert room.ada.watch(room.ada.me)["position"] != room.ada.watch(room.ben.me)["position"]

    # The followers are taken along to another room, and see the light from where the teacher is.
    room.order("leading", 1)
    teacher.call(teacher.look()["gate"], "activate")
    teacher.send("move", [-3, 0, 4], UPRIGHT)
    twin.sees((255, 0, 0))
    assert room.ada.call(ids["light"], "activate") == (
        "Fail", "You are following your teacher’s view.")

    teacher.close()
    wait_for(lambda: twin.picture().getpixel((640, 360)) != (255, 0, 0))
    assert room.ada.call(ids["light"], "activate")[0] == "Reply"


def test_a_deleted_student_leaves_nothing_on_the_disk(room):
    ben = room.ben
    for number in range(60):
        ben.call(ben.me, "note", f"xylophone {number} " * 40)
    ben.call(ben.me, "draft", "xylophone")
    ben.call(room.ben.look()["seedling"], "activate")

    def traces():
        content = b"".join(path.read_bytes() for path in pathlib.Path("class").iterdir())
        return [word for word in (b"xylophone", b"Quercus", b"@002", b"laptop") if word in content]

    assert len(traces()) == 4
    room.order("delete", ben.me)
    assert traces() == []

    room.order("enrol", [["002", "Newcomer", ""]])
    room.teacher.send("board")
    assert ben.me not in [d[1] for d in room.teacher.drain() if d[0] == "Student"]


def test_extra_time_and_a_retake_open_one_student_s_work(serve, join, closing):
    run("cytosol-server", "--data", "class", "account", "Tutor", "--wizard", password="wand")
    server = serve("--plain", "--open", world="virtual-cell")
    teacher = join(server, 'connect "tutor" "wand"')

    def order(*arguments):
        assert teacher.call(teacher.me, "teach", *arguments) == ("Reply", 0)

    def marks():
        table = run("cytosol-server", "--data", "class", "grades", "moodle").stdout.splitlines()
        return [row.split(",")[-1] for row in table[1:]]

    order("lesson", "organelles")
    slow, other = (closing(WireStudent(server, f'create "{name}" "x"')) for name in ("Ash", "Elm"))
    for student in (slow, other):
        student.choose_lesson(ORGANELLES)
        student.reach("Specimen A")
    other.solve_case()
    order("extend", slow.me, 10)
    order("close")
    slow.solve_case()
    assert marks() == ["18", "18"]

    slow.reach("Specimen B")
    order("extend", slow.me, 0)
    assert "closed" in slow.try_press(next(iter(slow.form.actions)))

    order("retake", other.me)
    assert marks() == ["18", "0"]
    other.sync()
    other.reach("Specimen A")
    other.solve_case()
    assert marks() == ["18", "18"]


def test_closing_spares_extra_time_after_a_retake_and_not_a_newcomer(serve, join, closing):
    run("cytosol-server", "--data", "class", "account", "Tutor", "--wizard", password="wand")
    server = serve("--plain", "--open", world="virtual-cell")
    teacher = join(server, 'connect "tutor" "wand"')
    slow = closing(WireStudent(server, 'create "Ash" "x"'))
    for order in (["lesson", "organelles"], ["extend", slow.me, 10], ["retake", slow.me],
                  ["close"]):
        assert teacher.call(teacher.me, "teach", *order) == ("Reply", 0)
    late = closing(WireStudent(server, 'create "Elm" "x"'))

    late.find_form()
    late.call(late.form.target, "begin", "organelles")
    assert "This lesson is closed" in str(late.goal)
    slow.choose_lesson(ORGANELLES)
    slow.reach("Specimen A")
    slow.solve_case()
    assert slow.points == 18
