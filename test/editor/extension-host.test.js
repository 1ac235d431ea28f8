import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { hasEditor } from "../support/editor.js";
import { makeSandbox, writeFiles } from "../support/sandbox.js";

const CHECKOUT = join(import.meta.dirname, "../..");

// @vscode/test-electron hands its own environment on to the editor, so it is called from a process with a clean one.
const RUN_TESTS = 'import { runTests } from "@vscode/test-electron"; await runTests(JSON.parse(process.argv[1]));';

test.skipIf(!hasEditor())("the extension-host suite passes in a multi-root window", { timeout: 300_000 }, async () => {
  using sandbox = makeSandbox({
    unsaved: { "drafts/plan.md": "The only copy\n" },
    homeFiles: {
      "work/api/drafts/plan.md": "The only copy\n",
      "work/elsewhere/drafts/plan.md": "The only copy\n",
    },
  });
  const workspace = { folders: [{ path: "shop" }, { path: "api" }], settings: { "belay.desktopNotifications": false } };
  writeFiles(sandbox.home, { "work/both.code-workspace": JSON.stringify(workspace) });
  const options = {
    vscodeExecutablePath: join(CHECKOUT, "test/support/editor-executable.js"),
    extensionDevelopmentPath: CHECKOUT,
    extensionTestsPath: join(import.meta.dirname, "extension-host-suite.cjs"),
    launchArgs: [
      join(sandbox.home, "work/both.code-workspace"),
      `--user-data-dir=${join(sandbox.root, "user-data")}`,
      `--extensions-dir=${join(sandbox.root, "extensions")}`,
    ],
  };
  const args = ["--input-type=module", "--eval", RUN_TESTS, JSON.stringify(options)];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: CHECKOUT, env: sandbox.env }).catch(
    (error) => expect.fail(error.stdout + error.stderr),
  );
  expect(stdout).toMatch(/All [1-9]\d* extension-host tests passed/);
});
