import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { judge } from "../../src/engine/index.ts";
import { builtInPolicy } from "../../src/engine/policy/layers.ts";
import { diskFacts, findPlaces } from "../../src/workspace/index.ts";
import { makeSandbox, writeFiles } from "./sandbox.js";

/** The verdict on a command, or on a list of actions, in a sandbox. Nothing is run. */
export function verdictIn(sandbox, command, { shell = "bash", cwd = sandbox.workspace, env, level, ...more } = {}) {
  const caller = { env: { ...sandbox.env, ...env }, cwd, platform: process.platform };
  const deadline = performance.now() + 20_000;
  return judge(Array.isArray(command) ? command : [{ kind: "run", command, shell }], {
    ...caller,
    places: findPlaces(caller, [sandbox.workspace]),
    facts: diskFacts(caller, deadline),
    policy: builtInPolicy(level),
    deadline,
    ...more,
  });
}

/**
 * A workspace with something of every kind. Committed and clean: README.md, docs/, src/index.ts. Modified:
 * src/cart.ts. Untracked: src/draft.ts, notes/. Ignored: .env, data/dev.sqlite, dist/, node_modules/, debug.log.
 * Outside: ~/Documents (also through the link `papers`), ~/.ssh. `committed` and `homeFiles` add to it.
 */
export function busySandbox({ committed, unsaved, homeFiles } = {}) {
  const sandbox = makeSandbox({
    committed: {
      ".gitignore": ".env\ndata/\ndist/\nnode_modules/\n*.log\npapers\n",
      ".env.example": "API_KEY=\n",
      "README.md": "# Shop\n",
      "docs/guide.md": "# Guide\n",
      "src/index.ts": "export {};\n",
      "src/cart.ts": "export const cart = [];\n",
      ...committed,
    },
    unsaved: {
      "src/cart.ts": "export const cart = [1];\nexport const total = 1;\n",
      "src/draft.ts": "export const draft = true;\n",
      "notes/todo.md": "- pay\n",
      ".env": "API_KEY=not-a-real-key-0123456789\n",
      "data/dev.sqlite": "rows",
      "dist/index.js": "0;\n",
      "node_modules/left/index.js": "0;\n",
      "debug.log": "started\n",
      ...unsaved,
    },
    homeFiles: {
      "Documents/thesis.txt": "Chapter one\n",
      "Documents/taxes/2025.csv": "1,2\n",
      "Pictures/cat.png": "cat",
      ".ssh/id_ed25519": "not a real key\n",
      ".ssh/id_ed25519.pub": "ssh-ed25519 AAAA\n",
      ...homeFiles,
    },
  });
  symlinkSync(join(sandbox.home, "Documents"), join(sandbox.workspace, "papers"));
  writeFiles(sandbox.temp, { "scratch/old.txt": "old\n" });
  return sandbox;
}

/**
 * One test for each command in `{ allow: [...], ask: [...], deny: [...] }`. An ask that only says the check failed
 * does not count. The sandbox is removed afterwards.
 */
export function testVerdicts(sandbox, cases, options) {
  afterAll(() => sandbox.remove());
  for (const [decision, commands] of Object.entries(cases)) {
    test.each(commands.map((command) => [command]))(`${decision}: %s`, async (command) => {
      const verdict = await verdictIn(sandbox, command, options);
      const said = verdict.findings.map(({ rule, detail }) => `${rule}: ${detail}`).join("\n");
      expect(verdict.decision, said).toBe(decision);
      expect(said).not.toContain("check.incomplete");
    });
  }
}

/** One command to a line. `⏎` stands for a line end inside one, `´` for a backtick and `＄` for a dollar sign. */
export const commands = (strings) =>
  strings.raw[0]
    .trim()
    .split(/\s*\n\s*/)
    .map((line) => line.replaceAll("⏎", "\n").replaceAll("´", "`").replaceAll("＄", "$"));
