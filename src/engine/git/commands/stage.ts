import { parseOptions } from "../../programs/options.ts";
import type { Step } from "../../step.ts";
import { isKnown } from "../../text.ts";
import { type GitCall, type GitCommands, isOn, note } from "../call.ts";
import { filesOf } from "../ignored.ts";
import type { Reach } from "../notes.ts";
import { everything, parsePathspec, type Pathspec, pathspecTexts } from "../pathspec.ts";
import type { Repository } from "../repository.ts";
import { mayBeSecret } from "../secrets.ts";
import { changesIn, isReached } from "../change.ts";
import { workingTree } from "../working-tree.ts";

function stageSecrets(paths: readonly string[], step: Step): void {
  for (const path of paths) if (mayBeSecret(path, step)) step.emit({ kind: "read", path, use: "stage" });
}

/** The files that a folder or a pattern takes in. */
async function filesReached(pathspec: Pathspec, reach: Reach, repository: Repository, step: Step): Promise<string[]> {
  const tree = await workingTree(
    repository,
    { scope: pathspec.scope, others: reach !== "tracked", edits: false },
    step,
  );
  const isNew = ({ working }: { working: string }): boolean => working !== "same" && working !== "absent";
  const widened = reach === "untracked" && tree.ignoreRulesChanged ? "ignored" : reach;
  const reached = changesIn(tree, pathspec).filter((change) => isReached(change, widened) && isNew(change));
  return filesOf(reached, step);
}

async function add(args: readonly string[], call: GitCall): Promise<void> {
  const { step } = call;
  const options = parseOptions(args, {
    valued: ["chmod", "pathspec-from-file"],
    flags: ["dry-run", "force", "all", "update", "patch", "interactive", "edit", "intent-to-add", "refresh"],
  });
  const texts = pathspecTexts(options.operands, options, call);
  const repository = call.repository();
  if (isOn(options, "dry-run", "n") || options.has("refresh")) return;
  stageSecrets(
    texts.filter(isKnown).map((text) => step.resolve(text)),
    step,
  );
  if (!repository || (texts.length === 0 && !options.has("A", "all", "u", "update"))) return;
  const selection = parsePathspec(texts, call, repository);
  const reach = options.has("u", "update") ? "tracked" : isOn(options, "force", "f") ? "ignored" : "untracked";
  if (selection.scope.some((path) => step.files.type(path) === "folder")) {
    stageSecrets(await filesReached(selection, reach, repository, step), step);
  }
  // These take in only some of the changes, or none.
  if (options.has("p", "patch", "i", "interactive", "e", "edit", "N", "intent-to-add")) return;
  note(call, { kind: "stage", selection, reach });
}

function commit(args: readonly string[], call: GitCall): void {
  const { step } = call;
  const options = parseOptions(args, {
    valued: [
      "m",
      "F",
      "C",
      "c",
      "t",
      "message",
      "file",
      "author",
      "date",
      "fixup",
      "squash",
      "trailer",
      "cleanup",
    ].concat(["template", "reuse-message", "reedit-message", "pathspec-from-file"]),
    attached: ["S", "u"],
    flags: ["all", "amend", "include", "only", "dry-run", "patch", "allow-empty"],
  });
  const repository = call.repository();
  if (!repository || options.has("dry-run", "short", "porcelain", "long")) return;
  const texts = pathspecTexts(options.operands, options, call);
  stageSecrets(
    texts.filter(isKnown).map((text) => step.resolve(text)),
    step,
  );
  const named = texts.length > 0 ? parsePathspec(texts, call, repository) : undefined;
  const selection = options.has("a", "all") ? everything(repository) : named;
  if (selection && !options.has("p", "patch")) note(call, { kind: "stage", selection, reach: "tracked" });
  note(call, {
    kind: "commit",
    selection: options.has("i", "include") ? undefined : named,
    amend: options.has("amend"),
  });
}

export const stageCommands: GitCommands = { add, stage: add, commit };
