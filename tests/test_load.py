"""The load generator and the ping, against the real server."""

import json
import socket
import subprocess

import pytest

from support.programs import TESTS, run


@pytest.fixture
def rooms():
    subprocess.run([TESTS.parent / "bench" / "make-load-world", "rooms", "--rooms=3"], check=True)
    return "./rooms"


def load(url, *options, **named):
    return run("cytosol-tool", "load", url, "--seconds=1", "--calls=2", "--chat=1", *options,
               **named)


def test_players_are_spread_over_rooms_and_answered(serve, rooms):
    server = serve("--plain", "--guests", world=rooms)
    result = json.loads(load(server.url, "--players=7", "--room-size=3").stdout)

    assert (result["players"], result["rooms"], result["logins"]["count"]) == (7, 3, 7)
    # Six players have two others to see them, and one is alone.
    assert result["poses_offered_per_s"] == pytest.approx(result["moves_per_s"] * 12 / 7, abs=2)
    assert result["poses_per_s"] > 0 and result["corrections"] == result["failed_calls"] == 0
    for delays in result["calls"], result["chat"]:
        assert delays["count"] > 0 and delays["unanswered"] == 0
        assert 0 < delays["p50_ms"] <= delays["p99_ms"] <= delays["max_ms"]

    assert "enough rooms" in load(server.url, "--players=4", "--room-size=1", status=1).stderr


def test_accounts_over_tls_in_a_world_with_no_lift(serve, monkeypatch):
    monkeypatch.setenv("CYTOSOL_PASSWORD", "secret")
    server = serve("--open")
    code = json.loads(run("cytosol-tool", "status", server.url).stdout)["code"]
    url = f"cytosol://bot@127.0.0.1:{server.port}"

    assert "class code" in load(url, status=2).stderr
    assert "refused" in load(f"{url}?code={code}", "--players=1", status=1).stderr
    done = load(f"{url}?code={code}", "--create", "--players=3", "--room-size=1")
    result = json.loads(done.stdout)
    assert result["rooms"] == 1 and result["poses_per_s"] > 0


def test_several_servers_are_pinged_at_once(server, closing):
    deaf = closing(socket.socket())
    deaf.bind(("127.0.0.1", 0))
    urls = [f"moo://127.0.0.1:{deaf.getsockname()[1]}", server.url]

    down, up = map(json.loads, run("cytosol-tool", "status", *urls, status=1).stdout.splitlines())
    assert [down["url"], up["url"]] == urls
    assert not down["up"] and "No server is running" in down["error"]
    assert up["up"] and up["players"] == 0 and up["delay_ms"] > 0
    assert run("cytosol-tool", "status", urls[0], status=1).stdout == ""
