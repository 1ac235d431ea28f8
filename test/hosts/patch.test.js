import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readPatch } from "../../src/hosts/patch.ts";
import { edit, move, patch, remove, write } from "./support.js";

test.each([
  [["*** Add File: a b.txt", "+x", "+"], [write("a b.txt", "x\n\n")]],
  [
    ["*** Update File: f", "@@ class A", " k", "-a", "+b", "*** End of File"],
    [edit("f", { find: "k\na", replace: "k\nb" })],
  ],
  [
    ["*** Update File: f", "@@", "-a", "@@", "-c", "+d"],
    [edit("f", { find: "a\n", replace: "" }, { find: "c", replace: "d" })],
  ],
  [["*** Update File: f", "@@", "+x"], [write("f", "x\n", "append")]],
  [["*** Update File: f", "*** Move to: g"], [move("f", "g")]],
  [
    ["*** Update File: f", "*** Move to: g", "-a", "+b"],
    [edit("f", { find: "a", replace: "b" }), move("f", "g")],
  ],
  [
    ["  *** Delete File: f  ", "*** Delete File: g"],
    [remove("f"), remove("g")],
  ],
  [["*** Add File: f", "+*** Delete File: g"], [write("f", "*** Delete File: g\n")]],
  [
    ["*** Update File: f", " *** Delete File: g", "+x"],
    [edit("f", { find: "*** Delete File: g", replace: "*** Delete File: g\nx" })],
  ],
  [[], []],
])("%j", (lines, actions) => {
  expect(readPatch(patch(...lines))).toEqual(actions);
  expect(readPatch(patch(...lines).replaceAll("\n", "\r\n"))).toEqual(actions);
});

test("text that is no patch is an error, not an empty list of changes", () => {
  expect(() => readPatch("--- a/f\n+++ b/f\n")).toThrow("unknown format");
});

test("every file of a patch comes out, whatever its lines say", () => {
  const line = fc.oneof(
    fc.string(),
    fc.constantFrom("*** End Patch", "*** Delete File: x", "*** Move to: x", "@@", "+", ""),
  );
  const lines = fc.array(line, { minLength: 1, maxLength: 4 });
  const signed = (sign, texts) => texts.map((text) => sign + text);
  const file = fc.tuple(fc.nat(2), fc.stringMatching(/^\w[\w /.]*\w$/), lines, lines).map(
    ([kind, path, old, next]) =>
      [
        [[`*** Delete File: ${path}`], remove(path)],
        [[`*** Add File: ${path}`, ...signed("+", next)], write(path, `${next.join("\n")}\n`)],
        [
          [`*** Update File: ${path}`, "@@", " k", ...signed("-", old), ...signed("+", next)],
          edit(path, { find: ["k", ...old].join("\n"), replace: ["k", ...next].join("\n") }),
        ],
      ][kind],
  );
  const property = fc.property(fc.array(file, { maxLength: 5 }), (files) => {
    expect(readPatch(patch(...files.flatMap(([text]) => text)))).toEqual(files.map(([, action]) => action));
  });
  return fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a deletion is found after any jumble of lines", () => {
  const line = fc.constantFrom(
    "*** Add File:",
    "*** Update File: f",
    "*** Move to:",
    "*** End Patch",
    "@@",
    "+a",
    "-",
    " ",
    "",
    "\r",
  );
  const property = fc.property(fc.array(line), (lines) => {
    expect(readPatch(patch(...lines, "*** Delete File: last")).at(-1)).toEqual(remove("last"));
  });
  return fc.assert(property, { seed: 1, numRuns: 500 });
});
