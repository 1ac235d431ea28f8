import { lstatSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { makeSandbox } from "../support/sandbox.js";

/** `sh check.sh` passes unless the identity says "rude". */
export function agentProject({ committed, unsaved } = {}) {
  const box = makeSandbox({
    committed: {
      "Personality/Identity.md": "I am kind.\n",
      "check.sh": "echo checking\n! grep rude Personality/Identity.md\n",
      ".gitignore": "node_modules\n.env\n",
      ...committed,
    },
    unsaved,
  });
  onTestFinished(box.remove);
  const propose = (fields) => {
    const file = join(box.root, "proposal.json");
    writeFileSync(file, JSON.stringify({ evolutionSummary: "Be brief", ...fields }));
    return file;
  };
  return { ...box, propose, caller: { env: box.env, cwd: box.workspace, platform: process.platform } };
}

/** Every file and link below the folder, git's own included. */
export function treeOf(folder) {
  return Object.fromEntries(
    readdirSync(folder, { withFileTypes: true }).map((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return [entry.name, treeOf(path)];
      return [entry.name, entry.isFile() ? [lstatSync(path).mode, readFileSync(path, "latin1")] : readlinkSync(path)];
    }),
  );
}
