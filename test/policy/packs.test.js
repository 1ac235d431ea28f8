import { readFileSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import { generatedFiles, readPacks } from "../../scripts/rule-reference.ts";
import { READ_ONLY, workerManifest } from "../../src/engine/manifest/manifest.ts";
import { PACKS } from "../../src/engine/policy/packs.ts";
import { verdictIn } from "../support/verdicts.js";
import { exampleSandbox } from "./sandbox.js";

const packs = readPacks();
const rules = packs.flatMap((pack) => pack.rules);
const sandbox = exampleSandbox();
afterAll(() => sandbox.remove());

const MANIFESTS = { "read-only": [READ_ONLY], "write job": [workerManifest(true, sandbox.temp)] };

async function raisedBy(example, level, under) {
  const action = example.kind
    ? example
    : { kind: "run", shell: "bash", ...(example.command ? example : { command: example }) };
  const { findings } = await verdictIn(sandbox, [action], { level, manifests: MANIFESTS[under] });
  return findings.map(({ rule }) => rule);
}

test("every pack is switched on, and no two rules share an id", () => {
  const ids = rules.map(({ id }) => id).sort();
  expect(PACKS.flatMap((pack) => pack.rules.map(({ id }) => id)).sort()).toEqual(ids);
  expect(new Set(ids).size).toBe(ids.length);
});

test.each(Object.entries(generatedFiles()))("%s is current (npm run rules)", (path, text) => {
  const stored = readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
  expect(stored.replaceAll("\r\n", "\n")).toBe(text);
});

// No short command makes the check itself fail; the engine's own tests bring that about.
const exemplified = rules.filter(({ id }) => !id.startsWith("check."));

test("every rule has examples of both kinds", () => {
  const lacking = exemplified.filter(({ examples }) => examples.match.length === 0 || examples.pass.length === 0);
  expect(lacking.map(({ id }) => id)).toEqual([]);
});

describe.each(exemplified)("$id", ({ id, atStrict, examples }) => {
  const level = atStrict ? "strict" : "standard";
  const rows = (list) => list.map((example) => [JSON.stringify(example), example]);

  test.each(rows(examples.match))("is raised by %s", async (_, example) => {
    expect(await raisedBy(example, level, examples.under)).toContain(id);
  });

  test.each(rows(examples.pass))("is not raised by %s", async (_, example) => {
    const raised = await raisedBy(example, level, examples.under);
    expect(raised).not.toContain(id);
    expect(raised).not.toContain("check.incomplete");
  });
});
