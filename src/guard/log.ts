import type { AuditEvent } from "../store/audit/entry.ts";
import type { Caller } from "../store/caller.ts";

/** Loads the log's writer on first use, as it brings the redaction rules with it. */
export async function log(caller: Caller, event: AuditEvent): Promise<void> {
  const { recordEvent } = await import("../store/audit/record.ts");
  await recordEvent(caller, event);
}
