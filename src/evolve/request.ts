import type { ReviewRequest, ShownFinding } from "../guard/request.ts";
import type { Caller } from "../store/caller.ts";
import { readExactText } from "../store/changes.ts";
import { MASK } from "../store/redact/ranges.ts";
import { loadRedactor, type Redactor } from "../store/redact/redactor.ts";
import type { ShadowChange } from "./shadow.ts";

const linesOf = (text: string): string[] => text.split(/(?<=\n)/);

/** A request holds only masked text. A masked line that the agent leaves as it is can be had from the file. */
function unmask({ path, before = "", after }: NonNullable<ShownFinding["change"]>, redactor: Redactor): ShadowChange {
  if (after === undefined) throw new Error(`The new text of ${path} cannot be known before the step runs.`);
  const present = readExactText(path) ?? "";
  const masked = redactor.text(present, { path });
  const unmarked = (text: string): string => text.replace(/^\uFEFF/, "");
  if (unmarked(masked) !== unmarked(before)) throw new Error(`${path} has changed since the agent asked.`);
  const real = linesOf(present);
  const meanings = Map.groupBy(linesOf(masked).entries(), ([, line]) => line);
  const lines = linesOf(after).map((line) => {
    if (!line.includes(MASK)) return line;
    const known = meanings.get(line)?.shift();
    if (!known) throw new Error(`The change to ${path} adds a secret, which Belay does not keep and so cannot test.`);
    return real[known[0]];
  });
  return { path, after: lines.join("") };
}

/** The writes that a request shows, for a shadow test. Throws when their exact text cannot be had. */
export async function changesOfRequest(caller: Caller, { findings, roots }: ReviewRequest): Promise<ShadowChange[]> {
  const redactor = await loadRedactor(caller, roots);
  const byPath = new Map(findings.flatMap(({ change }) => (change ? [[change.path, change] as const] : [])));
  return [...byPath.values()].map((change) => unmask(change, redactor));
}
