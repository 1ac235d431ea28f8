import * as fc from "fast-check";
import { expect, test } from "vitest";
import { diffChange, formatDiff } from "../../src/store/diff/diff.ts";
import { loadRedactor } from "../../src/store/redact/redactor.ts";

const redactor = await loadRedactor({ env: {}, cwd: "/", platform: "linux" });
const diff = (before, after, options, path = "a.txt") => diffChange({ path, before, after }, redactor, options);
const shown = async (...args) => formatDiff(await diff(...args));
const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index + 1)}\n`).join("");

test("shows each change with three lines around it", async () => {
  const after = lines(20, (n) => ({ 2: "two", 19: "nineteen" })[n] ?? n);
  expect((await shown(lines(20, String), after)).join("|")).toBe(
    "@@ -1,5 +1,5 @@| 1|-2|+two| 3| 4| 5|@@ -16,5 +16,5 @@| 16| 17| 18|-19|+nineteen| 20",
  );
});

test.each([
  ["a new file", undefined, "a\n", ["@@ -0,0 +1,1 @@", "+a"]],
  ["a removed file", "a\n", undefined, ["@@ -1,1 +0,0 @@", "-a"]],
  ["no change", "a\n", "a\n", []],
  ["line endings", "a\r\n", "a\n", ["@@ -1,1 +1,1 @@", "-a", "\\ CRLF", "+a"]],
  ["the last newline", "a\n", "a", ["@@ -1,1 +1,1 @@", "-a", "+a", "\\ no newline at end of file"]],
])("%s", async (_, before, after, expected) => expect(await shown(before, after)).toEqual(expected));

test("a changed secret is a changed line", async () => {
  expect(await shown("A=1\nB=old\n", "A=1\nB=new\n", {}, ".env")).toEqual([
    "@@ -1,2 +1,2 @@",
    " A=[REDACTED]",
    "-B=[REDACTED]",
    "+B=[REDACTED]",
  ]);
});

test("says what it leaves out", async () => {
  expect(await shown("", "abcdef\nb\nc\nd\n", { maxLines: 2, maxLineLength: 4 })).toEqual([
    "@@ -0,0 +1,2 @@",
    "+abcd",
    "\\ 2 more characters",
    "+b",
    "\\ 2 more changed lines are not shown",
  ]);
});

test("applying the hunks to the old text gives the new one", () => {
  const text = fc.array(fc.constantFrom(..."aaabbcdefghijk".split("")), { maxLength: 40, size: "max" });
  const property = fc.asyncProperty(text, text, async (before, after) => {
    const { hunks } = await diff(...[before, after].map((side) => side.map((line) => `${line}\n`).join("")));
    const rows = hunks.flatMap((hunk) => hunk.lines);
    const removed = new Set(rows.filter(({ kind }) => kind === "removed").map(({ oldLine }) => oldLine));
    const rebuilt = before.filter((_, index) => !removed.has(index + 1));
    for (const row of rows.filter(({ kind }) => kind === "added")) rebuilt.splice(row.newLine - 1, 0, row.text);
    expect(rebuilt).toEqual(after);
    for (const row of rows.filter(({ oldLine }) => oldLine)) expect(row.text).toBe(before[row.oldLine - 1]);
  });
  return fc.assert(property, { seed: 7, numRuns: 300 });
});

test.each([
  ["every tenth line", String, (n) => (n % 10 ? n : `new ${n}`), 10_000],
  ["every line", String, (n) => `new ${n}`, 100_000],
  ["one of many equal lines", () => "x", (n) => (n === 500 ? "y" : "x"), 1],
])("100,000 lines, changing %s", async (_, before, after, changed) => {
  const result = await diff(lines(100_000, before), lines(100_000, after));
  expect(result).toMatchObject({ added: changed, removed: changed });
  expect(result.hunks.flatMap((hunk) => hunk.lines).length).toBeLessThanOrEqual(2000);
});
