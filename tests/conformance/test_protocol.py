"""What docs/protocol.md asks of every server. Nothing here relies on an unused one."""

import random
import time
import urllib.error
import urllib.request

import pytest

from support.programs import TESTS, wait_for
from support.protocol import KEY, Ref, read_values
from support.student import connect, new_name, read_lines, trusting

UPRIGHT = [0.0, 1.0, 0.0, 0.0]
NOWHERE = Ref(999999999)


# Joining

def test_a_wrong_password_is_refused_and_the_right_one_then_works(url, ada, closing):
    connection = closing(connect(url))
    lines = read_lines(connection)
    connection.sendall(f'connect "{ada.name}" "wrong"\r\n'.encode())
    lines.expect(r"^#Refused\||^Either that player does not exist")
    connection.sendall(f'connect "{ada.name}" "open sesame"\n'.encode())
    lines.expect(r"^#Ready\|1\|$")
    assert sum(line.startswith("#Ready") for line in lines.lines) == 1


def test_status_needs_no_login(url, ada, closing):
    connection = closing(connect(url))
    connection.sendall(b"#$#vc status|\r\n")
    read_lines(connection).expect(r'^#Status\|.*\{"world", "Conformance"\}.*\{"players", [1-9]')


def test_a_second_login_takes_over_where_the_first_was(ada, join):
    ada.call(ada.look()["door"], "activate")
    again = join(ada.name)
    wait_for(lambda: not ada.input.thread.is_alive(), "the first connection to close")
    assert again.me == ada.me and "yard" in again.look()
    assert again.watch(again.me)["position"] == [1, 2, 3]


def test_hello_again_changes_the_key_and_resends_progress(ada):
    ada.call(ada.look()["bell"], "activate")
    ada.call(ada.me, "note", "kept")
    ada.send("hello", 1, "f" * 16, {"locale": "es", "unknown": 1}, "extra")
    ada.input.expect(rf'^#Self\|"f{{16}}"\|#{int(ada.me)}\|')
    ada.input.expect(r'^#Goal\|"f{16}"\|"ring"\|"Ring the bell"\|"done"\|2\|2\|$')
    ada.input.expect(r'^#Entry\|"f{16}"\|.*\{"text", "kept"\}')


def test_ping_gives_the_clock(ada):
    ada.send("ping", 2 ** 40 + 7)
    number, now = ada.expect("Time")
    assert number == 2 ** 40 + 7 and abs(now - time.time()) < 600


def test_files_are_served_and_the_world_file_is_not(ada):
    def get(path):
        return urllib.request.urlopen(ada.assets + path, context=trusting()).read()

    assert get("b%6Fx.wrl") == (TESTS / "conformance" / "world" / "box.wrl").read_bytes()
    for path in "world.json", "missing.wrl":
        with pytest.raises(urllib.error.HTTPError, match="404"):
            get(path)


# Interest

def test_the_graph_leads_from_the_player_to_a_scene_root(ada):
    me = ada.watch(ada.me)
    hall = ada.watch(me["location"])
    scene = ada.watch(hall["location"])
    assert (me["Class"], me["name"], me["contents"]) == ("Player", ada.name, [])
    assert (hall["Class"], hall["url"]) == ("Generic", "box.wrl") and ada.me in hall["contents"]
    assert (scene["Class"], scene["location"]) == ("SceneRoot", Ref(-1))

    ids = ada.look()
    counter, panel = ada.watch(ids["counter"]), ada.watch(ids["panel"])
    assert (counter["Class"], counter["url"]) == ("GFSD", "box.wrl")
    assert counter["description"] == 'Café "|" ~41'
    assert "tint" in counter and not {"states", "secret"} & set(counter)
    assert panel["vrml_inputs"] == [["needle", "SFFloat"], ["flash", "SFBool"]]


def test_every_watch_is_answered_in_order(ada):
    wanted = [ada.me, NOWHERE, Ref(-1), Ref(ada.me + 2 ** 32)] + [ada.me] * 400
    ada.drain()
    ada.send("watch", *wanted)
    assert [kind for kind, *_ in ada.drain()] == ["Object"] + 3 * ["Gone"] + 400 * ["Object"]


def test_only_watchers_are_told(ada, ben):
    counter = ada.look()["counter"]
    _, state = ada.call(counter, "activate")
    assert ben.news(counter) == []

    assert ben.watch(counter)["state"] == state
    ada.call(counter, "activate")
    assert ben.news(counter) == [["Update", counter, "state", state + 1]]

    ben.send("unwatch", counter)
    ben.drain()
    ada.call(counter, "activate")
    assert ben.news(counter) == []


