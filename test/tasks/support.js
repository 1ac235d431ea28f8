import { builtInPolicy } from "../../src/engine/policy/layers.ts";
import { busySandbox, testVerdicts, verdictIn } from "../support/verdicts.js";

/** Asks in a busy sandbox, where `notes` is untracked. */
export const WIPE = "rm -rf notes";

export const json = (value) => JSON.stringify(value, undefined, 2);

const linesOf = (text = "") =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** Tests commands, given one a line under each decision, in a busy sandbox with these files committed. */
export function testProject(committed, cases, more = {}) {
  const sandbox = busySandbox({ committed, ...more });
  testVerdicts(sandbox, Object.fromEntries(Object.entries(cases).map(([decision, text]) => [decision, linesOf(text)])));
  return sandbox;
}

export async function routeOf(sandbox, command) {
  const { findings } = await verdictIn(sandbox, command);
  return findings[0]?.route.join(" → ");
}

/** The calls of a program named `show` that analysis meets, in order and in lower case. */
export async function callsOfShow(sandbox, command) {
  const calls = [];
  const spy = { id: "show", onOutput: false, matches: ({ words }) => void calls.push(["show", ...words].join(" ")) };
  const policy = { ...builtInPolicy(), commandRules: (program) => (program === "show" ? [spy] : []) };
  await verdictIn(sandbox, command, { policy });
  return calls;
}
