import * as fc from "fast-check";
import { expect, test } from "vitest";
import { makeSandbox, writeFiles } from "../support/sandbox.js";
import { verdictIn } from "../support/verdicts.js";

const COMMON = [
  "\n",
  "\n",
  "\n\t",
  "\n  ",
  " ",
  "a",
  "a:",
  "b",
  "\\",
  "#",
  "(",
  ")",
  "{",
  "}",
  ",",
  '"',
  "'",
  "=",
  ":",
];

test.each([
  [
    "Makefile",
    "make a",
    "$( $ % ; | := += ifeq ifdef else endif define endef include export $(a) $(call $(eval $(if $(foreach",
  ],
  ["justfile", "just a", ":= {{ }} ` ``` [ ] if else == + / * && :: mod import alias set export @ #!"],
  ["Taskfile.yml", "task a", "tasks: vars: includes: cmds: deps: for: task: - [ ] {{.a}} & * 1"],
  ["mise.toml", "mise run a", "[tasks] [tasks.a] run depends [ ] {{ }} 1"],
  ["package.json", "npm run a -ws", '"scripts": "workspaces": "a": [ ] null 1'],
])("any %s can be judged", async (file, command, pieces) => {
  using sandbox = makeSandbox({ committed: null });
  const texts = fc.array(fc.constantFrom(...COMMON, ...pieces.split(" ")), { maxLength: 40, size: "max" });
  const isJudged = async (parts) => {
    writeFiles(sandbox.workspace, { [file]: parts.join("") });
    const { findings } = await verdictIn(sandbox, command);
    expect(findings.filter(({ rule }) => rule === "check.incomplete")).toEqual([]);
  };
  await fc.assert(fc.asyncProperty(texts, isJudged), { seed: 3, numRuns: 200 });
});
