import { button, make, newId } from "./dom.js";
import { _ } from "./words.js";

function field(label, input) {
  input.id = newId();
  return make("div", { class: "field" }, make("label", { for: input.id }, label), input);
}

export class SignIn {
  // join() is given a login for a Link.
  constructor(setup, reason, join) {
    // The computer is likely to be shared, so the browser is asked to remember neither.
    const name = make("input", {
      name: "name", required: true, maxlength: 400,
      autocomplete: "off", autocapitalize: "none", spellcheck: "false",
    });
    const password = make("input", {
      name: "password", type: "password", required: true, maxlength: 400, autocomplete: "off",
    });
    const isNew = make("input", { name: "new", type: "checkbox" });
    const attempt = (login) => {
      this.problem.textContent = "";
      this.controls.disabled = true;
      join(login);
    };

    this.password = password;
    this.problem = make("p", { class: "verdict bad", role: "alert" });
    this.controls = make("fieldset", {},
      field(_("ID or name"), name),
      field(_("PIN or password"), password),
      setup.open && make("label", { class: "choice" },
        isNew, _("I have no slip: make me an account")),
      make("button", { class: "main" }, _("Join")),
      setup.guests && button(_("Join as Guest"), () => attempt(null)));

    document.title = setup.title || "Cytosol";
    document.body.replaceChildren(make("main", { class: "sign-in" },
      make("form", {
        class: "card",
        submit: (event) => {
          event.preventDefault();
          attempt({ name: name.value.trim(), password: password.value, isNew: isNew.checked });
        },
      },
      make("img", { src: "/.web/icon.svg", alt: "", width: 80, height: 80 }),
      make("h1", { dir: "auto" }, document.title),
      this.problem,
      this.controls)));

    this.problem.textContent = reason;
    name.focus();

    // The server speaks plain HTTP only on loopback, but something may have been put in between.
    if (!isSecureContext) {
      this.controls.disabled = true;
      this.problem.textContent = _("This address is not encrypted, so you cannot join by it. Ask your teacher for one that begins with https.");
    }
  }

  refuse(reason) {
    this.problem.textContent = reason;
    this.controls.disabled = false;
    this.password.focus();
    this.password.select();
  }
}
