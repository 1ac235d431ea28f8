import { join } from "node:path";
import { writeFiles } from "../support/sandbox.js";
import { busySandbox } from "../support/verdicts.js";

/** The workspace in which rules' examples hold: the busy one, with origin/main, `topic`, a local `spike` and a stash. */
export function exampleSandbox() {
  const sandbox = busySandbox();
  const { git, workspace } = sandbox;
  const origin = join(sandbox.root, "origin.git");
  git("init", "--bare", origin);
  git("remote", "add", "origin", origin);
  git("branch", "topic");
  git("push", "--set-upstream", "origin", "main", "topic");
  git("remote", "set-head", "origin", "main");
  git("switch", "--create", "spike");
  writeFiles(workspace, { "spike.txt": "only here\n" });
  git("add", "spike.txt");
  git("commit", "--message", "Spike");
  git("switch", "main");
  writeFiles(workspace, { "README.md": "# Shop, stashed\n" });
  git("stash", "push", "README.md");
  return sandbox;
}

/** One command a line, from a template in which backslashes are plain text. */
export const lines = (strings) =>
  strings.raw[0]
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
