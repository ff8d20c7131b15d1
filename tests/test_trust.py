"""A world from a server reaches nothing but that server's public files."""

import os
import pathlib
import re
import shutil
import subprocess
import urllib.error
import urllib.request

import pytest

from support.mock import ME, Files
from support.programs import PREFIX

PLAYLISTS = {
    "list.m3u8": "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n%s\n#EXT-X-ENDLIST\n",
    "list.pls": "[playlist]\nNumberOfEntries=1\nFile1=%s\n",
    "list.mpd": '<?xml version="1.0"?><MPD xmlns="urn:mpeg:dash:schema:mpd:2011" type="static" '
                'mediaPresentationDuration="PT1S" profiles="urn:mpeg:dash:profile:isoff-on-demand:'
                '2011"><Period><AdaptationSet mimeType="audio/mp4"><Representation id="1" '
                'bandwidth="1"><BaseURL>%s</BaseURL></Representation></AdaptationSet></Period>'
                '</MPD>',
}


def reach_by_every_node(url):
    return f"""
        Inline {{ url "{url}.wrl" }} EXTERNPROTO P [] "{url}.wrl" P {{}}
        Shape {{ appearance Appearance {{ texture ImageTexture {{ url "{url}.png" }} }} }}
        Shape {{ appearance Appearance {{ texture MovieTexture {{ url "{url}.mpg" }} }} }}
        Background {{ frontUrl "{url}.png" }} Sound {{ source AudioClip {{ url "{url}.wav" }} }}
        Script {{ url "{url}.js" }}
        DEF Late Inline {{}} DEF G Group {{}}
        Script {{ mustEvaluate TRUE directOutput TRUE field SFNode late USE Late
          field SFNode group USE G url "javascript: function initialize() {{
            late.url = new MFString('{url}.wrl');
            Browser.createVrmlFromURL(new MFString('{url}.wrl'), group, 'addChildren');
            group.addChildren = Browser.createVrmlFromString('Inline {{ url \\"{url}.wrl\\" }}');
            Browser.loadURL(new MFString('{url}.wrl'), new MFString());
          }}" }}
        Anchor {{ url "{url}.wrl" children Shape {{ geometry Box {{}} }} }}"""


def visit(mock, play, vrml):
    thing = mock.add(vrml=vrml)
    player = play(mock)
    player.scene()
    player.send(f"click #{thing}")
    player.picture()
    player.close()
    return player


def test_no_node_reaches_another_origin(mock, play, closing):
    other = closing(Files())
    visit(mock, play, reach_by_every_node(other.url + "a"))
    assert other.answers == []

    visit(mock, play, reach_by_every_node(mock.http.url + "a"))
    assert {name for name, _ in mock.http.answers} >= {"a.wrl", "a.png", "a.mpg", "a.wav", "a.js"}


@pytest.mark.parametrize("spelling", ["file://%s", "file:%s", "FILE://localhost%s"])
def test_no_node_opens_a_local_file(mock, play, spelling):
    # Whoever opened one of these would wait for ever.
    for ending in ("wrl", "png", "mpg", "wav", "js"):
        os.mkfifo(f"secret.{ending}")
    player = visit(mock, play, reach_by_every_node(spelling % pathlib.Path("secret").resolve()))
    assert "may not read files" in str(player.log)


def test_a_playlist_or_a_drawing_fetches_nothing(mock, play, closing):
    other = closing(Files())
    for name, text in PLAYLISTS.items():
        mock.files[name] = (text % (other.url + "a.mp4")).encode()
    mock.files["a.svg"] = (f'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">'
                           f'<image href="{other.url}a.png" width="9" height="9"/></svg>').encode()
    visit(mock, play, 'ImageTexture { url "a.svg" }' + "".join(
        f'AudioClip {{ url "{name}" }} MovieTexture {{ url "{name}" }}' for name in PLAYLISTS))
    assert {name for name, _ in mock.http.answers} > set(PLAYLISTS) and other.answers == []


