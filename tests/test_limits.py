"""A small file or a busy neighbour cannot ask for time or memory without end."""

import gzip
import io
import os
import pathlib
import random
import resource
import socket

import pytest
from PIL import Image

from support.programs import Lines, run, wait_for
from support.protocol import Ref

HEADER = "#VRML V2.0 utf8\n"
BOX = "Shape { geometry Box {} }"
RUNAWAY = 'Script { mustEvaluate TRUE url "javascript: function initialize() { %s }" }'
DAWDLE = "for (var end = Date.now() + 300; Date.now() < end;);"
CIRCLE = """DEF S Script { field SFNode me USE S eventIn SFBool go eventOut SFBool out
    url "javascript: function initialize() { go(); }
    function go() { %s Browser.addRoute(me, 'out', me, 'go'); out = true; }" }"""


def doubling(first, step, count=60):
    return first + "".join(step % (level + 1, level, level) for level in range(count))


def write_inlines():
    for level in range(31):
        pathlib.Path(f"{level}.wrl").write_text(HEADER + f'Inline {{ url "{level + 1}.wrl" }}' * 2)
    return 'Inline { url "0.wrl" }'


def write_pictures(count, side):
    picture = io.BytesIO()
    Image.new("1", (side, side)).save(picture, "PNG")
    for number in range(count):
        pathlib.Path(f"{number}.png").write_bytes(picture.getvalue())
    return "".join(f'ImageTexture {{ url "{number}.png" }}' for number in range(count))


def write_bomb():
    pathlib.Path("bomb.wrl").write_bytes(gzip.compress(HEADER.encode() + b" " * 600 * 2 ** 20, 1))
    return 'Inline { url "bomb.wrl" }'


def numbers(template, count):
    return ",".join(template % number for number in range(count))


def check(vrml):
    """Under caps that each of these files would pass at once, if it had its way."""
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    pathlib.Path("world.wrl").write_text(HEADER + vrml)
    return run("cytosol-tool", "snapshot", "world.wrl", "world.png", "--size", "16x16", status=None,
               preexec_fn=cap, env={**os.environ, "ASAN_OPTIONS": os.environ["ASAN_OPTIONS"]
                                    + ":hard_rss_limit_mb=2500:quarantine_size_mb=16"})


