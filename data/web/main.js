import { Game } from "./game.js";
import { Link } from "./link.js";
import { SignIn } from "./sign-in.js";
import { speak } from "./words.js";

async function start() {
  const setup = await (await fetch("/.web/setup.json")).json();

  // Each visit has its own form, link and game, so nothing of one student is left for the next.
  function signIn(reason) {
    const form = new SignIn(setup, reason, (login) => {
      const link = new Link(login, setup.locale);
      const game = new Game(link);

      link.on("joined", () => game.show());
      link.on("ended", (why) => (link.hasJoined ? signIn(why) : form.refuse(why)));
    });
  }

  speak(setup.locale, setup.words);
  signIn("");
}

start();