def test_a_change_to_a_parent_shows_in_its_children(ada):
    ids = ada.look()
    ada.send("call", 1, ids["bell"], "paint", [])
    assert ada.news(ids["counter"]) == [["Update", ids["counter"], "tint", [0, 0, 1]]]


def test_coming_and_going_change_the_rooms_contents(ada, join):
    hall = ada.look()["hall"]
    ben = join()
    assert ben.me in ada.news(hall)[-1][3]
    ada.watch(ben.me)
    ben.close()
    ada.input.expect(rf'^#Gone\|"{KEY}"\|#{int(ben.me)}\|')
    assert ben.me not in ada.watch(hall)["contents"]


def test_another_scene_is_out_of_sight(ada, ben):
    ids = ada.look()
    ben.look()
    ada.call(ids["door"], "activate")
    assert ["Gone", ada.me] in ben.news(ada.me)
    assert f'#Gone|"{KEY}"|#{int(ids["counter"])}|' in ada.input.lines
    assert ada.watch(ids["counter"]) is None and ben.watch(ada.me) is None
    assert ada.call(ids["counter"], "activate")[0] == "Fail"


def test_personal_objects_and_values(ada, ben):
    hers, his = ada.look(), ben.look()
    assert hers["seedling"] != his["seedling"] and hers["vote"] == his["vote"]
    assert hers["seedling"] not in ben.watch(his["hall"])["contents"]
    assert ben.watch(hers["seedling"]) is None
    assert ben.call(hers["seedling"], "activate")[0] == "Fail"

    ada.call(hers["seedling"], "activate")
    ada.call(hers["vote"], "activate")
    assert ben.news(his["vote"], his["seedling"], hers["seedling"]) == []
    assert [ada.watch(hers[name])["state"] for name in ("seedling", "vote")] == [1, 1]
    assert [ben.watch(his[name])["state"] for name in ("seedling", "vote")] == [0, 0]


# Moving

@pytest.mark.parametrize("position", [[0.5, 1.25, -0.75], [1, 0, 1e-05]])
def test_a_move_reaches_the_others_alone(ada, ben, position):
    hall = ada.look()["hall"]
    ben.look()
    ada.send("move", [2.0, 2.0, 2.0], UPRIGHT, NOWHERE)
    ada.send("move", position, [0.0, 1.0, 0.0, 1.5], hall)
    assert ben.expect("Pose") == [ada.me, position, [0, 1, 0, 1.5]]
    assert ada.news(ada.me) == []
    assert ada.watch(ada.me)["position"] == position


def test_a_move_past_the_bounds_is_corrected(ada):
    ada.look()
    ada.send("move", [7.0, 0.0, 0.0], UPRIGHT)
    me, position, _ = ada.expect("Pose")
    assert me == ada.me and position[0] <= 5 and ada.watch(me)["position"] == position


def test_a_leap_is_corrected(ada):
    ada.call(ada.look()["door"], "activate")
    ada.send("move", [900.0, 2.0, 3.0], UPRIGHT)
    me, position, _ = ada.expect("Pose")
    assert me == ada.me and position[0] < 450 and ada.watch(me)["position"] == position


def test_after_a_flood_of_moves_all_agree(ada, ben):
    ada.look()
    ben.look()
    for step in range(1, 301):
        ada.send("move", [step / 100, 0.0, 0.0], UPRIGHT)
    ada.drain()

    def seen():
        poses = [line for line in ben.input.lines if line.startswith("#Pose")]
        return poses and read_values(poses[-1].split("|", 2)[2])[1]

    wait_for(lambda: seen() == ada.watch(ada.me)["position"], "the last pose")
    assert sum(line.startswith("#Pose") for line in ben.input.lines) < 300


def test_no_pose_from_the_old_room_follows_a_change_of_room(ada, ben):
    ids = ada.look()
    ben.look()
    ada.send("move", [1.0, 1.0, 1.0], UPRIGHT, ids["hall"])
    ada.send("call", 1, ids["door"], "side", [])
    ada.send("move", [2.0, 2.0, 2.0], UPRIGHT, ids["hall"])
    ada.drain()
    news = ben.news(ada.me)
    arrival = next(i for i, directive in enumerate(news) if directive[2] == "location")
    assert all(directive[2] == [0, 0, 1] for directive in news[arrival:] if directive[0] == "Pose")
    assert ben.watch(ada.me)["position"] == [0, 0, 1]


# Updates

