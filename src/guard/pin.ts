// A conversation keeps the workspace that it began in, wherever its agent goes with `cd`.
import { join } from "node:path";
import * as z from "zod/mini";
import { once } from "../engine/remember.ts";
import type { Conversation } from "../hosts/protocol.ts";
import { belayHome, type Caller } from "../store/caller.ts";
import { fileNameFor } from "../store/file-name.ts";
import { readState, writeState } from "../store/state-file.ts";
import { findWorkspace } from "../workspace/index.ts";
import { removeOlderThan } from "./tidy.ts";

const PIN_LIFE_MS = 30 * 24 * 60 * 60_000;

const pinFormat = once(() => ({ version: 1, schema: z.object({ roots: z.array(z.string()) }) }));

export interface Pin {
  readonly roots: readonly string[];
  /** Present while the pin is not on disk. */
  readonly save?: () => void;
}

/** For a conversation whose host names no workspace, or only the home folder. */
export function findPin(caller: Caller, { id, cwd }: Conversation): Pin {
  const folder = join(belayHome(caller), "workspaces");
  const path = id && join(folder, `${fileNameFor(id)}.json`);
  const pinned = path ? readState(path, pinFormat()).value : undefined;
  if (pinned && pinned.roots.length > 0) return pinned;
  if (cwd === undefined) return { roots: [] };
  const { roots, identity } = findWorkspace({ ...caller, cwd });
  // One that began in the home folder has none until it enters a repository: a `cd Documents` must not make one.
  const isRepository = identity !== roots[0];
  if (pinned && !isRepository) return pinned;
  if (!path) return { roots };
  const save = (): void => {
    writeState(path, pinFormat(), { roots: [...roots] }, { durable: false });
    removeOlderThan(folder, PIN_LIFE_MS);
  };
  return { roots, save };
}
