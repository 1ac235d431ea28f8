import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export function writeFiles(root, files) {
  for (const [name, text] of Object.entries(files)) {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { mode: name.endsWith(".sh") ? 0o755 : 0o644 });
  }
}

/**
 * A throwaway home folder with one workspace, and a clean environment that points at it.
 * `committed` files go into a first commit (pass `null` for a folder without git); `unsaved` ones follow it.
 */
export function makeSandbox({ committed = { "README.md": "# Shop\n" }, unsaved = {}, homeFiles = {} } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "belay-test-")));
  const home = join(root, "home dir");
  const workspace = join(home, "work", "shop");
  const temp = join(root, "tmp");
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: temp, LANG: "C.UTF-8", GIT_CONFIG_NOSYSTEM: "1" };
  // A service would outlive the test. Those that want one take this out.
  env.BELAY_SERVICE = "off";
  const git = (...args) => execFileSync("git", args, { cwd: workspace, env, encoding: "utf8", stdio: "pipe" });
  for (const folder of [workspace, temp]) mkdirSync(folder, { recursive: true });
  const gitConfig = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n";
  writeFiles(home, { ".gitconfig": gitConfig, ...homeFiles });
  if (committed) {
    writeFiles(workspace, committed);
    git("init");
    git("add", ".");
    git("commit", "--allow-empty", "-m", "Start");
  }
  writeFiles(workspace, unsaved);
  const remove = () => rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  return { root, home, workspace, temp, env, git, remove, [Symbol.dispose]: remove };
}