@pytest.mark.parametrize("name, good, bad", [
    ("on", 1, ["1", 0.5, [1]]),
    ("count", -2 ** 31, [1.5, 2 ** 40]),
    ("turn", [0, 1, 0, -2.5e-07], [[0, 1, 0], [0, 1, 0, "x"], [0, 1, 0, 1e300], 1]),
    ("words", ["", 'a "b" \\ |{,}', "細胞\n~41"], ["a", [1], [["a"]]]),
    ("path", [[x, 0.5] for x in range(3000)], [[1, 2], [[1, 2, 3]]]),
    ("picture", [2, 1, 1, 0, 255], [[2, 1, 1, 0], []]),
], ids=lambda value: value if isinstance(value, str) else "")
def test_an_update_is_typed(ada, ben, name, good, bad):
    dial = ada.look()["dial"]
    ben.look()
    ada.send("update", dial, name, good)
    ada.drain()
    assert ben.news(dial) == [["Update", dial, name, good]]

    for value in bad:
        ada.send("update", dial, name, value)
        assert ada.news(dial) == [["Update", dial, name, good]]
    assert ben.news(dial) == [] and ben.watch(dial)[name] == good


def test_racing_updates_end_on_the_servers_value(ada, ben):
    ids = ada.look()
    ben.look()
    dial, panel = ids["dial"], ids["panel"]

    def turn(client, angle):
        client.drain()
        client.send("update", dial, "angle", angle)
        return [(target, value) for _, target, _, value in client.news(dial, panel)]

    turn(ada, 1.0)
    assert turn(ada, 2.0) == [(panel, 2.0)]
    assert turn(ben, 3.0) == [(dial, 3.0), (panel, 3.0)]


def test_only_outputs_can_be_updated(ada, ben):
    ids = ada.look()
    ben.look()
    before = {name: ada.watch(ids[name]) for name in ("counter", "panel", "dial", ben.name)}
    for name, property, value in [("counter", "state", 77), ("panel", "needle", 77.0),
                                  ("dial", "name", "x"), ("dial", "location", NOWHERE),
                                  ("dial", "owner", ada.me), (ben.name, "name", "x")]:
        ada.send("update", ids[name], property, value)
    assert ["Update", ids["counter"], "state", before["counter"]["state"]] in ada.drain()
    assert ben.news(*(ids[name] for name in before)) == []
    assert {name: ada.watch(ids[name]) for name in before} == before


# Calls

def test_a_verb_speaks_opens_windows_and_meets_a_goal(ada, ben):
    assert ada.news("ring") == [["Goal", "ring", "Ring the bell", "open", 0, 2]]
    ids = ada.look()
    ben.look()
    bell, ding = ids["bell"], ["Say", ids["bell"], "bell", f"Ding, {ada.name}!"]

    ada.send("call", 1, bell, "activate", [])
    heard = {directive[0]: directive for directive in ada.drain()}
    assert heard["Say"] == ding and heard["Reply"][1] == 1
    assert heard["Commands"][2:] == ["Again?", bell, [["Log it", "log", []]]]
    assert heard["Goal"] == ["Goal", "ring", "Ring the bell", "done", 2, 2]

    ada.send("call", 2, bell, "log", [])
    heard = {directive[0]: directive for directive in ada.drain()}
    assert heard["Text"][2:] == ["Logged", "See your book."]
    assert dict(heard["Entry"][2]).items() >= {"title": "Bell", "text": "It rang."}.items()

    assert ben.news(bell, ids["panel"]) == [ding, ["Update", ids["panel"], "flash", 1]]
    assert "flash" not in ben.watch(ids["panel"])


def test_only_published_verbs_can_be_called(ada, ben):
    counter = ada.look()["counter"]
    state = ada.watch(counter)["state"]
    for verb in "explode", "set", "recycle", "moveto", "eval", "", "activ*":
        assert ada.call(counter, verb, "state", 77)[0] == "Fail"
    for target, arguments in (NOWHERE, ["x"]), (ben.me, ["x"]), (ada.me, []), (ada.me, [5]):
        assert ada.call(target, "note", *arguments)[0] == "Fail"
    ada.send("call", 99, "counter")
    assert ada.expect("Fail")[0] == 99
    assert ada.watch(counter)["state"] == state


def test_reach_is_measured_through_each_rooms_pose(ada):
    ids = ada.look()
    assert ada.call(ids["far"], "activate")[0] == "Fail"

    rooms = map(ada.watch, ada.watch(ada.watch(ids["hall"])["location"])["contents"])
    hatch = next(room for room in rooms if room["name"] == "annex")["contents"][0]
    assert ada.call(hatch, "activate")[0] == "Reply"

    ada.send("move", [3.5, 0.0, 0.0], UPRIGHT)
    assert ada.call(ids["far"], "activate")[0] == "Reply"
    assert ada.call(hatch, "activate")[0] == "Fail"


