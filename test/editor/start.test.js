import { execFile } from "node:child_process";
import { chmodSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { makeSandbox, writeFiles } from "../support/sandbox.js";

test(
  "npm start goes on in the terminal when no window comes up, and leaves the home alone",
  { timeout: 180_000 },
  async () => {
    using sandbox = makeSandbox({ committed: null });
    writeFiles(sandbox.root, { "bin/code": "#!/bin/sh\nexit 1\n" });
    chmodSync(join(sandbox.root, "bin/code"), 0o755);
    const env = { ...sandbox.env, DISPLAY: "none", PATH: join(sandbox.root, "bin") + delimiter + sandbox.env.PATH };
    const cwd = join(import.meta.dirname, "../..");
    const { stdout } = await promisify(execFile)(process.execPath, ["scripts/start.ts"], { cwd, env });
    expect(stdout).toContain("No window came up");
    const both = "drafts/ holds launch-plan.md and pricing.md.";
    expect(stdout.match(/^drafts\/ (holds|is gone).*/gm)).toEqual([both, "drafts/ is gone.", both]);
    expect(readdirSync(sandbox.home).sort()).toEqual([".gitconfig", "work"]);
  },
);
