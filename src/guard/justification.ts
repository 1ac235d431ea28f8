// A change in a protected folder is put before the person only with the agent's reason for it.
import { join } from "node:path";
import * as z from "zod/mini";
import { PROTECTED_FOLDER_RULE } from "../engine/protected/folders.ts";
import type { Finding } from "../engine/verdict.ts";
import type { Answer } from "../hosts/protocol.ts";
import { belayHome } from "../store/caller.ts";
import { sha256 } from "../store/hash.ts";
import { readState, writeState } from "../store/state-file.ts";
import type { Case } from "./case.ts";
import { removeOlderThan } from "./tidy.ts";

/** A file tool has no place for a reason, so the agent writes one to this name, and no such file is made. */
const SUFFIX = ".reason";
const LIFE_MS = 24 * 60 * 60_000;
const FORMAT = { version: 1, schema: z.object({ reason: z.string() }) };

const folderOf = ({ scene }: Case): string => join(belayHome(scene.caller), "reasons");

const fileOf = (item: Case, path: string): string =>
  join(folderOf(item), `${sha256(JSON.stringify([item.conversation.host, item.conversation.id, path]))}.json`);

const refusal = (reason: string): Answer => ({ kind: "deny", reason });

/** The case with its reason, or what to tell an agent that has given none, or has only now given it. */
export async function justify(item: Case, findings: readonly Finding[]): Promise<Case | Answer> {
  const guarded = findings.filter(({ rule }) => rule === PROTECTED_FOLDER_RULE);
  const paths = guarded.flatMap(({ target, change }) => target ?? change?.path ?? []);
  const note = guarded.find(({ change }) => change?.path.endsWith(SUFFIX) && change.before === undefined)?.change;
  const redactor = await item.redactor();
  if (note?.after?.trim()) {
    const reason = redactor.text(note.after.trim().slice(0, 2000));
    writeState(fileOf(item, note.path.slice(0, -SUFFIX.length)), FORMAT, { reason });
    removeOlderThan(folderOf(item), LIFE_MS);
    return refusal("Belay has noted your justification, and made no file of it. Now repeat the change itself.");
  }
  const reason = item.reason ?? paths.map((path) => readState(fileOf(item, path), FORMAT).value?.reason).find(Boolean);
  if (reason && !note) return { ...item, reason };
  await item.log({ kind: "deny", outcome: "denied", findings: guarded, note: "No justification was given." });
  const path = redactor.text(paths[0]?.replace(/\.reason$/, "") ?? "");
  return refusal(
    item.tool.actions.some(({ kind }) => kind === "run")
      ? "Belay did not run this step: it changes a protected folder, which needs a justification. If it is needed, " +
          "repeat it with a comment that says why: `# reason: …`."
      : "Belay did not make this change: it is in a protected folder, which needs a justification. If it is needed, " +
          `write your reason to ${path}${SUFFIX} with your file tool, and then repeat the change.`,
  );
}
