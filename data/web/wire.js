// The values of docs/protocol.md. A list is an array, and an object is a Ref.

export class Ref {
  constructor(id) {
    this.id = id;
  }
}

const TOKEN = /"(?:[^"\\]|\\.)*"|[{}]|[^{},| ]+/g;
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

function readBytes(run) {
  return decoder.decode(Uint8Array.from(run.slice(1).split("~"), (hex) => parseInt(hex, 16)));
}

function readToken(token) {
  if (token[0] === '"') {
    return token.slice(1, -1).replace(/\\(.)|(?:~[0-9A-F]{2})+/g,
      (run, escaped) => escaped || readBytes(run));
  }
  return token[0] === "#" ? new Ref(Number(token.slice(1))) : Number(token);
}

export function readValues(text) {
  const open = [[]];

  for (const token of text.match(TOKEN) || []) {
    if (token === "{") open.unshift([]);
    else if (token === "}") open[1].push(open.shift());
    else open[0].push(readToken(token));
  }
  return open[0];
}

function writeBytes(run) {
  return Array.from(encoder.encode(run),
    (byte) => `~${byte.toString(16).toUpperCase().padStart(2, "0")}`).join("");
}

export function write(value) {
  if (value instanceof Ref) return `#${value.id}`;
  if (Array.isArray(value)) return `{${value.map(write).join(", ")}}`;
  if (typeof value === "number") {
    return Number.isSafeInteger(value) ? String(value) : value.toExponential();
  }
  return `"${value.replace(/\0/g, "").replace(/["\\]/g, "\\$&").replace(/[^ -}]+/g, writeBytes)}"`;
}

// From {{name, value}, ...}.
export function readFields(pairs = []) {
  const fields = Object.create(null);

  for (const [name, value] of pairs) fields[name] = value;
  return fields;
}
