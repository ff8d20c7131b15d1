"""A player and what they carry, between two real servers."""

import base64
import hashlib
import hmac
import pathlib
import select
import socket
import sqlite3
import time

import pytest

from support.links import SECRET, Station, Trap, link, write_links
from support.mock import Files
from support.programs import PATIENCE, Lines, run, wait_for
from support.protocol import read_values, write
from support.worlds import world_with


@pytest.fixture
def stations(closing):
    home, annex = closing(Station("home")), closing(Station("annex"))
    link(home, annex)
    return home, annex


def bag(player):
    player.send("bag")
    start = player.output.read
    player.expect("^Carrying")
    return [line.split(" ", 3)[3] for line in player.output.lines[start:player.output.read]
            if line.endswith(" kg)")]


def count_players(station):
    return int(run("cytosol-tool", "status", station.url).stdout.split('"players"')[1]
               .strip(": ")[0])


def count_lanterns(station):
    """Those that have travelled, and that the store has in some place."""
    with sqlite3.connect(f"file:{station.data}/class.sqlite?mode=ro", uri=True) as database:
        return database.execute(
            "SELECT count(*) FROM properties a JOIN properties b USING (object)"
            " WHERE a.name = 'tag' AND b.name = 'location' AND b.value <> '#-1'").fetchone()[0]


def set_out(play, home):
    ada = play(home, "Ada", "--create", "--retry", PATIENCE)
    ada.send(f"take #{ada.ids()['Lantern']}")
    ada.expect("picks up")
    return ada


def cross(player):
    player.send("go annex")
    player.expect("You have crossed to another server")
    player.expect("^You are at: Gate")


# The lines of a handover in order: the station that each passes through, and whether the player has
# been given up by the time that it is sent.
STEPS = {
    "parcel": (r"^#\$#vc parcel\|", "to", False),
    "held": (r"^#Held\|", "to", False),
    "redirect": (r"^#Redirect\|", "from", True),
    "ticket": (r"^#\$#vc arrive\|", "to", True),
    "ready": (r"^#Ready\|", "to", True),
    "greeting": (r"^#Self\|", "to", True),
}


@pytest.mark.parametrize("victim", ["from", "to"])
@pytest.mark.parametrize("step", STEPS)
def test_a_crash_at_any_step_neither_loses_nor_doubles(stations, play, step, victim):
    """Out with the held line lost, and then home with it delivered."""
    pattern, relay, is_decided = STEPS[step]
    for station in stations:
        station.start()
    ada = set_out(play, stations[0])
    here, there = stations

    for delivers in (False, True):
        ends = {"from": here, "to": there}
        trap = ends[relay].trap = Trap(pattern)
        ada.send("go annex")
        assert trap.sprung.wait(PATIENCE)
        ends[victim].kill()
        trap.release(delivers)
        ends[victim].start()
        ada.expect("^You are at|cannot go through|Joined again")

        assert bag(ada) == ["Lantern (1.5 kg)"]
        wait_for(lambda: count_players(here) + count_players(there) == 1, "one Ada")
        has_crossed = count_players(there) == 1
        now, other = (there, here) if has_crossed else (here, there)
        # If the first server dies before it has answered her call, she makes it again.
        if is_decided or victim == "to":
            assert has_crossed == (is_decided or (step, delivers) == ("held", True))
        assert count_lanterns(now) <= 1 and count_lanterns(other) == 0
        if not has_crossed:
            ada.send("go annex")
            wait_for(lambda: count_players(there) == 1, "the second try")
            assert bag(ada) == ["Lantern (1.5 kg)"]
        assert (count_lanterns(here), count_lanterns(there)) == (0, 1)
        here, there = there, here

    ada.send("go pavilion")
    assert [thing["name"] for thing in ada.scene()["objects"]].count("Lantern") == 1