@pytest.mark.parametrize("make, refusal", [
    (write_bomb, "unpacks to more than 512"),
    (lambda: "Group { children " * 10 ** 5, "nested more than 1000 deep"),
    (lambda: doubling("DEF A0 Group {}", "DEF A%d Group { children [ USE A%d USE A%d ] }"),
     "expand to more than 4000000"),
    (lambda: doubling("PROTO P0 [] { Group {} }", "PROTO P%d [] { P%d {} P%d {} }") + "P60 {}",
     "expand to more than 4000000"),
    (lambda: 'EXTERNPROTO P [] "world.wrl" PROTO Q [] { P {} } P {}', "nest without end"),
    (lambda: "PROTO P [" + numbers("eventIn SFBool f%d", 2001) + "] { Group {} }", "at most 2000"),
    (lambda: "Script {" + numbers("eventIn SFBool f%d", 2001) + "}", "at most 2000"),
    (lambda: 'Inline { url "./world.wrl" }', "contains itself"),
    (write_inlines, "more than 30,000 Inlines"),
    (lambda: "ElevationGrid { xDimension 3000 zDimension 3000 }", "more than 6 million points"),
    (lambda: "Extrusion { spine [%s] crossSection [%s] }"
     % (numbers("0 %d 0", 3000), numbers("%d 0", 3000)), "more than 6 million points"),
    (lambda: 'Text { string "%s" }' % ("@" * 2 * 10 ** 6), "more than 6 million points"),
    (lambda: write_pictures(1, 12000), "more than 128 million pixels"),
    (lambda: write_pictures(60, 4096), "more than 256 million pixels"),
    (lambda: "PointLight {}" * 3000 + BOX, "2000 point and spot lights"),
    (lambda: RUNAWAY % "for (var s = 'x'; ; s += s);" * 100, "because 3 others had to be stopped"),
    (lambda: CIRCLE % "", "ran for too long"),
    (lambda: CIRCLE % DAWDLE, "ran for too long"),
    (lambda: RUNAWAY % DAWDLE * 2000, "more than 5 seconds at one instant"),
    (lambda: f'Script {{ url "javascript: {DAWDLE}" }}' * 2000, "more than 5 seconds"),
    (lambda: RUNAWAY % "for (;;);", "ran for too long"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_greedy_world_is_refused_by_name(make, refusal):
    done = check(make())
    assert done.returncode in (0, 1) and refusal in done.stderr, done.stderr[:1000]


def test_a_script_that_goes_round_for_ever_costs_only_itself():
    done = check("""DEF D Script { directOutput TRUE field SFNode me USE D eventIn SFBool go
        url "javascript: function initialize() { go(); } function go() { me.go = true; }" }"""
                 + RUNAWAY % f"Browser.replaceWorld(Browser.createVrmlFromString('{BOX}'));")
    assert "ran for too long" in done.stderr and Image.open("world.png").convert("L").getbbox()


def test_a_scribble_is_drawn_without_working_out_its_crossings():
    dice = random.Random(1)
    points = ",".join(f"{dice.random()} {dice.random()} 0" for _ in range(20000))
    done = check("Shape { geometry IndexedFaceSet { solid FALSE coordIndex [%s]"
                 " coord Coordinate { point [%s] } } }" % (numbers("%d", 20000), points))
    assert done.returncode == 0 and Image.open("world.png").convert("L").getbbox()


def test_a_server_cannot_fill_a_client_with_objects(mock, play):
    player = play(mock)
    for start in range(1000, 301000, 100000):
        box = mock.add()
        wait_for(lambda: box in mock.watched)
        mock.set(box, "contents", [Ref(number) for number in range(start, start + 100000)])
    player.log.expect("more than 200,000 objects")


def test_an_object_that_comes_when_the_budget_is_spent_is_left_out(mock, play):
    mock.files["empty.wrl"] = ""
    mock.add(vrml=("Inline { url 'empty.wrl' }" * 30001).replace("'", '"'))
    player = play(mock)
    player.log.expect("more than 30,000 Inlines")
    late = mock.add(vrml=BOX)
    player.log.expect(f"{late}.wrl: the world has more than 30,000")
    assert late in player.ids().values()


@pytest.fixture
def crowd(closing):
    resource.setrlimit(resource.RLIMIT_NOFILE, [resource.getrlimit(resource.RLIMIT_NOFILE)[1]] * 2)
    return lambda server, count, source="127.0.0.1": [
        closing(socket.create_connection(("127.0.0.1", server.port), None, (source, 0)))
        for _ in range(count)]


def test_those_who_never_log_in_make_way(server, join, crowd):
    before = join(server)
    oldest, *_ = crowd(server, 600)
    Lines(oldest.makefile()).expect("Too many connections from your address")
    assert join(server).me != before.me and before.watch(before.me)


def test_a_flood_of_logins_does_not_hold_up_another_computer(server, join, crowd):
    join(server, 'create "ada" "pw"').close()
    flood = crowd(server, 400, "127.0.0.2")
    for number, connection in enumerate(flood):
        connection.sendall(f'connect "nobody{number}" "guess"\n'.encode())
    Lines(flood[0].makefile()).expect("Refused")

    assert join(server, 'connect "ada" "pw"').answer == "#Ready|1|"
    with pytest.raises(BlockingIOError):
        flood[-1].recv(1, socket.MSG_DONTWAIT)


def test_a_server_that_is_out_of_descriptors_turns_newcomers_away(server, join, crowd):
    before = join(server)
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (200, 200))
    connections = crowd(server, 300)
    assert connections[-1].recv(1) == b""
    assert before.call(before.me, "note", "still here")[0] == "Reply"

    for connection in connections:
        connection.close()
    wait_for(lambda: len(os.listdir(f"/proc/{server.process.pid}/fd")) < 50)
    assert join(server).me and "WARNING" not in str(server.log)
