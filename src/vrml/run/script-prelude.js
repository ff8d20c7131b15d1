// What every Script node starts with: the objects of ISO/IEC 14772-1 annex C, in ES5.
//
// The host sends and takes each value as the flat array of its scalars. A value that is held
// by an eventOut, or was read from a node, has an _owner, which is told of any change to it.
(function (global) {
  "use strict";

  var ask = global.__ask;
  var types = {};
  var changed = [];

  function hide(object, name, value) {
    Object.defineProperty(object, name, { value: value, writable: true, configurable: true });
  }

  function methods(Class, table) {
    for (var name in table) hide(Class.prototype, name, table[name]);
  }

  function touch(value) {
    if (value._owner) value._owner();
  }

  function own(value, owner) {
    if (typeof value === "object" && value !== null && !(value instanceof SFNode)) value._owner = owner;
    return value;
  }

  function isIndex(key) {
    return typeof key === "number" || (typeof key === "string" && /^\d+$/.test(key));
  }

  // A type can take() any value as a copy of its own, and read() or write() `width` scalars.
  function defineScalar(name, take, toScalar) {
    types[name] = {
      width: 1,
      take: take,
      read: function (scalars, at) { return take(scalars[at]); },
      write: function (value, scalars) { scalars.push(toScalar ? toScalar(value) : value); },
    };
  }

  defineScalar("SFBool", Boolean, Number);
  defineScalar("SFInt32", function (value) { return value | 0; });
  defineScalar("SFFloat", function (value) { return Number(value) || 0; });
  defineScalar("SFString", function (value) { return value === undefined ? "" : String(value); });
  types.SFTime = types.SFFloat;

  // The standard has no such constructors, but old browsers did.
  global.SFBool = Boolean;
  global.SFString = String;
  global.SFInt32 = global.SFFloat = global.SFTime = Number;

  // Vectors, colours and rotations

  function defineTuple(name, components, initial, fromObjects) {
    function Tuple(first) {
      var given = typeof first === "object" && first !== null ? (fromObjects || listOf).apply(null, arguments) : arguments;
      this._v = [];
      for (var i = 0; i < initial.length; i++) this._v[i] = given[i] === undefined ? initial[i] : Number(given[i]);
    }

    components.split(" ").forEach(function (component, index) {
      var accessor = {
        get: function () { return this._v[index]; },
        set: function (value) { this._v[index] = Number(value); touch(this); },
      };
      Object.defineProperty(Tuple.prototype, component, accessor);
      Object.defineProperty(Tuple.prototype, index, accessor);
    });
    methods(Tuple, { toString: function () { return this._v.join(" "); } });

    types[name] = {
      width: initial.length,
      take: function (value) { return value === undefined || value === null ? new Tuple() : new Tuple(listOf(value)); },
      read: function (scalars, at) { return new Tuple(scalars.slice(at, at + initial.length)); },
      write: function (value, scalars) { scalars.push.apply(scalars, value._v); },
    };
    return (global[name] = Tuple);
  }

  function listOf(value) {
    return value._v || (typeof value === "string" ? value.trim().split(/[\s,]+/) : [].concat(value));
  }

  function defineVector(name, components, initial) {
    var Vector = defineTuple(name, components, initial);

    function map(vector, change) {
      return new Vector(vector._v.map(change));
    }

    methods(Vector, {
      add: function (other) { return map(this, function (n, i) { return n + other[i]; }); },
      subtract: function (other) { return map(this, function (n, i) { return n - other[i]; }); },
      multiply: function (factor) { return map(this, function (n) { return n * factor; }); },
      divide: function (divisor) { return map(this, function (n) { return n / divisor; }); },
      negate: function () { return this.multiply(-1); },
      dot: function (other) { return this._v.reduce(function (sum, n, i) { return sum + n * other[i]; }, 0); },
      length: function () { return Math.sqrt(this.dot(this)); },
      normalize: function () { return this.divide(this.length() || 1); },
    });
    return Vector;
  }

  defineVector("SFVec2f", "x y", [0, 0]);
  var SFVec3f = defineVector("SFVec3f", "x y z", [0, 0, 0]);

  methods(SFVec3f, {
    cross: function (other) {
      var a = this._v;
      return new SFVec3f(a[1] * other[2] - a[2] * other[1], a[2] * other[0] - a[0] * other[2], a[0] * other[1] - a[1] * other[0]);
    },
  });

  methods(defineTuple("SFColor", "r g b", [0, 0, 0]), {
    // The hue is in degrees.
    setHSV: function (hue, saturation, value) {
      this._v = [5, 3, 1].map(function (phase) {
        var k = (((phase + hue / 60) % 6) + 6) % 6;
        return value * (1 - saturation * Math.max(0, Math.min(k, 4 - k, 1)));
      });
      touch(this);
    },
    getHSV: function () {
      var c = this._v;
      var value = Math.max.apply(null, c);
      var chroma = value - Math.min.apply(null, c);
      var top = c.indexOf(value);
      var hue = chroma && (2 * top + (c[(top + 1) % 3] - c[(top + 2) % 3]) / chroma + 6) % 6;
      return [60 * hue, value && chroma / value, value];
    },
  });

  var SFRotation = defineTuple("SFRotation", "x y z angle", [0, 0, 1, 0], function (first, second) {
    if (typeof second === "number") return [first[0], first[1], first[2], second];
    if (!second) return listOf(first);

    var axis = first.cross(second);
    var angle = Math.atan2(axis.length(), first.dot(second));
    if (axis.length() === 0) axis = first.cross(Math.abs(first.x) > Math.abs(first.y) ? [0, 1, 0] : [1, 0, 0]);
    return axis.normalize()._v.concat(angle);
  });

  function toQuaternion(rotation) {
    var axis = rotation.getAxis().normalize();
    return { v: axis.multiply(Math.sin(rotation.angle / 2)), w: axis.length() ? Math.cos(rotation.angle / 2) : 1 };
  }

  function fromQuaternion(v, w) {
    return v.length() ? new SFRotation(v.normalize(), 2 * Math.atan2(v.length(), w)) : new SFRotation();
  }

  methods(SFRotation, {
    getAxis: function () { return new SFVec3f(this._v); },
    setAxis: function (axis) { this._v = [axis[0], axis[1], axis[2], this.angle]; touch(this); },
    inverse: function () { return new SFRotation(this.getAxis(), -this.angle); },
    // This rotation, and then the other.
    multiply: function (other) {
      var a = toQuaternion(other), b = toQuaternion(this);
      return fromQuaternion(a.v.cross(b.v).add(b.v.multiply(a.w)).add(a.v.multiply(b.w)), a.w * b.w - a.v.dot(b.v));
    },
    multVec: function (vector) {
      var q = toQuaternion(this), twice = q.v.cross(vector).multiply(2);
      return twice.multiply(q.w).add(vector).add(q.v.cross(twice));
    },
    slerp: function (other, t) {
      var between = this.inverse().multiply(other);
      var angle = between.angle > Math.PI ? between.angle - 2 * Math.PI : between.angle;
      return this.multiply(new SFRotation(between.getAxis(), angle * t));
    },
  });

  // Nodes

  var nodes = [null];
  var inputTypes = {};
  var editedInPlace = Object.create(null);

  function SFNode(text) {
    return text === undefined ? null : nodeFor(ask("create", [String(text)])[0]);
  }

  function inputType(handle, name) {
    var key = handle + " " + name;
    return key in inputTypes ? inputTypes[key] : (inputTypes[key] = types[ask("type", [handle, name])]);
  }

  function send(handle, name, value) {
    var type = inputType(handle, name);
    if (type) ask("set", [handle, name, scalarsOf(type, type.take(value))]);
  }

  function isEditedInPlace(name) {
    return name in editedInPlace ? editedInPlace[name] : (editedInPlace[name] = ask("editsInPlace", [name]));
  }

  var nodeTraps = {
    get: function (target, name) {
      if (typeof name !== "string" || name in target) return target[name];

      sendEdits();
      var answer = ask("get", [target._handle, name]);
      if (!answer) return undefined;

      var value = types[answer[0]].read(answer[1], 0);
      var edit = { handle: target._handle, name: name, value: value };
      return own(value, function () { if (isEditedInPlace(name)) markChanged(edit); });
    },
    set: function (target, name, value) {
      sendEdits();
      send(target._handle, name, value);
      return true;
    },
  };

  function nodeFor(handle) {
    if (handle && !nodes[handle]) {
      var target = Object.create(SFNode.prototype);
      target._handle = handle;
      nodes[handle] = new Proxy(target, nodeTraps);
    }
    return nodes[handle] || null;
  }

  function handleOf(node) {
    return (node && node._handle) || 0;
  }

  // Other types are told by _items and _v, and asking a node for those must not reach the host.
  methods(SFNode, {
    _items: undefined,
    _v: undefined,
    toString: function () { return ask("text", [this._handle]); },
  });
  global.SFNode = SFNode;
  types.SFNode = {
    width: 1,
    take: function (value) { return nodeFor(handleOf(value && value._items ? value[0] : value)); },
    read: function (scalars, at) { return nodeFor(scalars[at]); },
    write: function (value, scalars) { scalars.push(handleOf(value)); },
  };

  // Lists

  function defineList(name, element) {
    var traps = {
      get: function (list, key) {
        if (!isIndex(key)) return key === "length" ? list._items.length : list[key];
        // Scripts fill a list by writing to the members of elements past its end.
        if (element.width > 1) resize(list, Math.max(list._items.length, Number(key) + 1));
        return own(list._items[key], list._touch);
      },
      set: function (list, key, value) {
        if (key === "length") {
          resize(list, value);
        } else if (isIndex(key)) {
          resize(list, Math.max(list._items.length, Number(key)));
          list._items[key] = element.take(value);
        } else {
          list[key] = value;
          return true;
        }
        touch(list);
        return true;
      },
    };

    function resize(list, length) {
      while (list._items.length < length) list._items.push(element.take());
      list._items.length = length;
    }

    function wrap(items) {
      var list = Object.create(List.prototype);
      list._items = items;
      list._touch = function () { touch(list); };
      return new Proxy(list, traps);
    }

    function List() {
      return wrap(Array.prototype.map.call(arguments, function (item) { return element.take(item); }));
    }

    // Likewise for an array's methods.
    ["push", "pop", "shift", "unshift", "splice"].forEach(function (method) {
      hide(List.prototype, method, function () {
        var added = Array.prototype.map.call(arguments, function (item, i) { return method === "splice" && i < 2 ? item : element.take(item); });
        var result = this._items[method].apply(this._items, added);
        touch(this);
        return result;
      });
    });

    methods(List, {
      toString: function () {
        var items = element === types.SFString ? this._items.map(function (text) { return JSON.stringify(text); }) : this._items;
        return "[" + items.join(", ") + "]";
      },
    });
    global[name] = List;
    types[name] = {
      take: function (value) {
        var items = value === undefined || value === null ? [] : value._items || (Array.isArray(value) ? value : [value]);
        return wrap(items.map(function (item) { return element.take(item); }));
      },
      read: function (scalars, at) {
        for (var items = []; at < scalars.length; at += element.width) items.push(element.read(scalars, at));
        return wrap(items);
      },
      write: function (value, scalars) {
        value._items.forEach(function (item) { element.write(item, scalars); });
      },
    };
  }

  ["Int32", "Float", "Time", "Vec2f", "Vec3f", "Color", "Rotation", "String", "Node"].forEach(function (kind) {
    defineList("MF" + kind, types["SF" + kind]);
  });

  // Images

  function SFImage(x, y, comp, array) {
    this._v = [x | 0, y | 0, comp | 0];
    this.array = array;
  }

  ["x", "y", "comp", "array"].forEach(function (name, index) {
    Object.defineProperty(SFImage.prototype, name, {
      get: function () { return this._v[index]; },
      set: function (value) {
        var image = this;
        this._v[index] = name === "array" ? own(types.MFInt32.take(value), function () { touch(image); }) : value | 0;
        touch(this);
      },
    });
  });

  methods(SFImage, { toString: function () { return scalarsOf(types.SFImage, this).join(" "); } });
  global.SFImage = SFImage;
  types.SFImage = {
    take: function (value) { return value ? new SFImage(value.x, value.y, value.comp, value.array) : new SFImage(); },
    read: function (scalars) { return new SFImage(scalars[0], scalars[1], scalars[2], scalars.slice(3)); },
    write: function (image, scalars) {
      scalars.push(image.x, image.y, image.comp);
      for (var i = 0, pixels = image.array._items; i < image.x * image.y; i++) scalars.push(pixels[i] | 0);
    },
  };

  // Matrices. A vector is a row, so the translation is in the last row.

  function VrmlMatrix() {
    for (var row = 0; row < 4; row++) {
      this[row] = [];
      for (var column = 0; column < 4; column++) {
        var given = arguments[4 * row + column];
        this[row][column] = given === undefined ? Number(row === column) : Number(given);
      }
    }
  }

  function buildMatrix(element) {
    var matrix = new VrmlMatrix();
    for (var at = 0; at < 16; at++) matrix[at >> 2][at & 3] = element(at >> 2, at & 3);
    return matrix;
  }

  function cofactor(m, row, column) {
    var a = m[(row + 1) % 4], b = m[(row + 2) % 4], c = m[(row + 3) % 4];
    var i = (column + 1) % 4, j = (column + 2) % 4, k = (column + 3) % 4;
    var minor = a[i] * (b[j] * c[k] - b[k] * c[j]) - a[j] * (b[i] * c[k] - b[k] * c[i]) + a[k] * (b[i] * c[j] - b[j] * c[i]);
    return (row + column) % 2 ? -minor : minor;
  }

  methods(VrmlMatrix, {
    setTransform: function (translation, rotation, scale, scaleOrientation, center) {
      var parts = [translation || new SFVec3f(), rotation || new SFRotation(), scale || new SFVec3f(1, 1, 1),
                   scaleOrientation || new SFRotation(), center || new SFVec3f()];
      var numbers = ask("compose", [[].concat.apply([], parts.map(listOf))]);
      for (var row = 0; row < 4; row++) this[row] = numbers.slice(3 * row, 3 * row + 3).concat(Number(row === 3));
    },
    getTransform: function (translation, rotation, scale) {
      var numbers = ask("decompose", [[].concat(this[0].slice(0, 3), this[1].slice(0, 3), this[2].slice(0, 3), this[3].slice(0, 3))]);
      [[translation, 0], [rotation, 3], [scale, 7]].forEach(function (wanted) {
        if (!wanted[0]) return;
        wanted[0]._v = numbers.slice(wanted[1], wanted[1] + wanted[0]._v.length);
        touch(wanted[0]);
      });
    },
    inverse: function () {
      var m = this;
      var determinant = m[0].reduce(function (sum, n, column) { return sum + n * cofactor(m, 0, column); }, 0);
      return buildMatrix(function (row, column) { return cofactor(m, column, row) / determinant; });
    },
    transpose: function () {
      var m = this;
      return buildMatrix(function (row, column) { return m[column][row]; });
    },
    multRight: function (other) {
      var m = this;
      return buildMatrix(function (row, column) {
        return m[row].reduce(function (sum, n, i) { return sum + n * other[i][column]; }, 0);
      });
    },
    multLeft: function (other) { return other.multRight(this); },
    multVecMatrix: function (vector) {
      var row = new VrmlMatrix(vector[0], vector[1], vector[2], 1).multRight(this)[0];
      return new SFVec3f(row).divide(row[3]);
    },
    multMatrixVec: function (vector) { return this.transpose().multVecMatrix(vector); },
    toString: function () { return [].concat(this[0], this[1], this[2], this[3]).join(" "); },
  });
  global.VrmlMatrix = VrmlMatrix;

  // The browser

  function routeChanger(request) {
    return function (from, out, to, input) { ask(request, [handleOf(from), String(out), handleOf(to), String(input)]); };
  }

  global.print = function () { ask("print", [Array.prototype.join.call(arguments, " ")]); };
  global.TRUE = true;
  global.FALSE = false;
  global.NULL = null;
  global.Browser = {
    getName: function () { return "Cytosol"; },
    getVersion: function () { return ask("version", []); },
    getWorldURL: function () { return ask("url", []); },
    getCurrentSpeed: function () { return ask("pace", [])[0]; },
    getCurrentFrameRate: function () { return ask("pace", [])[1]; },
    createVrmlFromString: function (text) { return types.MFNode.read(ask("create", [String(text)]), 0); },
    createVrmlFromURL: function (urls, node, input) {
      ask("load", [handleOf(node), String(input), scalarsOf(types.MFString, types.MFString.take(urls))]);
    },
    addRoute: routeChanger("addRoute"),
    deleteRoute: routeChanger("deleteRoute"),
    replaceWorld: function (roots) { ask("replace", [scalarsOf(types.MFNode, types.MFNode.take(roots))]); },
    loadURL: function (urls) { ask("follow", [scalarsOf(types.MFString, types.MFString.take(urls))]); },
    setDescription: function (text) { ask("describe", [String(text)]); },
    print: global.print,
    println: global.print,
  };

  // What the host calls

  var fields = Object.create(null);

  function scalarsOf(type, value) {
    var scalars = [];
    type.write(value, scalars);
    return scalars;
  }

  function markChanged(entry) {
    if (!entry.isChanged) changed.push(entry);
    entry.isChanged = true;
  }

  // Changes in place to a node's field are sent together, rather than once for each element.
  function sendEdits() {
    changed = changed.filter(function (entry) {
      if (!entry.handle) return true;
      entry.isChanged = false;
      send(entry.handle, entry.name, entry.value);
      return false;
    });
  }

  function declare(name, typeName, isOutput, scalars) {
    var type = types[typeName];
    var field = (fields[name] = { name: name, type: type });
    var owner = isOutput ? function () { markChanged(field); } : undefined;

    field.owner = owner;
    field.value = own(type.read(scalars, 0), owner);
    Object.defineProperty(global, name, {
      get: function () { return field.value; },
      set: function (value) {
        field.value = own(type.take(value), owner);
        if (owner) owner();
      },
      configurable: true,
    });
  }

  // Returns the eventOuts that were written: a name, its scalars, the next name, and so on.
  function flush() {
    var outputs = [];
    sendEdits();
    changed.splice(0).forEach(function (field) {
      field.isChanged = false;
      outputs.push(field.name, scalarsOf(field.type, field.value));
    });
    return outputs;
  }

  global.__flush = flush;

  global.__declare = function () {
    for (var i = 0; i < arguments.length; i++) declare.apply(null, arguments[i]);
  };

  global.__call = function (name, time) {
    if (typeof global[name] === "function") global[name](time);
    return flush();
  };

  global.__receive = function (name, typeName, scalars, time) {
    var value = types[typeName].read(scalars, 0);
    var handler = global[name];

    // Scripts may not have an exposedField, but some do.
    if (fields[name]) {
      fields[name].value = own(value, fields[name].owner);
      handler = global["set_" + name];
    }
    if (typeof handler === "function") handler(value, time);
    return flush();
  };
})(this);
