"""The real server and real clients together."""

from support.programs import is_near, wait_for

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
HALL, YARD = (0, 0, 51), (0, 51, 0)
LIGHT, JOINT = (450, 360), (830, 360)


def test_two_students_share_a_world(server, play):
    ada = play(server, "Ada", "--create")
    assert ada.get("Ada", "position") == "{0, 0, 10}"
    ada.send("move 0 0 20")
    assert ada.get("Ada", "position") == "{0.0, 0.0, 20.0}"
    ben = play(server, "Ben", "--create")
    ben.sees(HALL)

    # Movement: Ada comes to stand in front of Ben, who sees her glide there.
    ada.send("move 0 0 8 180")
    wait_for(lambda: ben.get("Ada", "position") == "{0.0, 0.0, 8.0}")
    wait_for(lambda: not is_near(ben.picture().getpixel((640, 360)), HALL), "Ada's avatar")
    ada.send("move 0 0 10 0")

    # Chat.
    ada.send('say a "quote", a | bar and a café')
    ben.expect('^<Ada> a "quote", a \\| bar and a café$')
    ben.send("emote waves")
    ada.expect(r"^\* Ben waves$")

    # A button, with its window, lab-book entry and goal.
    ben.click("bell")
    ada.expect("^<bell> Ding, Ben!$")
    ben.expect(r"^    1\. Log it$")
    ben.expect(r"^Goal done: Ring the bell \(2 of 2\)$")
    ben.send("choose 1")
    ben.expect("^Lab book: Bell$")
    ben.expect("^Window: Logged$")
    ada.send("move 0 30 10")

    # A GFSD.
    ben.sees(RED, LIGHT)
    ada.click("light")
    ben.sees(GREEN, LIGHT)
    ben.click("light")
    ben.sees(BLUE, LIGHT)
    assert ada.get("light", "state") == "2"

    # GenericIO: Ada's RotatorControl turns the GenericJoint's back to Ben.
    ben.sees(WHITE, JOINT)
    ada.send(f"turn #{ada.ids()['dial']} 12")
    ben.sees(HALL, JOINT)
    assert ada.get("joint", "direction") == ben.get("joint", "direction")

    # A change of room.
    ben.click("door")
    ben.sees(YARD)
    assert set(ben.ids()) == {"outdoors", "yard", "gate", "Ben"}
    assert ben.get("Ben", "position") == "{1, 2, 3}"
    wait_for(lambda: "Ben" not in ada.ids())
    ada.send("say indoors")
    ada.expect("^<Ada> indoors$")

    # A late joiner finds things as they were left, and so does Ben when he comes back.
    cy = play(server)
    cy.sees(BLUE, LIGHT)
    assert is_near(cy.picture().getpixel(JOINT), HALL)
    cy.close()
    ben.click("gate")
    ben.sees(BLUE, LIGHT)
    assert "indoors" in ben.ids() and "<Ada> indoors" not in str(ben.output)
    assert "Lab book" not in str(ada.output)
    assert str(ada.log) == str(ben.log) == str(cy.log) == ""


def test_the_playground_shows_every_class_without_a_problem(serve, play):
    server = serve("--plain", "--guests", world="playground")
    student = play(server)
    classes = {thing["class"] for thing in student.scene()["objects"]}
    assert classes == {"SceneRoot", "Generic", "Player", "VRMLButton", "GFSD", "GenericIO",
                       "Item", "Portal"}

    student.send("move 0 1.6 4")
    student.click("Bubble button")
    student.send(f"turn #{student.ids()['Dial']} 2")
    student.send(f"turn #{student.ids()['Slider']} -3")
    student.click("Microscope")
    student.send("note Done")
    student.send("say Hello")
    assert student.get("Model cell", "opening").startswith("0.5")
    assert student.get("DNA model", "direction").startswith("{0.0, 1.0, 0.0, -0.523")
    assert str(student.output).count("Goal done") == str(student.output).count("Goal: ") == 6
    assert str(student.log) == ""


def test_the_class_code_guards_the_password(serve, play):
    server = serve("--open")
    code, coded_url = server.ready["code"], server.url

    for url, message in [(coded_url.split("?")[0], f"class code is {code}"),
                         (coded_url.replace(code, "0000-0000-0000-0000"), "does not have the")]:
        server.url = url
        refused = play(server, "Ada", "--create")
        refused.expected_status = 1
        refused.log.expect(message)

    # The account is still free, so no password was sent. Assets come over the pinned TLS too.
    server.url = coded_url
    ada = play(server, "Ada", "--create")
    ada.sees(RED, LIGHT)
    ada.close()

    server.url = coded_url.split("?")[0]
    again = play(server, "Ada")
    again.sees(RED, LIGHT)
    again.close()
    server.close()

    impostor = serve("--open", data="other", port=server.port)
    impostor.url = server.url
    fooled = play(impostor, "Ada")
    fooled.expected_status = 1
    fooled.log.expect("class code has changed")


def test_each_failure_to_join_says_what_to_do(server, play):
    ada = play(server, "Ada", "--create", "--retry", "0")
    ada.scene()

    wrong = play(server, "Ada", password="guess")
    wrong.expected_status = 1
    wrong.log.expect("name or password is not right. Check both")

    ada.expected_status = 1
    server.kill()
    ada.log.expect("connection to the server was lost. Check your network")

    late = play(server)
    late.expected_status = 1
    late.log.expect("No server is running on 127.0.0.1 at port .* Check the address")
