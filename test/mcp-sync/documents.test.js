// Generated files, as people really save them: each is read right, and nothing outside the changed servers moves.
import * as fc from "fast-check";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { openJson } from "../../src/mcp-sync/documents/json.ts";
import { openToml } from "../../src/mcp-sync/documents/toml.ts";

const RUNS = { seed: 7, numRuns: Number(process.env.BELAY_PROPERTY_RUNS ?? 300) };

const word = fc.oneof(
  fc.constantFrom(
    "npx",
    "José",
    "C:\\Users\\Zoë",
    "// no",
    "# no",
    "/* no */",
    '"',
    "}],",
    "$&",
    "日本😀",
    "a\nb",
    "\x7F",
    "",
  ),
  fc.string({ unit: "grapheme", maxLength: 5 }),
);
const name = fc.constantFrom("docs", "café", "a.b", "my server", "constructor", "7", "mcpServers", "git-hub");
const table = (key, value, maxKeys) => fc.dictionary(key, value, { maxKeys, noNullPrototype: true });
const server = fc.record(
  {
    command: word,
    args: fc.array(word, { maxLength: 3 }),
    env: table(name, word, 3),
    timeout: fc.nat(),
    own: fc.boolean(),
  },
  { requiredKeys: ["command"], noNullPrototype: true },
);
const scene = fc.record({
  servers: table(name, server, 4),
  edits: fc.uniqueArray(fc.tuple(name, fc.option(server, { nil: undefined })), {
    selector: ([key]) => key,
    maxLength: 3,
  }),
  bom: fc.constantFrom("", "\uFEFF"),
  lineEnd: fc.constantFrom("\n", "\r\n"),
  unit: fc.constantFrom("  ", "\t", "    "),
  dice: fc.array(fc.nat(11), { minLength: 40, maxLength: 40 }),
});

/** Draws the choices of layout. `kept` collects, in order, the pieces that no edit may touch. */
function writer({ dice, edits, lineEnd }) {
  let [rolls, comments] = [0, 0];
  const roll = (sides) => dice[rolls++ % dice.length] % sides;
  const kept = [];
  const comment = (mark) => (roll(3) === 0 ? `${mark} note ${++comments}: "é": { [x], ` : "");
  const keep = (text, key) => {
    if (text && !edits.some(([edited]) => edited === key)) kept.push(text.replaceAll("\n", lineEnd));
    return text;
  };
  return { roll, kept, comment, keep };
}

function jsonText(options) {
  const { roll, kept, comment, keep } = writer(options);
  const { servers, unit } = options;
  function group([open, close], items, depth, note = (text) => text) {
    const isFlat = roll(4) === 0;
    const gap = (level) => (isFlat ? " ".repeat(roll(2)) : `${note(comment(" //"))}\n${unit.repeat(level)}`);
    const comma = (at) => (at < items.length - 1 || roll(3) === 0 ? "," : "");
    return open + items.map((item, at) => gap(depth + 1) + item() + comma(at)).join("") + gap(depth) + close;
  }
  function spell(value, depth) {
    if (typeof value !== "object") return JSON.stringify(value);
    const label = (key) => (Array.isArray(value) ? "" : `${JSON.stringify(key)}: `);
    const items = Object.entries(value).map(
      ([key, item]) =>
        () =>
          label(key) + spell(item, depth + 1),
    );
    return group(Array.isArray(value) ? "[]" : "{}", items, depth);
  }
  const entries = Object.entries(servers).map(
    ([key, value]) =>
      () =>
        keep(`${JSON.stringify(key)}: ${spell(value, 2)}`, key),
  );
  const root = [
    roll(2) && (() => keep('"projects": { "/x": { "mcpServers": { "docs": 1.50 } } }')),
    (entries.length > 0 || roll(2)) && (() => `"mcpServers": ${group("{}", entries, 1, keep)}`),
    roll(2) && (() => keep('/* "old": {}, */ "theme" : "caf\\u00e9"')),
  ].filter(Boolean);
  const head = keep(comment("//"));
  const body = root.length > 0 || roll(2) ? group("{}", root, 0, keep) : "";
  return { text: (head && `${head}\n`) + body + "\n".repeat(roll(3)), kept };
}

