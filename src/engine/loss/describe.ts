import type { FileState, Loss, LostCommits } from "../verdict.ts";

const NUMBERS = "en-US";

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString(NUMBERS)} ${noun}${count === 1 ? "" : "s"}`;

const GROUPS: readonly (readonly [string, readonly FileState[]])[] = [
  ["with uncommitted changes", ["modified", "staged"]],
  ["never committed", ["untracked"]],
  ["ignored by git", ["ignored"]],
  ["outside the workspace", ["outside"]],
];

function describeFiles({ files, fileCount, partial }: Loss): string[] {
  const groups = GROUPS.flatMap(([label, states]) => {
    const members = files.filter(({ state }) => states.includes(state));
    const lines = members.reduce((sum, file) => sum + (file.lines ?? 0), 0);
    const text = lines > 0 ? `${label} (${counted(lines, "line")})` : label;
    return members.length === 0 ? [] : [{ count: members.length, text }];
  });
  const total = Math.max(fileCount, files.length);
  const all = `${partial ? "at least " : ""}${counted(total, "file")}`;
  if (groups[0]?.count === total) return [`${all} ${groups[0].text}`];
  return total === 0 ? [] : [all, ...groups.map(({ count, text }) => `${count.toLocaleString(NUMBERS)} ${text}`)];
}

export const shortRef = (ref: string): string => ref.replace(/^refs\/(?:heads|tags|remotes)\//, "");

function describeCommits({ ref, count, subject }: LostCommits): string {
  if (ref.startsWith("stash@")) return `${ref} ("${subject}")`;
  if (ref !== ".git") return `${counted(count, "commit")} only on ${shortRef(ref)} ("${subject}")`;
  return count === 0
    ? `the git history (${subject})`
    : `the git history, with ${counted(count, "commit")} on no remote`;
}

const MOST_REFS_NAMED = 3;

/** "14 files, 3 with uncommitted changes (212 lines)" */
export function describeLoss(loss: Loss): string {
  const unnamed = loss.commits.length - MOST_REFS_NAMED;
  const parts = [
    describeFiles(loss).join(", "),
    ...loss.commits.slice(0, MOST_REFS_NAMED).map(describeCommits),
    unnamed > 0 ? `${unnamed} more` : "",
  ];
  return parts.filter((part) => part !== "").join("; ") || "nothing";
}
