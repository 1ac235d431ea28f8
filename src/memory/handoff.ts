import { statSync } from "node:fs";
import { join } from "node:path";
import { errorMessage } from "../store/errors.ts";
import { sha256 } from "../store/hash.ts";
import { loadRedactor } from "../store/redact/redactor.ts";
import { readMemoryFile } from "./files.ts";
import { handoffPage, readHandoffData, type HandoffData } from "./handoff-format.ts";
import { readLedger } from "./ledger.ts";
import { HANDOFF_JSON, HANDOFF_PAGE, type MemoryScope } from "./places.ts";

export type Handoff =
  | { readonly standing: "absent" }
  | { readonly standing: "unapproved"; readonly problem: string }
  /** `data` is absent when an agent wrote only the page. Secrets are masked. */
  | {
      readonly standing: "approved";
      readonly source: string;
      readonly page: string;
      readonly summary: string;
      readonly data?: HandoffData;
    };

const summaryOf = ({ goal, status, nextSteps }: HandoffData): string =>
  [`Goal: ${goal}`, `Status: ${status}`, ...nextSteps.map((step) => `Next: ${step}`)].join(" | ");

/** Of two approved files the newer counts. One that is not approved is never read. */
export async function readHandoff(scope: MemoryScope): Promise<Handoff> {
  const files = [HANDOFF_JSON, HANDOFF_PAGE]
    .flatMap((name) => {
      const stats = statSync(join(scope.root, name), { throwIfNoEntry: false });
      return stats ? [{ ...readMemoryFile(scope, name), time: stats.mtimeMs }] : [];
    })
    .sort((a, b) => b.time - a.time);
  if (files.length === 0) return { standing: "absent" };
  const { name, subject } = files.find(({ standing }) => standing === "trusted") ?? {};
  if (!name || !subject) {
    const problem =
      files[0]?.problem ?? 'The handoff is not approved. The person reviews it with "belay memory review".';
    return { standing: "unapproved", problem };
  }
  const redactor = await loadRedactor(scope.caller, [scope.root]);
  const seen = readLedger(scope).sources[name];
  const known = { standing: "approved", source: seen?.sha256 === sha256(subject.text) ? seen.source : name } as const;
  if (name === HANDOFF_PAGE) {
    const page = redactor.text(subject.text);
    return { ...known, page, summary: page };
  }
  try {
    const data = redactor.data(readHandoffData(subject.text));
    return { ...known, data, page: handoffPage(data), summary: summaryOf(data) };
  } catch (error) {
    return { standing: "unapproved", problem: `Belay cannot use ${name}: ${errorMessage(error)}.` };
  }
}
