// What an update does with each file.
import { hasHash, savedLike } from "../endings.ts";
import { folded, parentsOf } from "../limits.ts";
import { localBytes, type Local } from "../local.ts";
import { each, type Progress } from "../progress.ts";
import { textOf, treeFile, type Tree, type TreeFile } from "../tree.ts";
import type { Bases } from "./bases.ts";
import { isManaged } from "./manifest.ts";
import { mergeTexts } from "./merge.ts";

export interface Step {
  readonly file: string;
  readonly type: "add" | "update" | "merge" | "delete" | "conflict" | "preserved" | "unchanged";
  readonly reason: string;
  /** What is written. */
  readonly result?: TreeFile;
}

type Outcome = Omit<Step, "file">;

export interface Sides {
  readonly local: Local;
  readonly baseline: ReadonlyMap<string, string>;
  readonly incoming: Tree;
  readonly bases: Bases;
}

const UNCHANGED: Outcome = { type: "unchanged", reason: "the same on both sides" };
const conflict = (reason: string): Outcome => ({ type: "conflict", reason });

/** A file whose line endings were converted here keeps them. */
function convertedLike(incoming: TreeFile, data: Buffer): TreeFile {
  const [text, model] = [textOf(incoming.data), textOf(data)];
  return text === undefined || model === undefined ? incoming : treeFile(savedLike(text, model), incoming.executable);
}

async function merge(file: string, data: Buffer, base: string, theirs: TreeFile, bases: Bases): Promise<Outcome> {
  const [ours, incoming] = [textOf(data), textOf(theirs.data)];
  if (ours === undefined || incoming === undefined) return conflict("changed on both sides, and not text");
  const original = await bases.find(file, base);
  if (original === undefined) return conflict("changed on both sides, and the base is not known");
  const merged = mergeTexts(ours, original, incoming);
  if ("problem" in merged) return conflict(`changed on both sides, and ${merged.problem}`);
  if (merged.text === ours) return { type: "preserved", reason: "already holds the incoming change" };
  return { type: "merge", reason: "merged with your edits", result: treeFile(merged.text, theirs.executable) };
}

async function decideFile(file: string, { local, baseline, incoming, bases }: Sides): Promise<Outcome> {
  const [hash, base, theirs] = [local.entries.get(file)?.content, baseline.get(file), incoming.get(file)];
  if (hash === theirs?.sha256) return UNCHANGED;
  const isSameUpstream = theirs ? theirs.sha256 === base || hasHash(theirs.data, base) : base === undefined;
  const data = hash === base ? undefined : localBytes(local, file);
  if (hash === undefined) {
    if (base === undefined) return { type: "add", reason: "new", result: theirs };
    return isSameUpstream
      ? { type: "preserved", reason: "deleted here" }
      : conflict("deleted here and changed upstream");
  }
  if (data && hasHash(data, theirs?.sha256)) return UNCHANGED;
  const isEdited = data !== undefined && !hasHash(data, base);
  if (isSameUpstream)
    return isEdited ? { type: "preserved", reason: base ? "edited here" : "your own file" } : UNCHANGED;
  if (!isEdited) {
    if (!theirs) return { type: "delete", reason: "removed upstream" };
    return { type: "update", reason: "untouched here", result: data ? convertedLike(theirs, data) : theirs };
  }
  if (base === undefined) return conflict("differs, and no manifest says which side changed");
  return theirs ? merge(file, data, base, theirs, bases) : conflict("edited here and removed upstream");
}

/** Finds what of the person's own stands where a file would go. `gone` is what the update removes. */
export function openObstacles({ entries }: Local, gone: ReadonlySet<string>): (file: string) => string | undefined {
  const staying = [...entries].filter(([path]) => !gone.has(path));
  const byFold = new Map(staying.map(([path]) => [folded(path), path]));
  return (file) => {
    for (const path of [...parentsOf(file), file]) {
      const kind = gone.has(path) ? undefined : entries.get(path)?.kind;
      const twin = kind ? undefined : byFold.get(folded(path));
      if (twin !== undefined) return `${twin} differs from it only in case`;
      if (kind && kind !== (path === file ? "file" : "folder")) return `${path} is a ${kind} here`;
    }
    return undefined;
  };
}

/** The deleted files, and the folders that they leave empty. */
export function removedBy({ entries }: Local, steps: readonly Step[]): Set<string> {
  const deleted = new Set(steps.filter(({ type }) => type === "delete").map(({ file }) => file));
  const emptied = new Set([...deleted].flatMap(parentsOf));
  for (const path of entries.keys()) {
    if (!deleted.has(path) && (entries.get(path)?.kind !== "folder" || !emptied.has(path))) {
      for (const parent of parentsOf(path)) emptied.delete(parent);
    }
  }
  return new Set([...deleted, ...emptied]);
}

export async function decideSteps(sides: Sides, progress?: Progress): Promise<Step[]> {
  const { local, baseline, incoming } = sides;
  const isFile = (path: string): boolean => local.entries.get(path)?.kind === "file";
  const files = [...new Set([...incoming.keys(), ...[...local.entries.keys()].filter(isFile)])]
    .filter(isManaged)
    .sort();
  const steps: Step[] = [];
  await each("Comparing", files, progress, async (file) => {
    const inTheWay = local.entries.has(file) && !isFile(file);
    steps.push({
      file,
      ...(inTheWay ? { type: "add", reason: "new", result: incoming.get(file) } : await decideFile(file, sides)),
    });
  });
  const obstacleTo = openObstacles(local, removedBy(local, steps));
  return steps.map((step) => {
    const obstacle = step.result && obstacleTo(step.file);
    if (!obstacle) return step;
    const isNews = incoming.get(step.file)?.sha256 !== baseline.get(step.file);
    return { file: step.file, type: isNews ? "conflict" : "preserved", reason: obstacle };
  });
}
