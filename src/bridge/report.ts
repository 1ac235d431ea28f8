// What a worker is asked, and how its answer is read.
import { briefOf, isWriteMode } from "./modes.ts";
import type { Order } from "./record.ts";

const SECTIONS = [
  "Status (one word: success, partial or failed)",
  "Summary",
  "Assumptions",
  "Changed files",
  "Verification run",
  "Findings or implementation notes",
  "Needs review",
];

export function promptFor({ mode, task, oracle }: Order): string {
  return [
    `You are a worker in a copy of a repository. The person's uncommitted changes are staged in it. ${briefOf(mode)}`,
    isWriteMode(mode)
      ? "Change files only in this folder, and leave your changes uncommitted: they become a patch that a person reviews."
      : "Change nothing. You may run one plain reading command at a time, with no pipe or redirect.",
    "Never commit, push or publish. Never read, print or change secrets. Never weaken a test. " +
      "Belay refuses such steps; when it does, do not look for another route.",
    ...(oracle === undefined ? [] : [`Your work will be checked with: ${oracle}`]),
    `# Task\n\n${task}`,
    `# Answer\n\nEnd with a report that has these "##" sections:\n${SECTIONS.map((name) => `- ${name}`).join("\n")}`,
  ].join("\n\n");
}

/** The worker's own account, which proves nothing. */
export interface Report {
  readonly status: "success" | "partial" | "failed" | "unknown";
  /** By lower-cased heading. */
  readonly sections: Readonly<Record<string, string>>;
}

export function readReport(text: string): Report {
  const parts = text.split(/^## +/m).slice(1);
  const sections = Object.fromEntries(
    parts.map((part) => {
      const [heading = "", ...lines] = part.split(/\r?\n/);
      return [heading.trim().toLowerCase(), lines.join("\n").trim()];
    }),
  );
  const word = /[a-z]+/.exec(sections.status?.toLowerCase() ?? "")?.[0];
  return { status: word === "success" || word === "partial" || word === "failed" ? word : "unknown", sections };
}
