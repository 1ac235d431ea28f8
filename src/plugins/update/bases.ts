// The upstream text that a local edit began from. Wherever it is found, its hash says that it is the one.
import { basename, join } from "node:path";
import * as z from "zod/mini";
import { once } from "../../engine/remember.ts";
import { sha256 } from "../../store/hash.ts";
import { readState, writeState } from "../../store/state-file.ts";
import { openGit } from "../../workspace/index.ts";
import { listFolderBackups, runState } from "../backups.ts";
import { spellingsOf } from "../endings.ts";
import { readIfFile } from "../installed.ts";
import { folderOf, type Site } from "../places.ts";
import { textOf, type Tree } from "../tree.ts";

const FORMAT = { version: 1, schema: z.object({ texts: z.record(z.string(), z.string()) }) };
const COMMITS_SEARCHED = "20";
/** Longer texts are not merged. */
export const MAX_MERGED_BYTES = 2 ** 19;

export interface Bases {
  find(path: string, hash: string): Promise<string | undefined>;
  /** Keeps the incoming texts for the update after `run`, and the earlier ones that open conflicts still need. */
  save(run: string, incoming: Tree, stillNeeded?: readonly (string | null)[]): void;
}

export function openBases(site: Site, plugin: string | undefined, lastRun?: string | null): Bases {
  const kept = once(() => (lastRun && readState(runState(site, plugin, lastRun, "bases"), FORMAT).value?.texts) || {});
  const backups = once(() => listFolderBackups(site, plugin));
  const git = openGit(site.caller, site);

  /** A toolkit that AG Kit installed has no texts kept. */
  async function* elsewhere(path: string): AsyncGenerator<Buffer | undefined> {
    for (const backup of backups()) yield readIfFile(join(backup.path, basename(folderOf(plugin)), path));
    const name = `./${folderOf(plugin)}/${path}`;
    const log = await git.text(["log", "-n", COMMITS_SEARCHED, "--format=%H", "--", name]).catch(() => "");
    for (const commit of log.match(/\w+/g) ?? [])
      yield await git.bytes(["show", `${commit}:${name}`]).catch(() => undefined);
  }

  return {
    async find(path, hash) {
      if (kept()[hash] !== undefined) return kept()[hash];
      for await (const data of elsewhere(path)) {
        const base = data && spellingsOf(data).find((spelling) => sha256(spelling) === hash);
        if (base) return textOf(base);
      }
      return undefined;
    },
    save(run, incoming, stillNeeded = []) {
      const texts = [
        ...stillNeeded.map((hash) => [hash, hash && kept()[hash]]),
        ...incoming.values().map(({ data, sha256 }) => [sha256, data.length <= MAX_MERGED_BYTES && textOf(data)]),
      ].filter(([, text]) => typeof text === "string");
      writeState(runState(site, plugin, run, "bases"), FORMAT, { texts: Object.fromEntries(texts) });
    },
  };
}
