// An agent's write to memory never runs. Belay takes its text for review and writes the file itself once the person
// accepts. So the text reaches no request, log entry or snapshot, and no pause or permission lets it through.
import { existsSync } from "node:fs";
import type { Finding, Verdict } from "../engine/verdict.ts";
import { HOST_NAMES, type Answer } from "../hosts/protocol.ts";
import { memoryScope } from "../memory/places.ts";
import { proposeFile, proposeRecord, type Proposed } from "../memory/propose.ts";
import { errorMessage } from "../store/errors.ts";
import type { Call } from "./call.ts";

const NO_DETOUR = "Do not try to store it another way. Go on with your work.";
const NOT_RUN = "Nothing else in this step was done. If you need the rest, repeat it without the write to memory.";
const UNSEEN =
  "Nothing was stored: the person must see the new text, and Belay cannot work it out from this step. " +
  'Write the whole file with your file tool, or run `belay memory add "…"`.';

/** A removal adds no text, and a file on another machine is not Belay's to write. Both are asked about as usual. */
const isLocalWrite = ({ rule, detail, change }: Finding): boolean =>
  rule === "agent.memory" &&
  change !== undefined &&
  (detail.startsWith("creates") ||
    (detail.startsWith("changes") && change.before !== undefined && existsSync(change.path)));

/** Each file's last text, which is undefined where it is not known. */
function writesOf({ findings }: Verdict): Map<string, string | undefined> {
  // Through a link, a file can be memory and something weightier as well.
  const isOnlyMemory = (path: string): boolean =>
    findings.every(
      ({ rule, change }) => change?.path !== path || /^(?:agent\.(?:memory|instructions)$|secret\.)/.test(rule),
    );
  const paths = findings
    .flatMap((finding) => (isLocalWrite(finding) && finding.change?.path) || [])
    .filter(isOnlyMemory);
  return new Map(
    paths.map((path) => {
      const last = findings.findLast(({ rule, change }) => rule === "agent.memory" && change?.path === path);
      return [path, /, and \d+ more$/.test(last?.detail ?? "") ? undefined : last?.change?.after];
    }),
  );
}

function describe(proposed: Proposed, conversation: string | undefined): string {
  if (proposed.kind === "known") return "That is already in memory.";
  if (proposed.kind === "session") {
    const command = `belay memory recall WORDS --conversation ${conversation}`;
    return `Belay keeps this for this conversation only, and wrote no file. \`${command}\` finds it.`;
  }
  return (
    "Belay has taken this for the person to review, and saves it once they accept it, so do not repeat it. " +
    "Tell them that it waits in the editor and in `belay memory review`."
  );
}

/** Undefined when the call adds nothing to memory. */
export async function takeMemory({ scene, conversation, tool }: Call, verdict: Verdict): Promise<Answer | undefined> {
  const scope = memoryScope(scene.caller, scene.places.workspace[0] ?? scene.cwd);
  const author = { source: HOST_NAMES[conversation.host], agent: conversation.host, conversation: conversation.id };
  const { remembers } = tool;
  const steps = [...writesOf(verdict)].map(
    ([path, text]) =>
      (): Promise<Proposed> =>
        text === undefined ? Promise.reject(new Error(UNSEEN)) : proposeFile(scope, path, text, author),
  );
  if (remembers !== undefined) steps.push(() => proposeRecord(scope, { body: remembers }, author));
  if (steps.length === 0) return undefined;
  const results = new Set<string>();
  for (const step of steps) results.add(await step().then((done) => describe(done, conversation.id), errorMessage));
  const isMore = tool.actions.length > 1 || tool.actions.some(({ kind }) => kind === "run");
  return { kind: "deny", reason: [...results, ...(isMore ? [NOT_RUN] : []), NO_DETOUR].join("\n") };
}
