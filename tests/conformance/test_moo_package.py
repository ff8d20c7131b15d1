"""What only a MOO's wizard can check. These need CYTOSOL_TEST_WIZARD, such as "wizard:password"."""

import json
import os
import pathlib
import shutil

import pytest

from support.programs import TESTS, run, wait_for
from support.protocol import KEY, Ref, read_values
from support.student import connect, read_lines

WORLD = TESTS / "conformance" / "world"
NAME, _, PASSWORD = os.environ.get("CYTOSOL_TEST_WIZARD", "").partition(":")

pytestmark = pytest.mark.skipif(not NAME, reason="there is no MOO")


def evaluate(connection, lines, code):
    connection.sendall(f';;try r = eval({json.dumps(code)})[2]; except e (ANY) r = e[2]; endtry '
                       'notify(player, "=> " + toliteral(r) + "|");\r\n'.encode())
    return read_values(lines.expect(r"^=> (.*\|)$").group(1))[0]


@pytest.fixture
def wizard(url):
    """Runs MOO statements. It logs in each time, since installing takes the account over."""
    def run_code(code):
        with connect(url) as connection:
            lines = read_lines(connection)
            connection.sendall(f'connect "{NAME}" "{PASSWORD}"\r\n'.encode())
            lines.expect("^#Ready")
            return evaluate(connection, lines, code)

    return run_code


@pytest.fixture
def install(url, monkeypatch):
    """Installs the world with changes, and at the end as it was."""
    def run_tool(folder, name=NAME, **named):
        return run("cytosol-tool", "moo-install", url.replace("//", f"//{name}@"),
                   "--world", folder, **named)

    def install_changed(source="", objects=(), **named):
        shutil.copytree(WORLD, "world", dirs_exist_ok=True)
        world = json.loads((WORLD / "world.json").read_text())
        world["objects"].update(objects)
        pathlib.Path("world/world.json").write_text(json.dumps(world))
        pathlib.Path("world/world.moo").write_text(source)
        return run_tool("world", **named)

    monkeypatch.setenv("CYTOSOL_PASSWORD", PASSWORD)
    yield install_changed
    monkeypatch.setenv("CYTOSOL_PASSWORD", PASSWORD)
    run_tool(WORLD)


def robot(name, **properties):
    return {"parent": "Robot", "location": "hall", "properties": {"name": name, **properties}}


def test_a_large_number_and_a_crowd_of_observers(wizard, install):
    install(objects={"sun": {"parent": "Generic", "properties": {"age": 4500000000}}})
    assert wizard('return $vc.builder:find("sun"):get("age");') == 4.5e9
    assert wizard("for i in [1..400] fork (0) endfork endfor return 1;") == 1


def test_an_account_from_telnet_may_have_a_tilde(url, install):
    name = f"tilde{os.getpid()}"
    with connect(url) as connection:
        connection.sendall(f"create {name} pa~ss\r\n".encode())
        read_lines(connection).expect("^#Ready")
    run("cytosol-tool", "play", url.replace("//", f"//{name}@"), input="look\n", password="pa~ss")


def test_installing_again_disturbs_nothing(ada, wizard, install):
    ids = ada.look()
    _, state = ada.call(ids["counter"], "activate")
    census = ('return {max_object(), length(verb_code(#0, "do_out_of_band_command")), '
              'length(verb_code(#0, "user_connected")), length(verbs($vc.builder:find("bell")))};')
    before = wizard(census)
    install()
    assert wizard(census) == before and ada.news(*ids.values()) == []
    assert ada.call(ids["counter"], "activate") == ("Reply", state + 1)


def test_an_edited_world_keeps_what_was_played(ada, install):
    counter = ada.look()["counter"]
    _, state = ada.call(counter, "activate")
    install(objects={"counter": {"parent": "switch", "location": "hall",
                                 "properties": {"name": "tally"}},
                     "far": {"parent": "VRMLButton", "script": "far.js"}})
    assert ["Update", counter, "name", "tally"] in ada.drain() and "far" not in ada.look()
    assert (ada.watch(counter)["state"], ada.watch(counter)["description"]) == (state, "")


@pytest.mark.parametrize("change, message", [
    ({"objects": {"far": {"parent": "nobody"}}}, 'world.json: "far": there is no object "nobody"'),
    ({"objects": {"far": {"parent": "far"}}}, "its own ancestor"),
    ({"objects": {"far": {"properties": {"position": [1]}}}}, '"position" must be an SFVec3f'),
    ({"objects": {"far": {"properties": {"owner": 1}}}}, 'its own use for the name "owner"'),
    ({"source": "@object far\n@verb on_x\nx = 1;\nif (\n.\n"}, "world.moo: the verb on_x: Line 3"),
])
def test_a_fault_in_a_world_is_named(install, change, message):
    assert message in install(**change, status=1).stderr


