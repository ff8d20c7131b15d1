// The connection: logging in, calls, and coming back after a loss.
//
// Its events are the directives, by their names and with their values, and:
//   joined ()       once
//   text (line)     a line that is no directive
//   read ()         after all the lines of one message
//   interrupted (), resumed ()
//   ended (reason)  once; the reason is empty if the player left

import { readValues, write } from "./wire.js";
import { _ } from "./words.js";

const VERSION = 1;
const QUIET_MS = 6000;
const SILENT_MS = 12000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;
const PERSISTENCE_MS = 10 * 60 * 1000;

function randomHex(bytes) {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)),
    (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Link {
  // The login is { name, password, isNew }, or null for a guest. It is kept in memory alone.
  constructor(login, locale) {
    this.login = login;
    this.locale = locale;
    this.client = randomHex(16);
    this.listeners = new Map();
    this.calls = new Map();
    this.lastCall = 0;
    this.hasJoined = this.hasEnded = this.isReady = false;
    this.lostAt = null;

    this.on("Self", (self, assets, files) => this.greet(self, files));
    this.on("Bye", (reason) => this.end(reason));
    this.on("Reply", (number, value) => this.answer(number, "resolve", value));
    this.on("Fail", (number, message) => this.answer(number, "reject", new Error(message)));
    this.dial();
  }

  get isGuest() {
    return !this.login || /^guest$/i.test(this.login.name);
  }

  on(name, listener) {
    this.listeners.set(name, [...this.listeners.get(name) || [], listener]);
  }

  emit(name, ...values) {
    for (const listener of this.listeners.get(name) || []) listener(...values);
  }

  dial() {
    const decoder = new TextDecoder();

    this.key = randomHex(8);
    this.hasSaidHello = false;
    this.socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/.web/socket`);
    this.socket.binaryType = "arraybuffer";
    this.socket.onopen = () => this.logIn();
    this.socket.onclose = () => this.lose();
    this.socket.onmessage = (event) => this.read(decoder.decode(event.data));
    this.keepWatch();
  }

  logIn() {
    const { name, password, isNew } = this.login || {};

    this.socket.send(this.login
      ? `${isNew ? "create" : "connect"} ${write(name)} ${write(password)}\n` : "connect guest\n");
  }

  // One wait follows the other, since a tab in the background may wake only once a minute.
  keepWatch() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.send("ping", 0);
      this.timer = setTimeout(() => this.lose(), SILENT_MS - QUIET_MS);
    }, QUIET_MS);
  }

  read(text) {
    this.keepWatch();
    for (const line of text.split("\r\n")) {
      if (line && this.socket) this.readLine(line);
    }
    if (this.socket) this.emit("read");
  }

  readLine(line) {
    const [, name, rest] = /^#([A-Z]\w*)\|(.*)/.exec(line) || [];
    const values = name ? readValues(rest) : [];

    if (this.hasSaidHello) {
      if (values[0] === this.key) this.emit(name, ...values.slice(1));
      else this.emit("text", line);
    } else if (name === "Ready") {
      if (this.login) this.login.isNew = false;
      this.hasSaidHello = true;
      this.write("hello", [VERSION, this.key, [["client", this.client], ["locale", this.locale]]]);
    } else if (name === "Refused") {
      this.end(values[0]);
    } else if (name === "Redirect") {
      this.end(_("You are on another server, where a browser cannot follow. Come back from there with the Cytosol program."));
    }
  }

  greet(self, files) {
    const hadJoined = this.hasJoined;

    this.self = self;
    // The server names its own address, but the certificate may be for another name.
    this.files = new URL(files).pathname;
    this.isReady = this.hasJoined = true;
    this.lostAt = null;
    for (const call of this.calls.values()) this.write("call", call.values);
    this.emit(hadJoined ? "resumed" : "joined");
  }

  write(command, values) {
    this.socket.send(`#$#vc ${command}|${values.map((value) => `${write(value)}|`).join("")}\n`);
  }

  // Returns whether there was a connection to send it by.
  send(command, ...values) {
    if (this.isReady) this.write(command, values);
    return this.isReady;
  }

  // One that is made or left unanswered during a loss is sent after it, and takes effect once.
  call(object, verb, args = []) {
    return new Promise((resolve, reject) => {
      const values = [++this.lastCall, object, verb, args];

      if (this.send("call", ...values) || !this.isGuest) {
        this.calls.set(values[0], { values, resolve, reject });
      } else {
        reject(new Error(_("You are not connected to the server.")));
      }
    });
  }

  answer(number, outcome, value) {
    if (this.calls.has(number)) this.calls.get(number)[outcome](value);
    this.calls.delete(number);
  }

  hangUp() {
    clearTimeout(this.timer);
    this.isReady = false;
    if (!this.socket) return;
    this.socket.onopen = this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
    this.socket = null;
  }

  lose() {
    if (!this.hasJoined) {
      this.end(_("The server cannot be reached. Check your network, and try again."));
      return;
    }

    this.hangUp();
    if (this.lostAt === null) {
      this.lostAt = Date.now();
      this.retryMs = FIRST_RETRY_MS;
      this.emit("interrupted");
    }
    // A guest comes back as someone else.
    for (const number of this.isGuest ? this.calls.keys() : []) {
      this.answer(number, "reject", new Error(
        _("The connection was lost before the server answered, so that may not have been done.")));
    }

    if (Date.now() - this.lostAt > PERSISTENCE_MS) {
      this.end(_("The connection was lost, and the server cannot be reached."));
      return;
    }
    // A whole class must not come back in the same instant.
    this.timer = setTimeout(() => this.dial(), this.retryMs * (1 + Math.random()));
    this.retryMs = Math.min(2 * this.retryMs, LONGEST_RETRY_MS);
  }

  end(reason) {
    if (this.hasEnded) return;
    this.hasEnded = true;
    this.hangUp();
    this.login = null;
    this.emit("ended", reason);
  }
}
