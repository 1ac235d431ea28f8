// What the person does with a record once it is approved.
import { log } from "../guard/log.ts";
import { approvedRecords } from "./catalog.ts";
import { readMemoryFile } from "./files.ts";
import { updateLedger } from "./ledger.ts";
import { amendRecord, type Amendment } from "./maaaw-format.ts";
import type { MemoryScope } from "./places.ts";
import type { KnownRecord } from "./record.ts";
import { saveApproved } from "./save.ts";
import type { Tuning } from "./tuning.ts";

export const UPKEEP = { confirm: "Confirmed", archive: "Archived", promote: "Promoted" } as const;

export type Upkeep = keyof typeof UPKEEP;

export const deservesPromotion = ({ status, confidence, hits }: KnownRecord, tuning: Tuning): boolean =>
  status === "active" && confidence === "high" && hits >= tuning.promoteHitThreshold;

function amendmentOf(step: Upkeep, { status }: KnownRecord): Amendment {
  if (step === "archive") return { status: "archived" };
  return { status: step === "promote" || status === "promoted" ? "promoted" : "active", confirmedAt: Date.now() };
}

async function amend(scope: MemoryScope, record: KnownRecord, amendment: Amendment): Promise<void> {
  const { id, file } = record;
  if (id.startsWith("note_")) {
    return updateLedger(scope, ({ records }) => (records[id] = { ...records[id], ...amendment }));
  }
  const { subject, standing } = readMemoryFile(scope, file);
  if (!subject || standing !== "trusted") throw new Error(`${file} has just changed. Review it first.`);
  const source = record.source === file ? undefined : record.source;
  await saveApproved(scope, { path: subject.path, text: amendRecord(subject.text, amendment), source, backUp: true });
}

/** `confirm` also brings back a stale or archived record. A promoted one becomes a rule at the next `rules sync`. */
export async function keepUp(scope: MemoryScope, step: Upkeep, id: string): Promise<KnownRecord> {
  const [record, twin] = (await approvedRecords(scope)).filter((known) => known.id === id);
  if (!record) throw new Error(`No approved record has the id ${id}. "belay memory list --all" shows them.`);
  if (twin && twin.file !== record.file) throw new Error(`${record.file} and ${twin.file} both have the id ${id}.`);
  const amendment = amendmentOf(step, record);
  await amend(scope, record, amendment);
  await log(scope.caller, { kind: "memory", outcome: "done", summary: `${UPKEEP[step]} ${id}`, workspace: scope.root });
  return { ...record, ...amendment };
}
