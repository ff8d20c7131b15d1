// The objects around the player, found by the walk that docs/protocol.md describes.

import { Ref, readFields } from "./wire.js";

export class Scene {
  constructor(link, onChange) {
    this.link = link;
    this.objects = new Map();
    this.watched = new Set();
    this.shown = [];
    this.isStale = false;

    link.on("Self", () => {
      this.objects.clear();
      this.watched.clear();
      this.isStale = true;
    });
    link.on("Object", ({ id }, pairs) => this.put(id, { ...readFields(pairs), id }));
    link.on("Gone", ({ id }) => this.put(id, undefined));
    link.on("Update", ({ id }, name, value) => this.update(id, name, value));
    link.on("read", () => {
      if (!this.isStale) return;
      this.isStale = false;
      this.walk();
      onChange();
    });
  }

  get self() {
    return this.objects.get(this.link.self.id);
  }

  get room() {
    return this.self && this.objects.get(this.self.location.id);
  }

  put(id, object) {
    if (this.watched.has(id)) this.objects.set(id, object);
    this.isStale = true;
  }

  update(id, name, value) {
    if (!this.objects.get(id)) return;
    this.objects.get(id)[name] = value;
    this.isStale = true;

    // What had gone, and is named again, has come back.
    for (const named of [value].flat()) {
      if (named instanceof Ref && this.objects.has(named.id) && !this.objects.get(named.id)) {
        this.objects.delete(named.id);
        this.watched.delete(named.id);
      }
    }
  }

  walk() {
    const wanted = new Set([this.link.self.id]);

    // A set is gone through as it grows.
    for (const id of wanted) {
      const { Class, location, contents = [] } = this.objects.get(id) || {};

      if (location && location.id >= 0 && Class !== "SceneRoot") wanted.add(location.id);
      for (const inside of contents) wanted.add(inside.id);
    }

    const dropped = [...this.watched].filter((id) => !wanted.has(id));

    this.ask("unwatch", dropped);
    this.ask("watch", [...wanted].filter((id) => !this.watched.has(id)));
    for (const id of dropped) this.objects.delete(id);
    this.watched = wanted;
    this.shown = [...wanted].map((id) => this.objects.get(id)).filter((object) => object);
  }

  ask(command, ids) {
    const batch = 100;

    for (let i = 0; i < ids.length; i += batch) {
      this.link.send(command, ...ids.slice(i, i + batch).map((id) => new Ref(id)));
    }
  }
}
