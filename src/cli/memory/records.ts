import * as memory from "../../memory/index.ts";
import { thisProcess } from "../../store/caller.ts";
import { loadRedactor } from "../../store/redact/redactor.ts";
import { oneLine, print, printJson, styled } from "../output.ts";
import type { Reporting } from "./options.ts";

export const here = (): memory.MemoryScope => memory.memoryScope(thisProcess());

const LISTED_LENGTH = 100;

export async function list({ all, json }: Reporting & { readonly all?: boolean }): Promise<void> {
  const scope = here();
  const pending = memory.listPending(scope, await loadRedactor(scope.caller, [scope.root]));
  const records = (await memory.approvedRecords(scope)).filter(({ status }) => all || status !== "archived");
  const mode = memory.readMemoryMode(scope);
  const waiting = pending.map(({ id, name, source, problem }) => ({ id, file: name, source, problem }));
  if (json) return printJson({ mode, waiting, records });
  if (mode !== "longterm") print(`The mode is "${mode}". ${memory.MEMORY_MODES[mode]}`);
  if (waiting.length + records.length === 0)
    print('Nothing is remembered here. "belay memory add TEXT" adds a record.');
  for (const { id, file, source } of waiting) {
    const origin = styled("dim", `  ${oneLine(source ?? "found on disk")}`);
    print(id.padEnd(18), styled("yellow", "waiting   "), oneLine(file), origin);
  }
  const tuning = memory.readTuning(scope);
  for (const record of records) {
    const hint = memory.deservesPromotion(record, tuning) ? ", worth promoting" : "";
    const status = styled(record.status === "active" ? "green" : "dim", record.status.padEnd(10));
    const origin = styled("dim", `  ${oneLine(record.source)}${hint}`);
    print(record.id.padEnd(18), status, memory.statement(record, LISTED_LENGTH), origin);
  }
}

export async function find(
  query: string,
  options: Reporting & { limit: number; conversation?: string },
): Promise<void> {
  const found = await memory.recall(here(), query, options);
  if (options.json) printJson(found);
  else print(found.length > 0 ? memory.recalledText(found) : "No approved record matches.");
}

export async function digest({ json }: Reporting): Promise<void> {
  const text = await memory.buildDigest(here());
  if (json) printJson({ digest: text });
  else print(text || "A conversation here is told nothing at its start.");
}

export async function upkeep(step: memory.Upkeep, id: string, { json }: Reporting): Promise<void> {
  const record = await memory.keepUp(here(), step, id);
  if (json) return printJson(record);
  print(`${memory.UPKEEP[step]} ${id}.`, step === "promote" ? ' Run "belay rules sync" to give it to agents.' : "");
}

export async function mode(
  to: memory.MemoryMode | undefined,
  options: Reporting & { everywhere?: boolean },
): Promise<void> {
  const scope = here();
  if (to) await memory.setMemoryMode(scope, to, options.everywhere);
  const now = memory.readMemoryMode(scope);
  if (options.json) printJson({ mode: now });
  else print(`${now}: ${memory.MEMORY_MODES[now]}`);
}
