// Writing memory that the person has approved.
import { chmodSync, existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { applyChanges, planChange } from "../store/changes.ts";
import { sha256 } from "../store/hash.ts";
import { writePrivate } from "../store/private-files.ts";
import { approve, readSubject } from "../trust/trust.ts";
import { realPath } from "../workspace/index.ts";
import { pathInside } from "./files.ts";
import { handoffPage, readHandoffData } from "./handoff-format.ts";
import { updateLedger } from "./ledger.ts";
import { HANDOFF_JSON, HANDOFF_PAGE, MEMORY_FOLDER, nameIn, RECORDS_FOLDER, type MemoryScope } from "./places.ts";

const OWN_FOLDERS = [RECORDS_FOLDER, MEMORY_FOLDER, ".agents/memory", dirname(HANDOFF_JSON)];

/** The name under which a real path is read, also where `.agent` is a link. */
export function nameOfTarget(scope: MemoryScope, path: string): string {
  const folder = OWN_FOLDERS.find((name) => realPath(scope.caller, join(scope.root, name)) === dirname(path));
  return folder ? `${folder}/${basename(path)}` : nameIn(scope, path);
}

/** Memory is the person's own, so a folder that Belay starts for it keeps itself out of git. */
function startFolder(scope: MemoryScope, name: string): void {
  const folder = [MEMORY_FOLDER, dirname(HANDOFF_JSON)].find((own) => name.startsWith(`${own}/`));
  if (folder && !existsSync(join(scope.root, folder))) writePrivate(pathInside(scope, `${folder}/.gitignore`), "*\n");
}

export interface Saving {
  /** Real. */
  readonly path: string;
  /** Redacted. */
  readonly text: string;
  /** Absent where Belay did not see who wrote it. */
  readonly source: string | undefined;
  /** False where the person has turned down part of the file's present text, which must then be kept nowhere. */
  readonly backUp: boolean;
}

export async function saveApproved(scope: MemoryScope, { path, text, source, backUp }: Saving): Promise<void> {
  const name = nameOfTarget(scope, path);
  // The data is written last, so that it is the newer of the two.
  const page = name === HANDOFF_JSON && {
    path: pathInside(scope, HANDOFF_PAGE),
    text: handoffPage(readHandoffData(text)),
  };
  const files = [...(page ? [page] : []), { path, text }];
  startFolder(scope, name);
  // A file that is approved as it is keeps its encoding and its time.
  const differing = files.filter((file) => !existsSync(file.path) || readSubject(file.path).text !== file.text);
  const changes = differing.flatMap((file) => (backUp ? (planChange(file.path, () => file.text) ?? []) : []));
  await applyChanges(scope.caller, "memory", changes);
  await updateLedger(scope, ({ sources }) => {
    if (source) sources[name] = { sha256: sha256(text), source };
    else delete sources[name];
  });
  for (const file of files) {
    if (page || !backUp) writePrivate(file.path, file.text);
    chmodSync(file.path, 0o600);
    await approve(scope.caller, file);
  }
}