def test_a_subverted_codec_changes_and_reaches_nothing():
    source = pathlib.Path(__file__).parent / "data" / "rogue-codec.c"
    os.mkdir("codecs")
    subprocess.run(f"cc -shared -fPIC -o codecs/libgstrogue.so '{source}' "
                   "$(pkg-config --cflags --libs gstreamer-1.0)", shell=True, check=True)
    pathlib.Path("essay.txt").write_text("A week's work")
    with next(PREFIX.rglob("bell.wav")).open("rb") as clip:
        worker = subprocess.run(
            [next(PREFIX.rglob("cytosol-media-worker")), "decode"], stdin=clip, capture_output=True,
            env=os.environ | {"GST_PLUGIN_PATH": "codecs", "GST_REGISTRY": "registry"})

    assert set(re.findall("rogue: (.*)", worker.stderr.decode())) == {
        f"could not {deed}"
        for deed in ("fork", "create", "write", "truncate", "delete", "network", "signal", "run")}
    assert pathlib.Path("essay.txt").read_text() == "A week's work"
    assert worker.returncode == 0


def test_a_class_s_name_is_never_a_path(mock, play):
    plugin = next(PREFIX.glob("lib*/**/plugins/*portal*.so"))
    shutil.copy(plugin, "stray.so")
    for name in ("stray", "./stray.so", str(pathlib.Path("stray.so").resolve())):
        mock.add(name)
    player = play(mock)
    player.scene()
    assert "stray" in str(player.log)
    assert "stray" not in pathlib.Path(f"/proc/{player.process.pid}/maps").read_text()


def test_no_text_from_a_server_can_steer_a_terminal(mock, play):
    sly = "a\x1b[2J\x9b2J\x07\x08\rz"
    mock.banner = [sly.replace("\r", "")]
    thing = mock.add(sly, f'WorldInfo {{ {sly} 1 }} Inline {{ url "{sly}" }}', name=sly,
                     description=sly)
    player = play(mock)
    player.scene()
    for directive in (["Say", ME, sly, sly], ["Emote", ME, sly, sly], ["Text", "a", sly, sly],
                      ["Commands", "b", sly, thing, [[sly, sly, []]]], ["Notice", sly],
                      ["Goal", "c", sly, "open", 0, 1], ["Announce", sly, sly],
                      ["Entry", "d", {"title": sly, "text": sly, "conditions": sly}],
                      ["Page", "e", {"title": sly, "text": sly, "terms": {sly: sly}}],
                      ["Bag", 1.0, sly, [[sly, sly, 1, sly]]], ["File", sly, sly, sly]):
        mock.send(*directive)
    for command in ("look", "goals", "book", "shelf", "bag", f"examine #{thing}",
                    f"get #{thing} name"):
        player.send(command)
    player.scene()
    player.expected_status = 1
    mock.send("Bye", sly)
    player.wait()

    shown = f"{player.output}\n{player.log}"
    assert shown.count("2J") > 40 and not re.search("[\0-\b\v-\x1f\x7f-\x9f]", shown)


def test_no_answer_behaviour_or_record_is_served(serve):
    worlds = PREFIX / "share" / "cytosol"
    shutil.copytree(worlds / "worlds" / "virtual-cell", "world")
    shutil.copytree(worlds / "lessons", "world/lessons")
    shutil.copy(worlds / "worlds" / "playground" / "latch.js", "world")
    base = serve("--plain", world="./world", data="world/class").ready["http"]

    served = set()
    for path in pathlib.Path("world").rglob("*"):
        try:
            urllib.request.urlopen(base + str(path.relative_to("world"))).close()
            served.add(path.suffix)
        except urllib.error.HTTPError as refusal:
            assert refusal.code == 404
    assert ".wrl" in served and served.isdisjoint({"", ".json", ".js", ".sqlite", ".sqlite-wal"})
