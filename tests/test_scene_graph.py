"""How the real client builds and keeps its scene, against a server that the test scripts."""

import itertools
import random
import socket

import pytest

from support.mock import ME, ROOM, ROOT
from support.programs import wait_for
from support.protocol import Ref


def locations(player):
    return {thing["id"]: thing["location"] for thing in player.scene()["objects"]}


def test_it_watches_outward_and_stops_at_the_root(mock, play):
    mock.objects[Ref(50)] = {"Class": "Generic", "contents": [ROOT]}
    mock.objects[ROOT]["location"] = Ref(50)
    box = mock.add()
    annex = mock.add(location=ROOT)
    ball = mock.add(location=box)
    pea = mock.add(location=ball)

    assert set(locations(play(mock))) == {ROOT, ROOM, ME, box, annex, ball, pea}
    order = [number for batch in mock.heard("watch") for number in batch]
    assert order[:2] == [ME, ROOM] and set(order[2:4]) == {ROOT, box} and order[-1] == pea
    assert len(order) == len(set(order))


def test_what_leaves_is_discarded_with_its_contents(mock, play):
    box = mock.add()
    ball = mock.add(location=box)
    player = play(mock)
    player.scene()

    mock.set(box, "location", Ref(77))
    assert set(locations(player)) == {ROOT, ROOM, ME}
    mock.set(ROOM, "contents", [ME])
    wait_for(lambda: mock.watched == {ROOT, ROOM, ME})
    assert [Ref(77)] not in mock.heard("watch")

    mock.send("Update", ball, "location", ROOM)
    mock.send("Object", ball, {"Class": "Generic", "location": ROOM})
    assert ball not in locations(player)


def test_cycles_do_no_harm(mock, play):
    box = mock.add(contents=[ROOM, ROOT])
    ball = mock.add(location=box, contents=[box])
    player = play(mock)
    assert locations(player) == {ROOT: -1, ROOM: ROOT, ME: ROOM, box: ROOM, ball: box}

    mock.set(box, "location", ball)
    assert set(locations(player)) == {ROOT, ROOM, ME}
    mock.set(ROOM, "location", ME)
    assert set(locations(player)) == {ROOM, ME}
    mock.set(ROOM, "location", ROOT)
    mock.set(box, "location", ROOM)
    assert len(locations(player)) == 5


@pytest.mark.parametrize("seed", range(3))
def test_the_scene_follows_any_order_of_changes(mock, play, seed):
    chance = random.Random(seed)
    other_root = Ref(10)
    mock.objects[other_root] = {"Class": "SceneRoot", "location": Ref(-1), "contents": []}
    movable = [ME] + [mock.add(location=chance.choice([ROOM, other_root])) for _ in range(14)]
    numbers = map(Ref, itertools.count(100))
    player = play(mock)
    player.scene()

    def chain(number):
        return [number] + chain(mock.objects[number]["location"]) if number >= 0 else []

    def without(thing):
        source = mock.objects[thing]["location"]
        return source, "contents", [n for n in mock.objects[source]["contents"] if n != thing]

    def with_(thing, target):
        return target, "contents", mock.objects[target].get("contents", []) + [thing]

    def move(thing, target):
        if thing not in chain(target) and target != mock.objects[thing]["location"]:
            changes = [(thing, "location", target), without(thing), with_(thing, target)]
            for change in chance.sample(changes, 3):
                mock.set(*change)

    def rename(thing, _):
        mock.set(thing, "name", f"name{next(numbers)}")

    def replace(thing, target):
        if thing not in (ME, target) and not mock.objects[thing].get("contents"):
            mock.set(*without(thing))
            del mock.objects[thing]
            if thing in mock.watched:
                mock.send("Gone", thing)
                mock.watched.remove(thing)
            movable[movable.index(thing)] = new = next(numbers)
            mock.objects[new] = {"Class": "Generic", "name": "new", "location": target}
            mock.set(*with_(new, target))

    for turn in range(40):
        with mock.lock:
            if is_cut := turn % 8 == 7:
                mock.watched.clear()  # so that the client hears of none of these
            for change in chance.choices([move, rename, replace], [3, 1, 1],
                                         k=chance.randint(1, 6)):
                change(chance.choice(movable), chance.choice(list(mock.objects)))
            if is_cut:
                mock.peer.shutdown(socket.SHUT_RDWR)
        wait_for(lambda: len(mock.heard("hello")) == 1 + (turn + 1) // 8)

        expected = {number: (thing["location"], thing.get("name", ""))
                    for number, thing in mock.objects.items() if chain(number)[-1] == chain(ME)[-1]}
        assert {thing["id"]: (thing["location"], thing["name"])
                for thing in player.scene()["objects"]} == expected
        wait_for(lambda: mock.watched == set(expected))


def test_a_large_room_is_asked_for_in_batches(mock, play):
    for number in map(Ref, range(10, 3010)):
        mock.objects[number] = {"Class": "Generic", "location": ROOM}
        mock.objects[ROOM]["contents"].append(number)
    player = play(mock)
    wait_for(lambda: len(locations(player)) == 3003)
    assert 30 <= len(mock.heard("watch")) < 300


def test_a_line_without_the_key_is_text(mock, play):
    player = play(mock)
    player.scene()
    for line in ('#Gone|"0000000000000000"|#2|', '#Refused|"no"|', "#$#mcp x",
                 '{"self": 9}\x1b[2J'):
        mock.send_line(line)
    mock.send("Future", 1, 2)
    mock.send("Say", ME, "me", "one\ntwo\x1b]0;title\x07", "extra")

    assert len(locations(player)) == 3
    assert [line for line in player.output.lines if line[0] != "{"] == [
        '| #Gone|"0000000000000000"|#2|', '| #Refused|"no"|', '| {"self": 9} [2J',
        "<me> one two ]0;title "]
    assert len(mock.heard("hello")) == 1


def test_wrong_values_cost_one_line(mock, play):
    player = play(mock)
    player.scene()
    mock.send("Pose", ME, "here", 2)
    player.expect("^! A message from the server could not be understood")
    player.log.expect('#Pose cannot take the values {#3, "here", 2}')
    assert len(locations(player)) == 3


def test_lost_lines_bring_a_resynchronisation(mock, play):
    box = mock.add()
    player = play(mock)
    player.scene()
    mock.answers_calls = False
    player.send("note unanswered")
    mock.expect("call", 1, ME, "note", ["unanswered"])
    mock.answers_calls = True

    for count, line in enumerate([f'#Update|"{mock.key}"|#4|"name"|"cut sh',
                                  ">> Network buffer overflow: 3 lines of output to you <<"]):
        mock.objects[box]["name"] = f"renamed{count}"
        mock.send_line(line)
        wait_for(lambda: f"renamed{count}" in player.ids())

    assert mock.heard("hello") == [mock.heard("hello")[0]] * 3
    assert mock.heard("call") == [[1, ME, "note", ["unanswered"]]] * 2
    assert "closing quote" in str(player.log) and mock.key not in str(player.log)
