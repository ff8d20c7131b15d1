"""Files that come late, or only at a second try."""

import pathlib

import pytest

from support.mock import ME, Files
from support.programs import is_near, snapshot, wait_for
from support.protocol import hang_up

RED = "Shape { geometry Box {} appearance Appearance { material Material { %s } } }" % (
    "diffuseColor 0 0 0 emissiveColor 1 0 0")
REPLACE = "function initialize() { Browser.replaceWorld(Browser.createVrmlFromString('%s')) }" % RED


def is_red(picture):
    return is_near(picture.getpixel((picture.width // 2, picture.height // 2)), (255, 0, 0))


@pytest.mark.parametrize("vrml", [
    'Script { url "replace.js" }',
    f'Script {{ url "idle.js" }} Script {{ url "javascript: {REPLACE}" }}',
    f'Script {{ url "missing.js" }} Script {{ url "javascript: {REPLACE}" }}',
    f'Inline {{ url "blue.wrl" }} Script {{ url "javascript: {REPLACE}" }}'])
def test_what_comes_after_the_world_is_replaced_stays_out(vrml):
    pathlib.Path("replace.js").write_text(REPLACE)
    pathlib.Path("idle.js").write_text("function initialize() {}")
    pathlib.Path("blue.wrl").write_text(
        '#VRML V2.0 utf8\nScript { url "javascript: %s" }' % REPLACE.replace("1 0 0", "0 0 1"))
    assert is_red(snapshot(vrml))


def test_a_script_can_make_an_externproto_that_nothing_else_uses():
    pathlib.Path("ball.wrl").write_text(f"#VRML V2.0 utf8\nPROTO Ball [] {{ {RED} }}")
    assert is_red(snapshot("""EXTERNPROTO Ball [] "ball.wrl" DEF G Group {}
        Script { field SFNode g USE G url "javascript: function initialize() {
          g.addChildren = Browser.createVrmlFromString('Ball {}'); }" }"""))


def rejoin(mock, player):
    count = len(mock.heard("hello"))
    hang_up(mock.peer)
    wait_for(lambda: len(mock.heard("hello")) > count, "a new greeting")
    player.scene()


def test_a_failed_model_is_fetched_again_from_a_restarted_server(mock, play, closing):
    mock.add(url="box.wrl")
    player = play(mock, "guest", "--retry", 60)
    assert not is_red(player.picture())

    moved = closing(Files())
    moved.files["box.wrl"] = RED
    mock.asset_base = moved.url
    rejoin(mock, player)
    assert is_red(player.picture())


def test_a_failed_snapshot_is_fetched_again_after_the_next_login(mock, play):
    player = play(mock)
    player.scene()
    mock.send("Self", ME, mock.asset_base, mock.asset_base + "first/")
    mock.send("Entry", "e", {"title": "Seen", "text": "", "image": "a.png"})
    player.expect("A snapshot could not be shown")

    mock.send("Self", ME, mock.asset_base, mock.asset_base + "second/")
    wait_for(lambda: "second/a.png" in dict(mock.http.answers), "another request")


def test_a_server_can_move_its_files_only_a_few_times(mock, play, closing):
    mock.add(url="missing.wrl")
    player = play(mock, "guest", "--retry", 60)
    player.scene()
    places = [closing(Files()) for _ in range(5)]
    mock.send("Self", ME, places[0].url)
    player.scene()
    for place in places[1:]:
        mock.asset_base = place.url
        rejoin(mock, player)
    assert [bool(place.answers) for place in places] == [False, True, True, True, False]


def test_nobody_is_asked_about_a_site_for_a_place_that_is_loaded_ahead(mock, play, closing):
    elsewhere = closing(Files())
    mock.files["room.wrl"] = f'EXTERNPROTO P [] "{elsewhere.url}p.wrl" P {{}}'
    mock.add("Portal", beyond=["room.wrl"])
    player = play(mock)
    player.scene()
    player.close()
    assert mock.http.answers == [("room.wrl", 200)]
    assert str(elsewhere.server_port) not in f"{player.output}{player.log}"
