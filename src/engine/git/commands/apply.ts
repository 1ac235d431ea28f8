import { readInputs } from "../../programs/file-io.ts";
import { parseOptions } from "../../programs/options.ts";
import { applyDiff } from "../../programs/patch.ts";
import type { Note } from "../../step.ts";
import { isKnown } from "../../text.ts";
import type { GitCall, GitCommands } from "../call.ts";
import { restoreFiles } from "./restore.ts";

interface DiffNote extends Note {
  readonly paths: readonly string[];
}

const TOPIC = "git diff";

/** A step hands on the uncommitted changes to these paths as a patch. */
export function noteDiff(paths: readonly string[], { step }: GitCall): void {
  const made: DiffNote = { topic: TOPIC, paths };
  if (step.captured) step.history.add(made);
}

/** `git diff | git apply -R` is a discard. With the patch in a file, that file still holds the changes. */
async function apply(args: readonly string[], call: GitCall): Promise<void> {
  const options = parseOptions(args, { valued: ["p", "C"], flags: ["reverse", "check", "cached"] });
  const diff = call.step.history.recall(TOPIC).at(-1)?.note as DiffNote | undefined;
  const readsPipe = options.operands.every((operand) => operand === "-") && !isKnown(call.step.stdin.text);
  const reverse = options.has("R", "reverse");
  if (options.has("check", "cached", "stat")) return;
  if (diff && readsPipe && reverse)
    return restoreFiles({ paths: diff.paths, index: false, overlay: false }, options, call);
  await applyDiff(
    readInputs(options.operands, call.step, true),
    { strip: Number(options.value("p") ?? 1), reverse },
    call.step,
  );
}

export const applyCommands: GitCommands = { apply };
