import { existsSync } from "node:fs";
import { join } from "node:path";
import { belayHome, type Caller } from "../store/caller.ts";
import { fileNameFor } from "../store/file-name.ts";

/** In the folder that agents may not write. */
export const SETTINGS_FILE = ".belay/after-edit.json";

export const settingsPath = (root: string): string => join(root, SETTINGS_FILE);

export const hasSettings = (root: string): boolean => existsSync(settingsPath(root));

/** Where findings wait for a conversation's next stop. */
export const parkedFolder = (caller: Caller, conversation: string | undefined): string =>
  join(belayHome(caller), "after-edit", fileNameFor(conversation || "unnamed"));