def test_only_a_wizard_installs(ada, install, monkeypatch):
    monkeypatch.setenv("CYTOSOL_PASSWORD", "open sesame")
    assert "not a wizard" in install(name=ada.name, status=1).stderr
    assert "refused the login" in install(name="nobody", status=1).stderr


def test_a_programmer_gets_no_key_and_changes_nothing(ada, ben, wizard):
    counter = int(ada.look()["counter"])
    wizard(f"u = #{int(ben.me)}.user; chparent(u, $prog); u.programmer = 1;")
    for code in [f"#{int(ada.me)}.key_field", f"#{int(ada.me)}.entries", f"#{counter}.state = 5",
                 f'#{int(ada.me)}:send("Gone", #1)', f'#{counter}:set("state", 5)',
                 f"#{counter}:on_activate(#{int(ada.me)})", '$vc:read_command("#$#vc ping|1|")']:
        assert evaluate(ben.socket, ben.input, f"return {code};") == "Permission denied"

    evaluate(ben.socket, ben.input, f'$string_utils:match_player("{ada.name}"):tell("#Gone|1|");')
    ada.input.expect(r"^#Gone\|1\|$")
    assert ada.news(Ref(counter), Ref(1)) == [] and not any(
        KEY in line for line in ben.input.lines if line.startswith("=>"))


ROBOTS = """
@object parrot
@verb respond
  return index(args[2], "cracker") ? this:say("cracker") || 1 | pass(@args);
.
@verb notify_change
  args[2] == "state" && this:emote(tostr("sees ", args[3]));
.
@object macaw
@verb respond
  return args[2] == "macaw" ? this:say("Here.") || 1 | pass(@args);
.
"""


def test_robots_answer_and_cannot_flood(ada, wizard, install):
    macaw = {"parent": "parrot", "location": "hall", "properties": {"name": "macaw"}}
    install(ROBOTS, {"parrot": robot("parrot", interest_list=["counter"]), "macaw": macaw})
    ids = ada.look()

    def heard():
        wait_for(lambda: wizard('for t in (queued_tasks()) if (t[8] == "alert" || t[7] == "alert")'
                                " return 0; endif endfor return 1;"), "the robots")
        return [(name, text) for _, _, name, text in ada.news(ids["parrot"], ids["macaw"])]

    def say(text):
        ada.send("say", text)
        ada.expect("Say")
        return heard()

    assert say("macaw") == [("macaw", "Here.")]
    # Each answers the player once, and then the other three times.
    assert sorted(say("cracker")) == 4 * [("macaw", "cracker")] + 4 * [("parrot", "cracker")]

    _, state = ada.call(ids["counter"], "activate")
    assert ("parrot", f"sees {state}") in heard()

    parrot, hall = f"#{int(ids['parrot'])}", f"#{int(ids['hall'])}"
    assert wizard(f'{parrot}:set("location", $vc.builder:find("annex")); '
                  f"return {{{hall} in {parrot}.interests, length({parrot}.interests)}};") == [0, 2]
    assert wizard(f"#{int(ids['counter'])}:remove_interest({parrot}); "
                  f"return {parrot}:verify_interests();") == 1


FAULTY = """
@object faulty
@verb on_spin
  while (1)
  endwhile
.
@verb on_divide
  return 1 / 0;
.
@verb on_nap
  suspend(1);
  return this.naps = this.naps + 1;
.
@constant naps 0
"""


def test_a_verb_that_fails_spins_or_sleeps_is_answered_once(join, install):
    install(FAULTY, {"faulty": robot("faulty")})
    ada = join(client_id="laptop")
    faulty = ada.look()["faulty"]
    assert ada.call(faulty, "divide") == ("Fail", "That did not work.")
    assert ada.call(faulty, "spin") == ("Fail", "That took too long, and was stopped.")

    ada.send("call", 50, faulty, "nap", [])
    assert ada.call(faulty, "nap", number=50) == ("Reply", 1)
    assert ada.call(faulty, "nap", number=51) == ("Reply", 2)


def test_a_guest_leaves_nothing_behind(ada, ben, wizard):
    seedling = ben.look()["seedling"]
    ada.look()
    wizard(f"chparent(#{int(ben.me)}.user, $guest);")
    ben.close()
    ada.input.expect(rf'^#Gone\|"{KEY}"\|#{int(ben.me)}\|')
    assert wizard(f"return {{valid(#{int(ben.me)}), valid(#{int(seedling)})}};") == [0, 0]
