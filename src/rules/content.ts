// What goes into the block: only what the person has approved.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { ADVISORY, CHARACTERS_PER_TOKEN, fitting, statement } from "../memory/advisory.ts";
import { approvedRecords } from "../memory/catalog.ts";
import { pathInside } from "../memory/files.ts";
import { readMemoryMode } from "../memory/mode.ts";
import type { MemoryScope } from "../memory/places.ts";
import type { KnownRecord } from "../memory/record.ts";
import { readTuning } from "../memory/tuning.ts";
import { visible } from "../store/hidden-text.ts";
import { loadRedactor } from "../store/redact/redactor.ts";
import { readSubject, standingOf, type Subject } from "../trust/trust.ts";
import { defuse } from "./block.ts";

export const RULES_FILE = ".agent/rules.md";

const NOTICE = `<!-- Made by "belay rules sync". Change ${RULES_FILE} or the memory, not this block. -->`;
/** What MaaawKit leaves around promoted records. */
const MAAAW_MARKS = /^<!-- maaaw-kit-memory:(?:start|end) -->\n?| <!-- mem_\w+ -->$/gm;
const CONFIDENCE_ORDER = { high: 0, medium: 1, low: 2 };

/** Undefined when the workspace has no rules file. Throws when it is a link out of the workspace. */
export function readRules(scope: MemoryScope): (Subject & { readonly approved: boolean }) | undefined {
  if (!lstatSync(join(scope.root, RULES_FILE), { throwIfNoEntry: false })) return undefined;
  const subject = readSubject(pathInside(scope, RULES_FILE));
  return { ...subject, approved: standingOf(scope.caller, subject) === "trusted" };
}

const lineOf = (record: KnownRecord): string => `- ${defuse(statement(record))} (${record.id})`;

/** Not the digest's order, which moves with each recall and would make the files drift. */
const steadily = (a: KnownRecord, b: KnownRecord): number =>
  CONFIDENCE_ORDER[a.confidence] - CONFIDENCE_ORDER[b.confidence] || b.confirmedAt - a.confirmedAt;

/** `isEmpty` when there is neither a rule nor a record. Throws while the rules file is not approved. */
export async function blockBody(scope: MemoryScope): Promise<{ readonly body: string; readonly isEmpty: boolean }> {
  const rules = readRules(scope);
  if (rules?.approved === false) {
    throw new Error(
      `${RULES_FILE} is not approved as it is now. Read and approve it with "belay trust ${RULES_FILE}".`,
    );
  }
  const own = (await loadRedactor(scope.caller, [scope.root])).text(rules?.text ?? "").replaceAll("\r\n", "\n");
  const records = readMemoryMode(scope) === "off" ? [] : await approvedRecords(scope);
  const promoted = records.filter(({ status, id }) => status === "promoted" && !own.includes(`<!-- ${id} -->`));
  const active = records.filter(({ status }) => status === "active").sort(steadily);
  const memory = fitting(active, readTuning(scope).digestTokenBudget * CHARACTERS_PER_TOKEN, lineOf).join("\n");
  const ruleText = [visible(defuse(own.replace(MAAAW_MARKS, ""))).trim(), promoted.map(lineOf).join("\n")].filter(
    Boolean,
  );
  const sections = [
    ...(ruleText.length > 0 ? ["## Project rules", ...ruleText] : []),
    ...(memory ? ["## Project memory", ADVISORY, memory] : []),
  ];
  return { body: `${[NOTICE, ...sections].join("\n\n")}\n`, isEmpty: sections.length === 0 };
}