def test_a_traveller_keeps_their_name_looks_and_things(stations, play, join):
    home, annex = stations
    for station in stations:
        station.start()
    model = "#VRML V2.0 utf8\nShape { geometry Box { } }\n" + "# padding\n" * 20000
    pathlib.Path("me.wrl").write_text(model)
    host = play(annex, "Ben", "--create")
    host.send("go gate")
    host.expect("^You are at: Gate")

    ada = set_out(play, home)
    lantern = ada.ids()["Lantern"]
    for command in ("avatar owl pink", "avatar me.wrl", "describe I like ponds."):
        ada.send(command)
    cross(ada)
    assert host.get("Ada", "avatar") == '"owl"'
    assert host.get("Ada", "avatar_model").endswith('.wrl"')
    host.click("Ada")
    host.expect("I like ponds.")
    host.expect("Carrying: Lantern")
    assert "Trying to join" not in str(ada.output)
    assert not any("secret" in line for line in annex.lines if "Ben" not in line)

    # The first server leads to wherever she is.
    ada.close()
    ada = play(home, "Ada")
    assert "Ben" in ada.ids() and bag(ada) == ["Lantern (1.5 kg)"]
    assert "Refused" in join(annex, 'connect "Ada" "secret"').answer

    ada.send(f"give #{ada.ids()['Lantern']} #{ada.ids()['Ben']}")
    host.expect("gives “Lantern” to Ben")
    ada.send("back")
    wait_for(lambda: "Ben" not in ada.ids())
    assert bag(ada) == []
    cross(host)
    assert ada.ids()["Lantern"] == lantern


def test_the_player_stays_and_is_told(stations, play):
    home, annex = stations
    home.start()
    ada = set_out(play, home)
    ada.send("go annex")
    ada.expect("you stay here. The server beyond it does not answer")

    write_links(annex.data, annex=(home.url, SECRET[::-1]))
    annex.start()
    ada.send("go annex")
    ada.expect("you stay here. Its operator has not agreed")
    assert bag(ada) == ["Lantern (1.5 kg)"]

    guest = play(home)
    guest.send("go annex")
    guest.log.expect("only a player with an account")


def test_what_is_dropped_during_a_handover_is_not_doubled(stations, join):
    home, annex = stations
    home.start(), annex.start()
    ada = join(home, 'create "Ada" "secret"')
    lantern = ada.look()["Lantern"]
    ada.call(lantern, "take")
    annex.trap = Trap(r"^#Held\|")
    ada.call(ada.me, "go", "annex")
    assert annex.trap.sprung.wait(PATIENCE)
    ada.call(lantern, "drop")
    annex.trap.release(True)
    assert "changed on the way" in ada.expect("Notice")[0]
    assert (count_lanterns(home), count_lanterns(annex)) == (1, 0)


def show_ticket(station, ticket):
    with socket.create_connection(("127.0.0.1", station.port)) as connection:
        answers = Lines(connection.makefile(encoding="utf-8"))
        connection.sendall(f"#$#vc arrive|{write(ticket)}|\r\n".encode())
        answer = answers.expect("^#.*").group()
        connection.shutdown(socket.SHUT_RDWR)
        return answer


def seal(fields, secret=SECRET):
    body = base64.b64encode(write(fields).encode()).decode()
    return hmac.new(secret.encode(), f"ticket {body}".encode(), hashlib.sha256).hexdigest() \
        + "." + body


def test_a_ticket_is_signed_expires_and_serves_once(stations, join):
    home, annex = stations
    home.start(), annex.start()
    ada = join(home, 'create "Ada" "secret"')
    ada.call(ada.me, "go", "annex")
    url, ticket = ada.expect("Redirect")
    passport, trip, number, expiry = read_values(base64.b64decode(ticket.split(".")[1]).decode())[0]
    assert url == annex.url and 0 < expiry - time.time() <= 120
    assert seal([passport, trip, number, expiry]) == ticket

    assert "does not know" in show_ticket(annex, seal([passport, trip, number, expiry], "x" * 40))
    assert "expired" in show_ticket(annex, seal([passport, trip, "old", int(time.time()) - 5]))
    assert "used already" in show_ticket(home, ticket)
    assert show_ticket(annex, ticket) == "#Ready|1|"
    annex.kill(), annex.start()
    assert "used already" in show_ticket(annex, ticket)


