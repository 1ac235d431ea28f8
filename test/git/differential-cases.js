import * as fc from "fast-check";

// Every generated path is relative and stays inside the workspace: these commands are really run.
const FILES = ["a.txt", "b.txt", "src/c.txt", "src/d e.txt", "src/deep/f.txt", "new.txt", "src/new.txt", "side.txt"];
const IGNORED = ["local.cfg", "data/rows.db", "src/local.cfg"];
const FOLDERS = ["src", "src/deep", "notes", "data", "inner"];
const REVISIONS = ["HEAD", "HEAD~1", "main", "side", "origin/main", "v1"];

const pick = (...values) => fc.constantFrom(...values);
const words = (...parts) =>
  fc
    .tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part)))
    .map((all) => all.flat().filter(Boolean).join(" "));
const some = (...flags) => fc.shuffledSubarray(flags);
const quoted = (paths) => pick(...paths.map((path) => `'${path}'`));

const file = quoted([...FILES, ...IGNORED, "notes/n.txt", ".gitignore"]);
const folder = quoted(FOLDERS);
const path = fc.oneof(file, folder);
const pathspec = fc.oneof(path, pick(".", ":/", "'*.txt'", "'src/*'", ". ':!src'", "'*.cfg'"));
const revision = pick(...REVISIONS);
const branch = pick("main", "side", "work", "extra");
const git = pick("git", "git", "git", "git", "git -C src");

const saving = fc.oneof(
  words("git add", pick("-A", ".", "-u", "-f .", "src")),
  words("git commit -qm Save", pick("", "-a", "-a --amend", "src")),
  words("git stash", pick("", "-u", "-a", "-k", "push src", "pop", "apply")),
  words("git", pick("branch extra", "tag v2", "switch -c extra", "push -q origin HEAD", "merge side")),
  words("git", pick("switch", "checkout", "checkout --detach"), branch),
  words("git reset", pick("", "--soft"), revision),
  words("git rm", pick("--cached -r", "--cached -rf"), pathspec),
  words("git mv", pick("", "-f"), path, fc.oneof(path, pick("moved"))),
  words("mv", path, fc.oneof(path, pick("moved"))),
  words("cp -r", path, fc.oneof(path, pick("copy"))),
  words(pick("echo x >", "echo x >>", ": >"), file),
);

const destroying = fc.oneof(
  words(git, "reset", pick("--hard", "--hard", "--merge", "--keep"), revision),
  words(git, "checkout", pick("", "-f"), fc.oneof(pick(""), revision), "--", pathspec),
  words(git, pick("checkout -f", "switch --discard-changes", "checkout -B side", "switch -C main"), branch),
  words(git, "restore", some("-S", "-W"), pick("", "", "-s side", "-s HEAD~1"), pathspec),
  words(
    git,
    "clean -f",
    some("-d", "-f"),
    pick("", "-x", "-X"),
    pick("", "", "-e notes"),
    fc.oneof(pick(""), pathspec),
  ),
  words(git, "rm -r", pick("", "-f"), pathspec),
  words("git stash", pick("drop", "drop stash@{1}", "clear")),
  words(
    "git",
    fc.oneof(words("branch -D", branch), words(pick("branch -f", "branch -M"), branch, branch), pick("tag -d v1")),
  ),
  words("git", pick("checkout-index -af", "read-tree --reset -u side", "update-ref -d refs/heads/side")),
  words("rm", pick("-f", "-rf"), fc.oneof(path, pick("*", "src/*", "*.txt", ".git", "inner/.git"))),
  words("find", pick(".", "src"), pick("-name '*.txt'", "-name '*.cfg'"), pick("-delete", "-exec rm {} +")),
  words("git ls-files", pick("-z", "-zo", "-zm"), "| xargs -0 rm -f"),
);

export const command = fc
  .tuple(
    fc.array(fc.oneof(saving, saving, destroying), { maxLength: 2 }),
    fc.oneof(destroying, destroying, destroying, saving),
  )
  .map(([before, last]) => [...before, last].join(" && "));

/** What the person has done to each file before the command runs. */
export const edits = fc.array(
  fc.record({
    path: pick(...FILES, ...IGNORED, "notes/n.txt", "inner/i.txt"),
    how: pick("write", "write", "write", "stage", "stage-and-write", "delete", "hide"),
  }),
  { minLength: 3, maxLength: 8 },
);
