// An update's steps, summed up for its JSON report and for the person.
import type { Preview } from "../preview.ts";
import type { Step } from "./decide.ts";
import type { Conflict } from "./manifest.ts";

export const ofType = (steps: readonly Step[], ...types: Step["type"][]): Step[] =>
  steps.filter(({ type }) => types.includes(type));

export function reportOf(steps: readonly Step[], conflicts: readonly Conflict[]): object {
  const actions = ofType(steps, "add", "update", "merge", "delete").map(({ type, file, reason }) => ({
    type: type === "merge" ? "update" : type,
    file,
    reason,
  }));
  const preserved = ofType(steps, "preserved").map(({ file, reason }) => ({ file, reason }));
  const unchanged = ofType(steps, "unchanged").length;
  const summary = { actions: actions.length, conflicts: conflicts.length, preserved: preserved.length, unchanged };
  return { summary, actions, conflicts, preserved };
}

const COUNTED: Readonly<Record<Step["type"], string>> = {
  add: "to add",
  update: "to update",
  merge: "to merge",
  delete: "to remove",
  conflict: "in conflict",
  preserved: "left as yours",
  unchanged: "unchanged",
};

export function planLines(steps: readonly Step[]): Preview["sections"] {
  const counts = [...Map.groupBy(steps, ({ type }) => type)].map(([type, { length }]) => `${length} ${COUNTED[type]}`);
  const listed = (heading: string, type: Step["type"]) => ({
    heading,
    items: ofType(steps, type).map(({ file, reason }) => ({ name: file, note: reason })),
  });
  return [
    { heading: "Plan", items: [{ name: "Files", note: counts.join(", ") || "none" }] },
    listed("Conflicts: your file stays", "conflict"),
    listed("Left as they are", "preserved"),
  ].filter(({ items }) => items.length > 0);
}