def test_three_servers_with_tls_and_different_worlds(serve, play):
    world = world_with(onward={"parent": "Portal", "properties": {"server": "next"}})
    home = serve("--open", world="playground", data="a")
    second, third = (serve(world=world, data=data) for data in "bc")
    write_links("a", annex=(second.url, SECRET))
    write_links("b", first=(home.url, SECRET), next=(third.url, SECRET[::-1]))
    write_links("c", second=(second.url, SECRET[::-1]))
    for server in (home, second, third):
        server.process.send_signal(1)
        server.log.expect("Reading the world again")

    ada = set_out(play, home)
    ada.send("go annex")
    second.log.expect("Ada came from “first”")
    ada.click("onward")
    third.log.expect("Ada came from “second”")
    ada.close()

    ada = play(home, "Ada")
    assert bag(ada) == ["Lantern (1.5 kg)"] and ada.get("Lantern", "url") == '""'
    assert str(ada.log) == ""
    ada.close()

    # Unlinking brings back one whose server has gone for good.
    write_links("a")
    home.process.send_signal(1)
    home.log.expect("Reading the world again")
    assert "Dial" in play(home, "Ada").ids()


@pytest.mark.parametrize("text, fault", [
    ("[annex]\naddress=moo://127.0.0.1:1\nsecret=short\n", "at least 32"),
    (f"[annex]\naddress=moo://school.invalid\nsecret={SECRET}\n", "?code="),
    (f"[annex]\naddress=cytosol://school.invalid\nsecret={SECRET}\n", "?code="),
    (f"[annex]\n{SECRET}\n", "each line must be"),
])
def test_a_faulty_link_stops_the_server(text, fault):
    write_links("class")
    pathlib.Path("class/links.ini").write_text(text)
    message = run("cytosol-server", "--data", "class", "--world", "playground", "--listen",
                  "127.0.0.1:0", status=1).stderr
    assert fault in message and "links.ini" in message and SECRET not in message


def test_the_client_follows_no_redirect_without_a_class_code(mock, play):
    player = play(mock)
    player.expected_status = 1
    player.scene()
    mock.send("Redirect", mock.url.replace("moo:", "cytosol:"), "ticket")
    player.log.expect("not safe to follow")


def is_cached(content):
    return any(content in path.read_bytes() for path in pathlib.Path("cache").rglob("*")
               if path.is_file())


@pytest.mark.parametrize("transport", [["--plain"], []])
def test_the_place_on_another_server_loads_ahead(serve, play, transport):
    home = serve("--open", *transport, world="playground", data="a")
    world = world_with(statue={"parent": "Generic", "properties": {"url": "statue.wrl"}})
    statue = pathlib.Path(world, "statue.wrl")
    statue.write_text("#VRML V2.0 utf8\nWorldInfo { title \"only in the annex\" }")
    annex = serve(*transport, world=world, data="b")
    write_links("a", annex=(annex.url, SECRET))
    write_links("b", first=(home.url, SECRET))
    for server in (home, annex):
        server.process.send_signal(1)
        server.log.expect("Reading the world again")

    ada = play(home, "Ada", "--create")
    ada.send("go gate")
    wait_for(lambda: is_cached(b"only in the annex"), "the statue")
    ada.scene()
    statue.write_text("It would be reported, if it were fetched on arrival.")
    ada.send("go annex")
    annex.log.expect("Ada came from")
    assert "statue" in ada.ids() and str(ada.log) == ""


def test_a_glimpse_needs_a_linked_servers_pass(stations):
    annex = stations[1]
    annex.start()
    with socket.create_connection(("127.0.0.1", annex.port)) as stranger:
        stranger.sendall(b'#$#vc glimpse|"00.IiI="|\r\n')
        Lines(stranger.makefile()).expect("^#Refused")


def test_a_server_gets_few_glimpses_and_none_of_another_origin(mock, play, closing):
    elsewhere, asked = closing(Files()), []
    listener = closing(socket.create_server(("127.0.0.1", 0)))
    place = closing(Files())
    place.files["last.wrl"] = "Group {}"
    address = f"127.0.0.1:{listener.getsockname()[1]}"
    mock.add("Portal", beyond=[f"cytosol://{address}#no-code",
                               *(f"moo://{address}#{n}" for n in range(40))])
    player = play(mock)
    player.scene()
    listener.settimeout(PATIENCE)
    for _ in range(16):
        connection = closing(listener.accept()[0])
        asked.append(connection.makefile().readline().strip())
        connection.sendall(
            f'#Glimpse|"{place.url}"|{{"{elsewhere.url}a.wrl", "last.wrl"}}|\r\n'.encode())
    wait_for(lambda: place.answers, "the place's own file")
    player.scene()

    assert sorted(asked) == sorted(f'#$#vc glimpse|"{n}"|' for n in range(16))
    assert not select.select([listener], [], [], 0)[0] and elsewhere.answers == []
