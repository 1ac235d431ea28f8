import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { guarded, launch } from "./support.js";

const INSTALL_MS = 600_000;

/** With the developer's own settings, which name their registry and cache. */
async function npm(cwd, ...args) {
  const { exitCode, stdout, stderr } = await launch("npm", [...args, "--prefer-offline", "--no-audit"], { cwd });
  expect(exitCode, stderr).toBe(0);
  return stdout;
}

/** The project's files as a clone would have them, so that packing does not rebuild `dist` under other tests. */
function copyProject({ root }) {
  const copy = join(root, "project");
  const listed = execFileSync("git", ["ls-files", "-zco", "--exclude-standard"], { encoding: "utf8" }).split("\0");
  for (const name of listed.filter((path) => path && existsSync(path))) cpSync(name, join(copy, name));
  return copy;
}

async function expectWorks(box, source) {
  const prefix = join(box.root, "elsewhere");
  mkdirSync(prefix);
  await npm(prefix, "install", "--prefix", prefix, "--allow-git=all", source);
  const belay = (args, input) =>
    launch(join(prefix, "node_modules/.bin/belay"), args, { cwd: box.workspace, env: box.env, input });
  // Each language's reader must have come along.
  const commands = [
    ["ls"],
    ["rm -rf notes"],
    [`python3 -c "import shutil; shutil.rmtree('notes')"`],
    [`ruby -e "require 'fileutils'; FileUtils.rm_rf('notes')"`],
    ["--shell", "powershell", "Remove-Item -Recurse notes"],
  ];
  const checks = await Promise.all(commands.map((args) => belay(["check", "--json", ...args])));
  const rules = checks.map(({ stdout }) => JSON.parse(stdout).findings.map(({ rule }) => rule));
  expect(rules).toEqual([[], ...commands.slice(1).map(() => ["fs.unsaved-work"])]);
  const hook = join(prefix, "node_modules/belay-guard/dist/hook.js");
  expect((await box.call("rm -rf ~", { hook })).kind).toBe("deny");
}

test("belay check works installed from npm pack", { timeout: INSTALL_MS }, async () => {
  const box = guarded();
  const project = copyProject(box);
  symlinkSync(resolve("node_modules"), join(project, "node_modules"));
  const tarball = (await npm(project, "pack")).trim().split("\n").at(-1);
  const packed = execFileSync("tar", ["-tzf", tarball], { cwd: project, encoding: "utf8" });
  expect(packed).not.toMatch(/^package\/(?:src|test|scripts)\//m);
  await expectWorks(box, join(project, tarball));
});

// npm installs every development dependency for it, and builds.
test.runIf(process.env.BELAY_SLOW_TESTS === "1")(
  "belay check works installed from a git URL",
  { timeout: INSTALL_MS },
  async () => {
    const box = guarded();
    const project = copyProject(box);
    for (const args of [["init"], ["add", "."], ["commit", "-m", "Release"]]) box.git("-C", project, ...args);
    await expectWorks(box, `git+${pathToFileURL(project)}`);
  },
);
