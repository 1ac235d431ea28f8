// The hook's everyday path imports only schedule.ts, and the rest of this through `await import()`.
export { findSnapshot, isUndone, listSnapshots } from "./catalog.ts";
export {
  describeStep,
  type FileStep,
  isEmptyPlan,
  nameOfStep,
  narrowPlan,
  type RestorePlan,
  titleOfPlan,
} from "./change.ts";
export { runUndoWork } from "./conversations.ts";
export type { Snapshot } from "./format.ts";
export { planConversationUndo, planNewestLoss, planRestore } from "./plan.ts";
export { restore, type RestoreResult } from "./restore.ts";
export type { UndoScope } from "./scope.ts";
export { isLarge, takeSnapshot, whyNoUndo } from "./snapshot.ts";
export { textsOfStep } from "./texts.ts";
export { findVanished } from "./vanished.ts";
