// What a world's behaviours see. docs/behaviours.md describes it, and cyt-deed-requests.c answers it.
(function (global) {
  'use strict';

  var askServer = global.__ask;
  var compile = global.__compile;
  var slice = Array.prototype.slice;

  var definitions = Object.create(null); // by file name
  var defined; // what the file that is loading has given to behaviour()

  // For one run.
  var things; // by id, so that === compares objects
  var memories;
  var frames; // the functions that are running, the innermost last
  var player;

  // Values

  function Thing(id) {
    Object.defineProperty(this, 'id', { value: id, enumerable: true });
    // An assignment to it would be forgotten at the end of the run, so it is an error.
    Object.preventExtensions(this);
  }

  function getThing(id) {
    if (id < 0) return null;
    return things[id] || (things[id] = new Thing(id));
  }

  // Not map(), which would leave holes, and a hole would cross as the mark of an object.
  function encodeEach(values) {
    var encoded = [];

    for (var i = 0; i < values.length; i++) encoded.push(encode(values[i]));
    return encoded;
  }

  function encode(value) {
    if (value === null || value === undefined) return [null, -1];
    if (value instanceof Thing) return [null, value.id];
    if (Array.isArray(value)) return encodeEach(value);
    if (typeof value === 'object' || typeof value === 'function')
      throw new TypeError('a value must be a number, a string, an object of the world or an array; keep anything else in memory');
    return value;
  }

  function decode(value) {
    if (!Array.isArray(value)) return value;
    return value[0] === null ? getThing(value[1]) : value.map(decode);
  }

  function ask(request, thing, values) {
    if (!frames) throw new Error('the world can be reached only from within the functions given to behaviour()');
    return decode(askServer(request, encode([thing, values])));
  }

  function text(value) {
    if (value === undefined) throw new TypeError('the text is missing');
    return String(value);
  }

  // Files

  global.behaviour = global.behavior = function (definition) {
    if (defined !== null) throw new Error('a file calls behaviour() once, at its top level');
    defined = Object(definition);
  };

  function ownFunctions(table, where) {
    return Object.keys(table || {}).filter(function (name) {
      if (typeof table[name] !== 'function') throw new TypeError('“' + name + '” in ' + where + ' is not a function');
      return true;
    });
  }

  function computeAll(computed) {
    return function () {
      this.pass();
      ownFunctions(computed, 'computed').forEach(function (name) {
        var value = computed[name].call(this, player);
        var plain = JSON.stringify(encode(value), function (_, item) { return typeof item === 'boolean' ? +item : item; });

        if (plain !== JSON.stringify(encode(this.get(name)))) this.set(name, value);
      }, this);
    };
  }

  // Returns each function by name, and whether players may call it.
  function sortFunctions(definition) {
    var functions = Object.create(null);
    var others = {};

    Object.keys(definition).forEach(function (name) {
      if (name !== 'verbs' && name !== 'computed') others[name] = definition[name];
    });
    if (ownFunctions(definition.computed, 'computed').length > 0) others.compute = computeAll(definition.computed);

    ownFunctions(others, 'behaviour()').forEach(function (name) {
      functions[name] = { run: others[name], isVerb: false };
    });
    ownFunctions(definition.verbs, 'verbs').forEach(function (name) {
      if (functions[name] || /^(think|listen|respond|placed|changed|compute|arrived|blocked|notify_.*|verify_interests)$/.test(name))
        throw new Error('“' + name + '” cannot be among the verbs, which any player can call');
      functions[name] = { run: definition.verbs[name], isVerb: true };
    });
    return functions;
  }

  function load(file) {
    if (definitions[file]) return definitions[file];

    // On the file's first line, so that its lines keep their numbers.
    var source = '(function () { "use strict"; ' + askServer('source', file) + '\n})();';
    var outer = frames;

    defined = frames = null;
    try {
      compile(source, file)();
      if (defined === null) throw new Error('it must call behaviour({...})');
      return (definitions[file] = sortFunctions(defined));
    } catch (error) {
      if (error instanceof SyntaxError) error.message += '; this is ECMAScript 5, with no let, => or `';
      throw error;
    } finally {
      defined = undefined;
      frames = outer;
    }
  }

  // Calls

  function invoke(thing, name, passer, args) {
    var found = ask('call', thing, [name, passer, args]);
    var result;

    if (!found) return undefined;

    var entry = load(found[1])[name];

    if (entry.isVerb && !player) throw new Error('“' + name + '” needs a player, and this run is no player’s doing');
    frames.push({ thing: thing, name: name, definer: found[0], args: args });
    try {
      result = entry.run.apply(thing, entry.isVerb ? [player].concat(args) : args);
    } finally {
      frames.pop();
    }
    return name === 'respond' && !result ? invoke(thing, name, found[0], args) : result;
  }

  function currentThing() {
    return frames && frames.length > 0 ? frames[0].thing : null;
  }

  function windowId() {
    return 'object ' + frames[frames.length - 1].thing.id;
  }

  function timerPlayer(first) {
    return first instanceof Thing && first.isPlayer ? first : null;
  }

  var methods = {
    get: function (name, whose) { return ask('get', this, [name, whose]); },
    set: function (name, value, whose) {
      if (value === undefined) throw new TypeError('set() needs a name and a value');
      if (name === 'location') this.move(value);
      else ask('set', this, [name, value, whose]);
    },
    query: function (name, file, sql) { ask('query', this, [name, file, sql, slice.call(arguments, 3)]); },
    move: function (location, position, orientation) {
      if (location === undefined) throw new TypeError('move() needs a place, or null');
      ask('move', this, [location]);
      if (position) this.set('position', position);
      if (orientation) this.set('orientation', orientation);
    },
    distanceTo: function (other) {
      var distance = ask('distanceTo', this, [other]);

      return distance === Number.MAX_VALUE ? Infinity : distance;
    },
    routeTo: function (place) { return ask('routeTo', this, [place]); },
    walkTo: function (place) { this.call('walk_to', place); },
    clone: function (owner) { return ask('clone', this, [owner]); },
    destroy: function () {
      ask('destroy', this, []);
      delete memories[this.id];
    },

    call: function (name) { return invoke(this, name, null, slice.call(arguments, 1)); },
    pass: function () {
      var frame = frames[frames.length - 1];

      if (frame.thing !== this) throw new Error('only this.pass() has a meaning');
      return invoke(this, frame.name, frame.definer, arguments.length > 0 ? slice.call(arguments) : frame.args);
    },
    after: function (seconds, name, first) { ask('after', this, [name, timerPlayer(first), seconds, slice.call(arguments, 2)]); },
    cancel: function (name, whose) { ask('cancel', this, [name, whose]); },

    addInterest: function (other) { ask('interest', this, [other, true]); },
    removeInterest: function (other) { ask('interest', this, [other, false]); },
    say: function (words) { ask('say', this, [text(words), false]); },
    emote: function (words) { ask('say', this, [text(words), true]); },

    translate: function (words) { return ask('translate', this, [text(words)]); },
    showText: function (title, body) { ask('showText', this, [windowId(), text(title), text(body)]); },
    showChoices: function (title, choices) {
      var commands = choices.map(function (choice) { return [choice.label, choice.verb, choice.args || []]; });

      ask('showChoices', this, [windowId(), text(title), frames[frames.length - 1].thing, commands]);
    },
    showFile: function (title, path) { this.call('show_file', text(title), text(path)); },
    closeWindow: function () { ask('closeWindow', this, [windowId()]); },
    setGoal: function (id, words, options) {
      var given = options || {};
      var outOf = given.outOf === undefined ? given.points || 0 : given.outOf;

      ask('setGoal', this, [text(id), text(words), !!given.done, given.points || 0, outOf]);
    },
    write: function (title, body) { ask('write', this, [text(title), text(body)]); },

    toString: function () { return this.name; },
    toJSON: function () { return this.id; },
  };

  var getters = {
    name: function () { return this.get('name'); },
    location: function () { return this.get('location'); },
    contents: function () { return this.get('contents'); },
    isPlayer: function () { return ask('kind', this, []) !== 'thing'; },
    isWizard: function () { return ask('kind', this, []) === 'wizard'; },
    time: function () {
      var clock = this.get('clock');

      return clock[1] + (Date.now() / 1000 - clock[0]) * clock[2];
    },
    memory: function () {
      if (!memories[this.id]) {
        var saved = this.get('memory') || '{}';

        memories[this.id] = { saved: saved, value: JSON.parse(saved) };
      }
      return memories[this.id].value;
    },
  };

  Object.keys(methods).forEach(function (name) {
    Object.defineProperty(Thing.prototype, name, { value: methods[name] });
  });
  Object.keys(getters).forEach(function (name) {
    Object.defineProperty(Thing.prototype, name, { get: getters[name] });
  });

  global.find = function (key) {
    var thing = ask('find', currentThing(), [key]);

    if (!thing && typeof key === 'string') throw new Error('world.json has no object “' + key + '”');
    return thing;
  };
  global.fail = function (words) { ask('fail', currentThing(), [text(words)]); };
  global.log = function () { ask('log', currentThing(), [slice.call(arguments).join(' ')]); };

  // What the server calls

  global.__list = function (file) {
    var functions = load(file);

    return Object.keys(functions).map(function (name) { return [name, functions[name].isVerb]; });
  };

  global.__run = function (object, name, doer, args) {
    things = Object.create(null);
    memories = Object.create(null);
    frames = [];
    player = decode(doer);

    var result = invoke(decode(object), name, null, decode(args));

    Object.keys(memories).forEach(function (id) {
      var saved = JSON.stringify(memories[id].value);

      if (saved !== memories[id].saved) getThing(+id).set('memory', saved);
    });
    return result === undefined ? 0 : encode(result);
  };
})(this);