function tomlText(options) {
  const { roll, kept, comment, keep } = writer(options);
  const string = (text) =>
    /^[^'\p{Cc}]*$/u.test(text) && roll(2) ? `'${text}'` : JSON.stringify(text).replace("\x7F", "\\u007f");
  const key = (...path) =>
    path.map((part) => (/^[\w-]+$/.test(part) && roll(3) ? part : string(part))).join(roll(6) ? "." : " . ");
  function spell(value) {
    if (typeof value !== "object") return typeof value === "string" ? string(value) : String(value);
    if (!Array.isArray(value))
      return `{ ${Object.entries(value)
        .map(([field, item]) => `${key(field)} = ${spell(item)}`)
        .join(", ")} }`;
    return roll(2)
      ? `[${value.map(spell).join(",")}]`
      : `[\n${value.map((item) => `${options.unit}${spell(item)}, ${comment("#")}\n`).join("")}]`;
  }
  const line = (path, value) => `${roll(4) ? "" : options.unit}${key(...path)} = ${spell(value)}${comment(" #")}`;
  const fields = (prefix, value) =>
    Object.entries(value).flatMap(([field, item]) =>
      field === "env" && Object.keys(item).length > 0 && roll(2)
        ? fields([...prefix, field], item)
        : line([...prefix, field], item),
    );
  function headed(named, { env, ...rest }) {
    if (!env || roll(2))
      return [`[${key("mcp_servers", named)}]${comment(" #")}`, ...fields([], { ...rest, ...(env && { env }) })];
    return [
      `[${key("mcp_servers", named)}]`,
      ...fields([], rest),
      "",
      `[ ${key("mcp_servers", named, "env")} ]`,
      ...fields([], env),
    ];
  }
  const servers = Object.entries(options.servers);
  const each = (some, lines) =>
    some.flatMap(([named, value]) => [keep(comment("#")), keep(lines(named, value).join("\n"), named)]);
  const short =
    (...prefix) =>
    (named, value) =>
      roll(2) ? [line([...prefix, named], value)] : fields([...prefix, named], value);
  const forms = [
    () => [
      `mcp_servers = { ${servers.map(([named, value]) => keep(`${key(named)} = ${spell(value)}`, named)).join(" , ")} }`,
    ],
    () => [...each(servers.slice(0, 2), short("mcp_servers")), ...each(servers.slice(2), headed)],
    () => [keep("[mcp_servers]"), ...each(servers.slice(0, 2), short()), ...each(servers.slice(2), headed)],
    () => [
      ...each(servers.slice(0, 1), headed),
      keep("[features]\nbig = 9007199254740993"),
      ...each(servers.slice(1), headed),
    ],
  ];
  const head = roll(2) ? [keep('prompt = """\n[mcp_servers.docs]\né"""\nday = 2027-01-05')] : [];
  const lines = [
    ...head,
    ...forms[Math.min(3, roll(6))](),
    ...(roll(2) ? [keep("# [mcp_servers.old]\n[[hooks.Stop]]\nx=1")] : []),
  ];
  return { text: lines.join("\n") + "\n".repeat(roll(3)), kept };
}

const plain = (value) =>
  JSON.parse(JSON.stringify(value, (_key, item) => (typeof item === "bigint" ? `${item}` : item)));
const isSubsequence = (part, whole) =>
  whole.split("").reduce((at, unit) => at + Number(part[at] === unit), 0) === part.length;

function strictJsonc(text) {
  const errors = [];
  const value = parseJsonc(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  expect(errors).toEqual([]);
  return value ?? {};
}

describe.for([
  ["JSONC", jsonText, openJson, "mcpServers", strictJsonc],
  ["TOML", tomlText, openToml, "mcp_servers", (text) => parseToml(text, { integersAsBigInt: "asNeeded" })],
])("%s", ([, generate, open, section, parse]) => {
  const fileOf = (options) => {
    const { text, kept } = generate(options);
    return { text: options.bom + text.replaceAll("\n", options.lineEnd), kept };
  };
  const read = (text) => ({ [section]: {}, ...plain(parse(text.replace(/^\uFEFF/, ""))) });

  test("any edit gives the servers that were meant, and leaves every other byte", () => {
    const property = fc.property(scene, (options) => {
      const { text, kept } = fileOf(options);
      const document = open(text, section);
      expect(Object.fromEntries(document.servers)).toEqual(options.servers);
      const after = document.edit(new Map(options.edits));
      expect(read(after)).toEqual({
        ...read(text),
        [section]: plain({ ...options.servers, ...Object.fromEntries(options.edits) }),
      });
      kept.reduce((at, piece) => {
        expect(after.slice(at)).toContain(piece);
        return after.indexOf(piece, at) + piece.length;
      }, 0);
      expect(after.startsWith(options.bom + text.slice(options.bom.length, document.span.start))).toBe(true);
      expect(after.endsWith(text.slice(document.span.end))).toBe(true);
      if (text.includes("\r\n")) expect(after).not.toMatch(/(?<!\r)\n|\r(?!\n)/);
    });
    return fc.assert(property, RUNS);
  });

  test("adding servers only inserts text", () => {
    const property = fc.property(scene, (options) => {
      const { text } = fileOf(options);
      const added = options.edits.filter(([key, value]) => value && !Object.hasOwn(options.servers, key));
      const after = open(text, section).edit(new Map(added));
      // The blanks inside an empty object are the one thing that gives way.
      expect(isSubsequence(text.replace(/\{\s+\}/g, "{}"), after)).toBe(true);
      if (added.length === 0) expect(after).toBe(text);
    });
    return fc.assert(property, RUNS);
  });
});

test("a replaced server keeps its comments, and its fields that did not change", () => {
  const json =
    '{"mcpServers": {"a": {\n\t// why\n\t"command": "old", /* here */\n\t"args": ["x", "y"], // pinned\n\t"n": 1.0\n}}}';
  const wanted = new Map([["a", { command: "new", args: ["x", "z"], n: 1 }]]);
  expect(openJson(json, "mcpServers").edit(wanted)).toBe(json.replace("old", "new").replace('"y"', '"z"'));
  const toml = "[mcp_servers.a] # why\ncommand = 'old'  # here\nargs = [\n  'x', # first\n  'y',\n]\nn = 1.0\n";
  expect(openToml(toml, "mcp_servers").edit(wanted)).toBe(toml.replace("'old'", '"new"').replace("'y'", '"z"'));
});

test("of two sections the last counts, as it does for the hosts", () => {
  const document = openJson('{"mcpServers": {"a": 1}, "mcpServers": null}', "mcpServers");
  expect(JSON.parse(document.edit(new Map([["b", {}]])))).toEqual({ mcpServers: { b: {} } });
});
