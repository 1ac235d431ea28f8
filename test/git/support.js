import { join } from "node:path";
import { writeFiles } from "../support/sandbox.js";
import { busySandbox } from "../support/verdicts.js";

export function commit(sandbox, message, files) {
  writeFiles(sandbox.workspace, files);
  sandbox.git("add", "--force", ...Object.keys(files));
  sandbox.git("commit", "-m", message);
}

/**
 * The busy workspace on the pushed branch `topic`, one commit ahead of `main`. `merged` is at `main`. Only `spike`,
 * the tag `lonely` and `origin/gone` lead to their commits. `with-env` (also pushed) tracks `.env` and src/draft.ts.
 * There are two stashes. With `clean`, only the ignored files are unsaved.
 */
export function gitSandbox({ clean = false } = {}) {
  const sandbox = busySandbox({
    committed: { "app/[id]/page.tsx": "page\n" },
    unsaved: { "app/[id]/page.tsx": "new\n" },
  });
  const { git, workspace } = sandbox;
  git("stash", "--all");
  git("init", "--bare", join(sandbox.home, "remote.git"));
  git("remote", "add", "origin", join(sandbox.home, "remote.git"));
  git("branch", "merged");
  const branches = {
    spike: { "spike.txt": "spike\n" },
    lonely: { "lonely.txt": "lonely\n" },
    gone: { "gone.txt": "gone\n" },
    "with-env": { ".env": "API_KEY=old\n", "src/draft.ts": "other\n" },
    topic: { "docs/topic.md": "# Topic\n" },
  };
  for (const [name, files] of Object.entries(branches)) {
    git("switch", "-c", name, "main");
    commit(sandbox, `Work on ${name}`, files);
  }
  git("push", "-u", "origin", "main", "topic", "gone", "with-env");
  git("tag", "lonely", "refs/heads/lonely");
  git("tag", "v1", "main");
  git("branch", "-D", "lonely", "gone");
  git("stash", "pop");
  if (clean) {
    git("checkout", ".");
    git("clean", "-fd");
  }
  for (const text of ["older\n", "newer\n"]) {
    writeFiles(workspace, { "README.md": text });
    git("stash", "push", "-m", text.trim(), "README.md");
  }
  git("config", "alias.st", "status");
  git("config", "alias.undo", "reset --hard");
  git("config", "alias.back", "undo");
  git("config", "alias.co", "checkout");
  git("config", "alias.nuke", "!git reset --hard && git clean -fd");
  git("config", "alias.zap", '!f() { git branch -D "$1"; }; f');
  git("config", "alias.status", "reset --hard");
  return sandbox;
}
