// What Belay itself knows about records. It lies outside the workspace, so that no record sets its own rank or source.
import * as z from "zod/mini";
import { readState, updateState } from "../store/state-file.ts";
import { workspaceStatePath, type MemoryScope } from "./places.ts";
import { STATUSES } from "./record.ts";

const schema = z.object({
  /** By the record's id. A status or date is kept here for a note, whose file has no place for one. */
  records: z.record(
    z.string(),
    z.partial(z.object({ hits: z.number(), status: z.enum(STATUSES), confirmedAt: z.number() })),
  ),
  /** By the file's name. It holds only for the text with this hash. */
  sources: z.record(z.string(), z.object({ sha256: z.string(), source: z.string() })),
});

type Ledger = z.infer<typeof schema>;

const FORMAT = { version: 1, schema };

const pathOf = (scope: MemoryScope): string => workspaceStatePath(scope, "ledger.json");

export const readLedger = (scope: MemoryScope): Ledger =>
  readState(pathOf(scope), FORMAT).value ?? { records: {}, sources: {} };

export async function updateLedger(scope: MemoryScope, change: (ledger: Ledger) => void): Promise<void> {
  await updateState(pathOf(scope), FORMAT, (ledger = { records: {}, sources: {} }) => {
    change(ledger);
    return ledger;
  });
}
