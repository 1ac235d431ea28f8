import { diffChange, formatDiff } from "../../store/diff/diff.ts";
import { loadRedactor } from "../../store/redact/redactor.ts";
import {
  describeStep,
  type FileStep,
  nameOfStep,
  type RestorePlan,
  textsOfStep,
  titleOfPlan,
  type UndoScope,
} from "../../undo/index.ts";
import { oneLine, print, printDiff, styled } from "../output.ts";
import { count, localTime } from "../wording.ts";

const MOST_DIFFS = 20;
const MOST_ARRIVALS = 50;
const DIFF_LINES = { replaced: 200, other: 10 };

export interface Preview {
  readonly id: string;
  readonly title: string;
  readonly time: string;
  readonly files: readonly {
    readonly path: string;
    readonly name: string;
    readonly action: FileStep["action"];
    readonly description: string;
    /** From now to the restored text, with secrets masked. */
    readonly diff?: string;
  }[];
  readonly git: readonly string[];
  readonly obstacles: RestorePlan["obstacles"];
}

export async function previewOf(scope: UndoScope, plan: RestorePlan): Promise<Preview> {
  const redactor = await loadRedactor(scope.caller, plan.snapshot.workspace);
  const withText = plan.files.filter(
    ({ path, entry, stats }) => (stats?.isFile() || "size" in entry) && !path.includes("/.git/"),
  );
  // What overwrites or removes something matters more than what only comes back.
  const compared = withText.toSorted((one, other) => Number(!one.stats) - Number(!other.stats)).slice(0, MOST_DIFFS);
  const diffs = new Map<FileStep, string>();
  for (const step of compared) {
    const texts = await textsOfStep(scope, plan, step);
    if (typeof texts === "string") continue;
    const maxLines = step.action === "replace" ? DIFF_LINES.replaced : DIFF_LINES.other;
    diffs.set(step, formatDiff(await diffChange(texts, redactor, { maxLines })).join("\n"));
  }
  return {
    id: plan.snapshot.id,
    title: titleOfPlan(plan),
    time: new Date(plan.snapshot.time).toISOString(),
    files: plan.files.map((step) => ({
      path: step.path,
      name: nameOfStep(plan, step),
      action: step.action,
      description: describeStep(step),
      diff: diffs.get(step),
    })),
    git: plan.git.map(({ description }) => redactor.text(description)),
    obstacles: plan.obstacles,
  };
}

/** Every path that is overwritten or removed is named. Of those that only come back, the first few are. */
export function printPreview({ id, title, time, files, git, obstacles }: Preview): void {
  print(styled("bold", oneLine(title)), styled("dim", `  (snapshot ${id}, ${localTime(time)})`));
  const unlisted = new Set(files.filter(({ action, diff }) => action === "create" && !diff).slice(MOST_ARRIVALS));
  for (const file of files) {
    if (unlisted.has(file)) continue;
    print(styled("bold", oneLine(file.name)), ` ${oneLine(file.description)}`);
    if (file.diff) printDiff(file.diff);
  }
  if (unlisted.size > 0) print(`${count(unlisted.size, "more path comes", "more paths come")} back`);
  for (const description of git) print(oneLine(description));
  for (const { path, reason } of obstacles) print(styled("red", oneLine(`${path} cannot be restored: ${reason}`)));
}
