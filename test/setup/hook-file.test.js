import * as fc from "fast-check";
import { getNodeValue } from "jsonc-parser";
import { describe, expect, test } from "vitest";
import { HOST_IDS } from "../../src/hosts/protocol.ts";
import { addEntries, findOurs, originOf, removeEntries } from "../../src/setup/hook-file.ts";
import { parseJsonc } from "../../src/setup/jsonc.ts";
import { registrationOf } from "../../src/setup/registrations.ts";

const caller = { env: { HOME: "/home/a b" }, cwd: "/", platform: "linux" };
const claude = registrationOf("claude-code", caller);
const valueOf = (text) => structuredClone(getNodeValue(parseJsonc(text)));
const roundTrip = (text, registration) =>
  removeEntries(addEntries(text, registration), registration, originOf(text, registration));

function tokensOf(value, trailingComma) {
  if (typeof value !== "object" || value === null) return [JSON.stringify(value)];
  const isList = Array.isArray(value);
  const items = Object.entries(value).map(([key, item]) => [
    ...(isList ? [] : [JSON.stringify(key), ":"]),
    ...tokensOf(item, trailingComma),
    ",",
  ]);
  return [isList ? "[" : "{", ...items.flat().slice(0, trailingComma ? undefined : -1), isList ? "]" : "}"];
}

/** Settings with other people's hooks, and any blanks and comments between any two tokens. */
function settingsFor({ section, entries }) {
  const neighbour = fc.constantFrom(
    { command: "lint" },
    { matcher: "Bash", hooks: [{ command: "a // b" }] },
    { hooks: [] },
  );
  const events = fc.dictionary(
    fc.constantFrom("Other", ...entries.map(({ event }) => event)),
    fc.array(neighbour, { maxLength: 2 }),
  );
  const settings = fc.record(
    { theme: fc.string(), [section]: events, version: fc.constant(1), more: fc.jsonValue({ maxDepth: 1 }) },
    { requiredKeys: [] },
  );
  const gaps = fc.array(
    fc.constantFrom("", "", " ", "\n", "\n  ", "\n\t", "\n\n", " // a, }\n", "/* ], */", "\n  // b\n  "),
    { minLength: 1, maxLength: 17 },
  );
  return fc
    .tuple(settings, gaps, fc.boolean(), fc.boolean(), fc.boolean())
    .map(([value, between, trailingComma, bom, crlf]) => {
      const text = ["", ...tokensOf(value, trailingComma)]
        .map((token, at) => token + between[at % between.length])
        .join("");
      return (bom ? "\uFEFF" : "") + (crlf ? text.replaceAll("\n", "\r\n") : text);
    });
}

describe.each(HOST_IDS)("%s", (host) => {
  const registration = registrationOf(host, caller);

  test("adding twice changes nothing, and removing gives back the bytes, for any layout", () => {
    const property = fc.property(settingsFor(registration), (text) => {
      const added = addEntries(text, registration);
      expect(findOurs(parseJsonc(added), registration)).toHaveLength(registration.entries.length);
      expect(addEntries(added, registration)).toBe(added);
      if (text.includes("\r\n")) expect(added).not.toMatch(/(?<!\r)\n/);
      expect(roundTrip(text, registration)).toBe(text);
    });
    return fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test.each([undefined, "", "\n", "\uFEFF", "// only a comment", "/* a */\r\n", "{}", "{ }\n", "{\n}", "\uFEFF{}\r\n"])(
    "the file %j comes back as it was",
    (text) => expect(roundTrip(text, registration)).toBe(text),
  );
});

test("entries take the file's own indentation, after the neighbours and their comments", () => {
  const before = '{\n\t"hooks": {\n\t\t"Stop": [\n\t\t\t{ "hooks": [] } // mine\n\t\t]\n\t}\n}\n';
  expect(addEntries(before, claude)).toContain(
    '\t\t\t{ "hooks": [] }, // mine\n\t\t\t{\n\t\t\t\t"hooks": [\n\t\t\t\t\t{\n',
  );
});

test("of two equal keys, the one that hosts read gets the entries", () => {
  const added = addEntries('{"hooks": {}, "hooks": {"Other": []}}', claude);
  expect(Object.keys(JSON.parse(added).hooks)).toEqual([
    "Other",
    "PreToolUse",
    "PostToolUse",
    "SessionStart",
    "Stop",
    "SessionEnd",
  ]);
});

test("a changed entry is mended where it stands, and a doubled one is dropped", () => {
  const settings = valueOf(addEntries("{}", claude));
  const [ours] = structuredClone(settings.hooks.PreToolUse);
  const later = { hooks: [{ command: "later" }] };
  Object.assign(settings.hooks.PreToolUse[0].hooks[0], { timeout: 5, statusMessage: "Checking" });
  settings.hooks.PreToolUse.push(later, ours);
  expect(valueOf(addEntries(JSON.stringify(settings), claude)).hooks.PreToolUse).toEqual([
    { matcher: "*", hooks: [{ ...ours.hooks[0], statusMessage: "Checking" }] },
    later,
  ]);
});

test("an entry narrowed to one tool is widened, without touching a handler that shares its group", () => {
  const settings = valueOf(addEntries("{}", claude));
  const [ours] = settings.hooks.PreToolUse;
  settings.hooks.PreToolUse = [{ matcher: "Bash", hooks: [...ours.hooks, { command: "mine" }] }];
  expect(valueOf(addEntries(JSON.stringify(settings), claude)).hooks.PreToolUse).toEqual([
    { matcher: "Bash", hooks: [{ command: "mine" }] },
    ours,
  ]);
});

test("removal does not pull the next entry up into a comment", () => {
  const handler = JSON.stringify({ hooks: [claude.handler("stop")] });
  const text = `{"hooks": {"Stop": [ // note\n ${handler}, {"hooks": []}]}}`;
  expect(valueOf(removeEntries(text, claude, originOf("{}", claude)))).toEqual({ hooks: { Stop: [{ hooks: [] }] } });
});

test.each([
  ['{\n"a": 1\n"b": 2}', "line 3 is not valid JSON (comma expected)"],
  ['{"hooks": {', "line 1 is not valid JSON"],
  ["[]", "its content is not a JSON object"],
  ['{"hooks": []}', '"hooks" is not a JSON object'],
  ['{"hooks": {"Stop": "x"}}', '"hooks.Stop" is not a JSON array'],
])("%j is refused", (text, message) => {
  expect(() => addEntries(text, claude)).toThrow(message);
});
