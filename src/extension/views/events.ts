import { concerns, viewOf, type Folders } from "../../guard/view.ts";
import type { AuditEntry } from "../../store/audit/entry.ts";
import { readLog, type LogPage, type LogQuery } from "../../store/audit/read.ts";
import type { Caller } from "../../store/caller.ts";

/** One thing that happened. The entries of a request (asked, decided, snapshotted) make one event. */
export type ActivityEvent = AuditEntry;

/** Takes and gives newest first. */
export function mergeEntries(entries: readonly AuditEntry[]): ActivityEvent[] {
  const events = new Map<string | number, ActivityEvent>();
  for (const entry of entries) {
    const key = entry.request ?? entry.seq;
    events.set(key, { ...entry, ...events.get(key) });
  }
  return [...events.values()];
}

const OUTCOMES: Readonly<Record<AuditEntry["outcome"], readonly [label: string, icon: string]>> = {
  pending: ["Asked", "question"],
  queued: ["Queued", "inbox"],
  delegated: ["Left to the agent's own prompt", "arrow-right"],
  approved: ["Approved", "check"],
  allowed: ["Went ahead", "trash"],
  denied: ["Denied", "circle-slash"],
  expired: ["Not answered", "clock"],
  granted: ["Granted", "unlock"],
  revoked: ["Revoked", "lock"],
  done: ["Done", "circle-small-filled"],
  failed: ["Failed", "warning"],
};

export function describeOutcome({ kind, outcome }: ActivityEvent): { readonly label: string; readonly icon: string } {
  if (kind === "deny") return { label: "Denied by policy", icon: "shield" };
  if (kind === "loss" && outcome === "failed") return { label: "Went ahead without a snapshot", icon: "warning" };
  if (kind === "restore" && outcome === "done") return { label: "Restored", icon: "discard" };
  const [label, icon] = OUTCOMES[outcome];
  return { label, icon };
}

/** Entries that name no workspace, such as a pause, concern every window. */
function concernsFolders(caller: Caller, folders: Folders): (entry: AuditEntry) => boolean {
  const view = viewOf(caller, folders);
  return ({ workspace }) => !workspace || concerns(view, { roots: [workspace], project: workspace, cwd: workspace });
}

/** Other workspaces' entries are passed over, up to this many pages of them, so that the view never stalls. */
const MOST_PAGES = 10;

/** About `limit` of the newest entries for the folders, and whether the log goes further back. */
export async function readEntries(
  caller: Caller,
  folders: Folders,
  query: LogQuery & { readonly limit: number },
): Promise<{ readonly entries: AuditEntry[]; readonly hasOlder: boolean }> {
  const isWanted = concernsFolders(caller, folders);
  let entries: AuditEntry[] = [];
  let before: number | undefined = Infinity;
  for (let pages = 0; before !== undefined && entries.length < query.limit && pages < MOST_PAGES; pages++) {
    const page: LogPage = await readLog(caller, { ...query, before });
    entries = entries.concat(page.entries.filter(isWanted));
    before = page.next;
  }
  return { entries, hasOlder: before !== undefined };
}