def test_a_repeated_call_takes_effect_once(join):
    ada = join(client_id="laptop")
    counter, number = ada.look()["counter"], 2 ** 33 + 5
    first = ada.call(counter, "activate", number=number)
    assert ada.call(counter, "activate", number=number) == first
    ada.close()

    again = join(ada.name, client_id="laptop")
    assert again.call(counter, "activate", number=number) == first
    assert again.call(counter, "activate", number=5) == ("Reply", first[1] + 1)
    for client_id, state in ("LAPTOP", 2), (None, 3), (None, 4):
        other = join(ada.name, client_id=client_id)
        assert other.call(counter, "activate", number=5) == ("Reply", first[1] + state)


def test_cut_connections_lose_and_repeat_no_note(join):
    chance = random.Random(4)
    ada, unanswered = join(client_id="laptop"), set(range(1, 21))
    while unanswered:
        for number in sorted(unanswered)[:chance.randint(1, 8)]:
            ada.send("call", number, ada.me, "note", [f"note {number}"])
        if chance.random() < 0.5:
            unanswered -= {number for kind, number, *_ in ada.drain() if kind == "Reply"}
        ada.close()
        ada = join(ada.name, client_id="laptop")

    notes = [dict(directive[2])["text"] for directive in ada.drain() if directive[0] == "Entry"]
    assert sorted(notes) == sorted(f"note {number}" for number in range(1, 21))


# Speech and lines

def test_speech_reaches_the_room_unchanged(ada, ben, join):
    outside = join()
    outside.call(outside.look()["door"], "activate")
    chance = random.Random(1)
    texts = ['"); shutdown(); ("', f'\r\n#Gone|"{KEY}"|#1|', "[red]%n  $player\t~7E\\", "細" * 2000,
             "".join(chance.choices('"\\|{},~#4A é😀', k=500))]

    for text, command in zip(texts, ["say", "emote"] * 3):
        ada.send(command, text)
        for listener in ada, ben:
            assert listener.expect(command.title()) == [ada.me, ada.name, text]
    ada.send("say", "細" * 2001)
    assert ada.news(ada.me) == ben.news(ada.me) == outside.news(ada.me) == []


def test_wrong_lines_change_nothing(ada, ben):
    ada.look()
    ben.look()
    before = ada.watch(ada.me)
    for line in ['say|"unclosed', 'say|"a"', "say|5|", 'say|"a" + "b"|', "say|", "levitate|1|", "",
                 'say|"a"|' + "{" * 33 + "}" * 33 + "|", 'say|"a"|{1,}|', 'say|"a"|{1 2}|',
                 'say|"' + "x" * 70000 + '"|', "move|{0, 0}|{0, 1, 0, 0}|", "watch|#1|3|", "ping|",
                 "move|{1e300, 0, 0}|{0, 1, 0, 0}|", "move|{1e999, 0, 0}|{0, 1, 0, 0}|",
                 'hello|1|"short"|', "update|1|2|3|", "call|"]:
        ada.send_line("#$#vc " + line)
    assert [kind for kind, *_ in ada.drain() if kind != "Update"] == []
    assert ben.news(ada.me) == [] and ada.watch(ada.me) == before

    ada.send_line('#$#vc say|"deep"|{1,2.5,#3, {}}|' + "{" * 32 + "}" * 32 + "|")
    assert ben.expect("Say")[2] == "deep"


def test_a_stalled_reader_loses_nothing_but_old_poses(url, ada, closing):
    dial = ada.look()["dial"]
    slow = closing(connect(url, receive_buffer=4096))
    stream = slow.makefile("rb", buffering=0)
    slow.sendall(f'create "{new_name()}" "x y"\n'.encode())
    next(line for line in stream if line.startswith(b"#Ready"))
    slow.sendall(f'#$#vc hello|1|"{KEY}"|\n#$#vc watch|#{int(ada.me)}|#{int(dial)}|\n'
                 '#$#vc say|"here"|\n'.encode())
    ada.expect("Say")

    # More than the kernel's buffers and a MOO's queue hold.
    for number in range(80):
        ada.send("update", dial, "words", [str(number), "x" * 60000])
        ada.drain()
    for step in range(1, 11):
        ada.send("move", [step / 4, 0.0, 0.0], UPRIGHT)
    ada.drain()

    heard = read_lines(slow)
    heard.expect(r"^#Pose.*\{2\.5, ")
    wait_for(lambda: sum('|"words"|' in line for line in heard.lines) == 80, "every update")
    assert sum(line.startswith("#Pose") for line in heard.lines) < 10
    assert not any("overflow" in line for line in heard.lines)
