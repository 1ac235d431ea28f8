// A conflict stays open, from one update to the next, until the person settles it here or takes the incoming text.
import { join } from "node:path";
import { recordEvent } from "../../store/audit/record.ts";
import { realPath } from "../../store/real-path.ts";
import { newRunId, replaceWithBackup } from "../backups.ts";
import { hasHash } from "../endings.ts";
import { judgeIncoming } from "../judge.ts";
import { localBytes, readLocal, type Local } from "../local.ts";
import { folderOf, plainPath, type Site } from "../places.ts";
import type { Plan } from "../preview.ts";
import { listRecords, readRecord, recordText } from "../records.ts";
import { filterTree, treeFile, type TreeFile } from "../tree.ts";
import { openObstacles } from "./decide.ts";
import {
  incomingName,
  MANIFEST,
  manifestText,
  readManaged,
  setBaseline,
  type Conflict,
  type Managed,
} from "./manifest.ts";
import { stage } from "./stage.ts";

export interface OpenConflict extends Conflict {
  readonly plugin?: string;
  /** From the workspace's root. */
  readonly name: string;
  /** The local file, where there is a regular one. */
  readonly local?: string;
  /** The incoming copy. There is none of a file that was removed upstream. */
  readonly incoming?: string;
}

function openIn(plugin: string | undefined, local: Local, managed: Managed | undefined): OpenConflict[] {
  const pathIfFile = (path: string) =>
    local.entries.get(path)?.kind === "file" ? join(local.folder, path) : undefined;
  return (managed?.conflicts ?? []).flatMap((conflict) => {
    const { file, incomingHash } = conflict;
    const data = localBytes(local, file);
    const isTaken = incomingHash ? data && hasHash(data, incomingHash) : !local.entries.has(file);
    const incoming = pathIfFile(incomingName(managed?.lastRunId ?? "", file));
    return isTaken
      ? []
      : { ...conflict, plugin, name: `${folderOf(plugin)}/${file}`, local: pathIfFile(file), incoming };
  });
}

export async function listConflicts(site: Site): Promise<OpenConflict[]> {
  const plugins = listRecords(site).flatMap(({ kind, name }) => (kind === "plugin" ? name : []));
  const lists = [undefined, ...plugins].map(async (plugin) => {
    const local = await readLocal(realPath(join(site.root, folderOf(plugin))));
    return openIn(plugin, local, readManaged(local));
  });
  return (await Promise.all(lists)).flat();
}

/** `keep` takes the local file as it is now, merged by hand or not. `take` replaces it with the incoming one. */
export async function planSettling(site: Site, conflict: OpenConflict, choice: "keep" | "take"): Promise<Plan<void>> {
  const { plugin, file, name, incomingHash } = conflict;
  const local = await readLocal(plainPath(site.root, folderOf(plugin)), site.progress);
  const managed = readManaged(local);
  if (
    !managed ||
    !openIn(plugin, local, managed).some((open) => open.file === file && open.incomingHash === incomingHash)
  ) {
    throw new Error(`${name} is no longer in conflict.`);
  }
  const incoming = localBytes(local, incomingName(managed.lastRunId ?? "", file));
  const obstacle = openObstacles(local, new Set())(file);
  if (choice === "take" && obstacle) throw new Error(`${name} cannot be replaced: ${obstacle}. Move that away first.`);
  if (choice === "take" && incomingHash && !(incoming && hasHash(incoming, incomingHash))) {
    throw new Error(
      `The incoming copy of ${name} is missing or was changed. Keep your file, or roll back and update again.`,
    );
  }
  const title = choice === "keep" ? `Keep your ${name}` : `Take the incoming ${name}`;
  const baseline = new Map(managed.baseline);
  setBaseline(baseline, file, incomingHash);
  const conflicts = managed.conflicts.filter((other) => other.file !== file);
  const writes = new Map<string, TreeFile>([[MANIFEST, treeFile(manifestText({ ...managed, baseline, conflicts }))]]);
  if (choice === "take" && incoming) writes.set(file, treeFile(incoming));
  const fresh = filterTree(writes, (path) => path === file);
  return {
    preview: {
      title,
      action: choice === "keep" ? "Keep Mine" : "Take Incoming",
      sections: [],
      ...(await judgeIncoming(site, folderOf(plugin), fresh)),
      files: [
        {
          name: file,
          note: choice === "keep" ? "not applied" : "replaced",
          sides: () => [localBytes(local, file), incoming],
        },
      ],
      assurance: `The conflict is settled. ${folderOf(plugin)} is backed up first.`,
    },
    async apply() {
      const earlier = readRecord(site, plugin);
      const files = new Map(Object.entries(earlier?.files ?? {}));
      // The manifest can be edited, so its hash is approved only along with the text that was shown.
      if (choice === "take") setBaseline(files, file, incomingHash);
      await replaceWithBackup(site, {
        plugin,
        local,
        id: `pre-resolve-${newRunId(site, plugin)}`,
        label: title,
        record: earlier && recordText({ ...earlier, files: Object.fromEntries(files) }),
        fill: (staged) => stage(site, local, staged, writes, new Set(choice === "take" ? [file] : [])),
      });
      await recordEvent(site.caller, { kind: "install", outcome: "done", summary: title, workspace: site.root });
    },
  };
}
