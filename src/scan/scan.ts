import { statSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import type { Caller } from "../store/caller.ts";
import { sha256 } from "../store/hash.ts";
import { discover, type Discovery } from "./discover.ts";
import { acceptedRecord, examine, unreadableFile, type Examined } from "./examine.ts";
import { rankOf, type ScannedFile, type ScanReport } from "./model.ts";
import { openPluginCheck } from "./plugins.ts";
import { openSession, type Session } from "./session.ts";

/** Skills bring such files along. They go by name, since one planted zero byte would make any text look binary. */
const ASSET =
  /\.(?:png|jpe?g|gif|webp|ico|bmp|pdf|ttf|otf|woff2?|zip|t?gz|mp[34]|wav|docx|xlsx|pptx|pyc|wasm|sqlite|db|DS_Store)$/i;

function record({ seen }: Session, { file, subject, history }: Examined): void {
  if (!subject || !history || file.kind === "memory") return;
  const { text } = subject;
  if (file.findings.length === 0) {
    if (history.seen?.text !== text) seen.write(file.name, acceptedRecord(file, text, history.standing !== "unknown"));
  } else if (!seen.isKnown) seen.write(file.name, { sha256: sha256(text), approved: false, objections: [] });
}

/** With `remember`, what raises nothing becomes the state against which later changes are noticed. */
export async function examineAll(session: Session, { files, gaps }: Discovery, remember: boolean): Promise<ScanReport> {
  const scanned: ScannedFile[] = gaps.map(({ name, problem }) =>
    unreadableFile({ name, kind: "settings" }, `${problem}.`),
  );
  const plugins = await openPluginCheck(session);
  for (const candidate of files.filter(({ name }) => !ASSET.test(name))) {
    const examined = plugins.amend(await examine(session, candidate));
    if (remember) record(session, examined);
    // The editor's other extensions share the thread.
    if (scanned.push(examined.file) % 16 === 0) await setImmediate();
  }
  scanned.push(...plugins.rest());
  if (remember) session.seen.markKnown();
  scanned.sort((a, b) => rankOf(a.findings[0]) - rankOf(b.findings[0]) || (a.name < b.name ? -1 : 1));
  return { root: session.root, files: scanned };
}

/** Examines everything in the folder that steers agents. Runs nothing from it and writes nothing. */
export async function scanFolder(caller: Caller, folder: string): Promise<ScanReport> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${folder} is not a folder.`);
  const session = await openSession(caller, folder);
  return examineAll(session, await discover(session.root, caller.platform), false);
}
