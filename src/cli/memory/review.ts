import { resolve } from "node:path";
import * as memory from "../../memory/index.ts";
import { diffChange, formatDiff } from "../../store/diff/diff.ts";
import { errorMessage } from "../../store/errors.ts";
import { visible } from "../../store/hidden-text.ts";
import { loadRedactor, type Redactor } from "../../store/redact/redactor.ts";
import { readSubject } from "../../trust/trust.ts";
import { confirm, hasTerminal, prompt } from "../confirm.ts";
import { oneLine, print, printDiff, printError, printJson, styled } from "../output.ts";
import { localTime } from "../wording.ts";
import { editText } from "./edit.ts";
import type { Answering, Reporting } from "./options.ts";
import { here } from "./records.ts";

/** An approval covers the whole text, so all of it is shown. */
const UNCUT = { maxLines: Infinity, maxLineLength: Infinity };

async function open(): Promise<[memory.MemoryScope, Redactor]> {
  const scope = here();
  return [scope, await loadRedactor(scope.caller, [scope.root])];
}

async function describe(pending: memory.Pending, redactor: Redactor, edited?: string) {
  const { id, name, path, source, time, problem } = pending;
  const diffs = await Promise.all(
    memory.comparisonsOf(pending, edited).map(async (change) => ({
      note: change.note,
      diff: formatDiff(await diffChange(change, redactor, UNCUT)).join("\n"),
    })),
  );
  const warnings = memory.warningsOf(pending, redactor, edited);
  return { id, file: name, path, source, time, problem: edited === undefined ? problem : undefined, warnings, diffs };
}

async function show(pending: memory.Pending, redactor: Redactor, edited?: string): Promise<void> {
  const { id, file, source, time, problem, warnings, diffs } = await describe(pending, redactor, edited);
  print(styled("bold", oneLine(file)), styled("dim", `  ${id}`));
  print(source ? `Proposed by ${oneLine(source)}` : "Found on disk; no hook saw who wrote it", `, ${localTime(time)}`);
  for (const { note, diff } of diffs) {
    print(styled("dim", `(${note})`));
    printDiff(visible(diff));
  }
  for (const warning of warnings) print(styled("yellow", `Warning: ${warning}`));
  if (problem) print(styled("red", problem));
  print(styled("dim", memory.rejectionOf(pending)));
}

/** False when the person quits. */
async function askAbout(pending: memory.Pending, redactor: Redactor): Promise<boolean> {
  let edited: string | undefined;
  await show(pending, redactor);
  for (;;) {
    const answer = (await prompt("(a)ccept, (e)dit, (r)eject, (s)kip or (q)uit? "))?.toLowerCase() ?? "q";
    const chose = (word: string): boolean => answer === word || answer === word.charAt(0);
    if (chose("quit") || chose("skip")) return chose("skip");
    try {
      if (chose("edit")) {
        edited = editText(
          pending.scope.caller,
          edited ?? pending.after,
          pending.name.endsWith(".json") ? ".json" : ".md",
        );
        await show(pending, redactor, edited);
      } else if (chose("accept") || chose("reject")) {
        await (chose("accept") ? memory.acceptPending(pending, edited) : memory.rejectPending(pending));
        print(chose("accept") ? "Accepted.\n" : "Rejected.\n");
        return true;
      }
    } catch (error) {
      printError(errorMessage(error));
    }
  }
}

export async function reviewAll(id: string | undefined, { json }: Reporting): Promise<void> {
  const [scope, redactor] = await open();
  const all = id === undefined ? memory.listPending(scope, redactor) : [memory.findPending(scope, id, redactor)];
  if (json) return printJson(await Promise.all(all.map((pending) => describe(pending, redactor))));
  if (all.length === 0) return print("No memory waits for review.");
  for (const listed of all) {
    // An earlier answer may have changed its file.
    const pending = memory.refreshPending(listed, redactor);
    if (!pending) continue;
    if (!hasTerminal()) await show(pending, redactor);
    else if (!(await askAbout(pending, redactor))) return;
  }
  if (hasTerminal()) return;
  throw new Error(
    'Nothing was decided: there is no terminal to ask in. Use "belay memory accept ID --yes", or "reject".',
  );
}

async function answer(id: string, verb: "Accept" | "Reject", options: Answering, edited?: string): Promise<void> {
  const [scope, redactor] = await open();
  const pending = memory.findPending(scope, id, redactor);
  if (options.json && !options.yes) throw new Error("Nothing was changed: with --json, add --yes to agree.");
  if (!options.json) await show(pending, redactor, edited);
  await confirm(`${verb} it?`, options);
  await (verb === "Accept" ? memory.acceptPending(pending, edited) : memory.rejectPending(pending));
  if (options.json) printJson({ ...(await describe(pending, redactor, edited)), state: `${verb.toLowerCase()}ed` });
  else print(`${verb}ed.`);
}

export const accept = (id: string, options: Answering & { readonly from?: string }): Promise<void> =>
  answer(id, "Accept", options, options.from === undefined ? undefined : readSubject(resolve(options.from)).text);

export const reject = (id: string, options: Answering): Promise<void> => answer(id, "Reject", options);

export interface Proposing extends Answering {
  readonly conversation?: string;
}

/** An agent can run these commands too, though not with `--yes`. So they never prompt: it could answer. */
export const authorOf = ({ yes, conversation }: Proposing): memory.Author => ({
  source: yes ? "the person" : "the command line",
  conversation,
});

export async function finishProposal(proposed: memory.Proposed, options: Answering): Promise<void> {
  if (proposed.kind === "waiting" && options.yes) return answer(proposed.id, "Accept", options);
  if (options.json) printJson({ ...proposed, kind: undefined, state: proposed.kind });
  else if (proposed.kind === "waiting") print(`It waits for the person's review: belay memory review ${proposed.id}`);
  else print(proposed.kind === "known" ? "That is already in memory." : "Kept until the conversation ends.");
}

type AddOptions = Proposing & Pick<memory.Draft, "title" | "type" | "confidence"> & { tag?: string[]; path?: string[] };

export async function add(body: string, options: AddOptions): Promise<void> {
  const { title, type, confidence, tag: tags, path: paths } = options;
  const draft = { body, title, type, confidence, tags, paths };
  await finishProposal(await memory.proposeRecord(here(), draft, authorOf(options)), options);
}
