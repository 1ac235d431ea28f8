// The words that the command line and the editor share.
import type { Status } from "./compare.ts";
import type { Step } from "./plan.ts";
import type { ServerReview } from "./review.ts";

export const STATUS_WORDS: Readonly<Record<Status, string>> = {
  new: "new",
  same: "same",
  conflict: "conflict",
  "not-portable": "not portable",
};

export const describeStep = ({ status, action }: Step): string =>
  status === "conflict" ? `conflict, ${action === "replace" ? "replaced" : "kept"}` : STATUS_WORDS[status];

export const APPROVAL_WORDS = {
  trusted: "approved",
  changed: "changed since you approved it",
  unknown: "not yet approved",
} as const;

export const cautionsOf = ({ placeholders, findings, warnings }: ServerReview): string[] => [
  ...placeholders.map((placeholder) => `Placeholder: ${placeholder}.`),
  ...findings.map(
    ({ rule, decision, detail, reason }) =>
      `${decision === "deny" ? "Denied" : "Risky"}: ${detail}. ${reason} [${rule}]`,
  ),
  ...warnings,
];

export const afterFix = (variables: readonly string[], backup: string): string =>
  `Set ${variables.join(", ")} in your environment. Backup ${backup} holds the values. Replace any that was ever committed.`;
