import type { Program, Step } from "../step.ts";
import { isKnown, OPAQUE, UNKNOWN, type Stream } from "../text.ts";
import { readOperand, within, writeOperand } from "./file-io.ts";
import { parseOptions } from "./options.ts";

interface PatchOptions {
  /** Leading folders to take off each name. Without it, all are. */
  readonly strip: number | undefined;
  readonly reverse: boolean;
  /** Patched in place of the files that the diff names. */
  readonly file?: string;
}

/** Emits the edits of a unified diff. */
export async function applyDiff(diff: Stream, { strip, reverse, file }: PatchOptions, step: Step): Promise<void> {
  if (!isKnown(diff.text)) return file === undefined ? undefined : writeOperand(file, OPAQUE, step, "edit");
  const { applyPatch, parsePatch, reversePatch } = await import("diff");
  let patches: ReturnType<typeof parsePatch>;
  try {
    patches = parsePatch(diff.text);
  } catch {
    // The real programs forgive wrong line counts, so the named files may still change.
    const names = Array.from(diff.text.matchAll(/^\+\+\+ ([^\t\r\n]+)/gm), ([, name]) => name);
    patches = names.map((name) => ({ oldFileName: name, newFileName: name, oldHeader: "", newHeader: "", hunks: [] }));
  }
  for (const patch of reverse ? reversePatch(patches) : patches) {
    const isRemoval = patch.newFileName === "/dev/null";
    const name =
      file ??
      (isRemoval ? patch.oldFileName : patch.newFileName)
        ?.split("/")
        .slice(strip ?? -1)
        .join("/");
    if (!name) continue;
    const path = step.resolve(name);
    const after = patch.hunks.length > 0 && applyPatch(step.files.read(path)?.text ?? "", patch);
    if (isRemoval) step.emit({ kind: "delete", paths: [path], recursive: false, swept: false });
    else writeOperand(name, { text: after === false ? UNKNOWN : after }, step, "edit");
  }
}

export const patch: Program = async (args, step) => {
  const options = parseOptions(args, {
    valued: ["p", "i", "d", "o", "F", "strip", "input", "directory"],
    flags: ["dry-run", "reverse"],
  });
  if (options.has("dry-run")) return;
  const inner = within(options.value("d", "directory"), step);
  const [file, source = options.value("i", "input") ?? "-"] = options.operands;
  const strip = options.value("p", "strip");
  const how = { strip: strip === undefined ? undefined : Number(strip), reverse: options.has("R", "reverse"), file };
  await applyDiff(readOperand(source, inner), how, inner);
};
