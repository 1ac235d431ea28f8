import { randomUUID } from "node:crypto";
import { rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { belayHome, type Caller } from "../store/caller.ts";
import { isRunning } from "../store/lock.ts";
import { listFolder } from "../store/private-files.ts";
import { readState, writeState } from "../store/state-file.ts";
import { realPath } from "../workspace/index.ts";
import { concerns, viewOf, type Folders, type Site } from "./view.ts";

const HEARTBEAT_MS = 2000;
/** For a window that hangs, or whose process id has been given to another program. */
const SILENT_AFTER_MS = 20_000;

const texts = z.readonly(z.array(z.string()));
const windowFormat = {
  version: 1,
  schema: z.object({
    pid: z.number(),
    view: z.union([z.literal("all"), z.object({ roots: texts, projects: texts })]),
    restricted: z.optional(z.boolean()),
  }),
};

const windowsFolder = (caller: Caller): string => join(belayHome(caller), "windows");

/**
 * Says that a person can be asked here about these folders, until the returned function is called or the process
 * ends. When the folders change, announce the new ones and then withdraw the old.
 */
export function announceWindow(caller: Caller, folders: Folders, restricted = false): () => void {
  const path = join(windowsFolder(caller), `${randomUUID()}.json`);
  const window = { pid: process.pid, view: viewOf(caller, folders), restricted };
  const write = (): void => writeState(path, windowFormat, window, { durable: false });

  function beat(): void {
    try {
      // A hook clears the file of a window that was silent for long, as after the machine slept.
      if (statSync(path, { throwIfNoEntry: false })) utimesSync(path, new Date(), new Date());
      else write();
    } catch {
      // The window then looks closed, which holds nothing, and `readHealth` reports the folder.
    }
  }

  write();
  const heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
  return () => {
    clearInterval(heartbeat);
    rmSync(path, { force: true });
  };
}

function someWindow(caller: Caller, fits: (window: z.infer<typeof windowFormat.schema>) => boolean): boolean {
  const folder = windowsFolder(caller);
  return listFolder(folder).some((name) => {
    const path = join(folder, name);
    if (Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > SILENT_AFTER_MS) {
      rmSync(path, { force: true });
      return false;
    }
    const window = readState(path, windowFormat).value;
    return window !== undefined && isRunning(window.pid) && fits(window);
  });
}

/** Whether a living window has the call's workspace open. */
export const hasWindow = (caller: Caller, site: Site): boolean =>
  someWindow(caller, ({ view }) => concerns(view, site));

/** Whether a window has the folder open in Restricted Mode. Nothing that it names is then run, loaded or injected. */
export function isRestricted(caller: Caller, folder: string): boolean {
  const real = realPath(caller, folder);
  const site = { roots: [real], project: real, cwd: real };
  return someWindow(caller, ({ view, restricted = false }) => restricted && concerns(view, site));
}
