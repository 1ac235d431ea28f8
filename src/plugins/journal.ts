import { existsSync } from "node:fs";
import { join } from "node:path";
import { belayHome, type Caller } from "../store/caller.ts";

/** Not in the workspace, where a repository could plant one. It exists only while a folder is being replaced. */
export const journalPath = (caller: Caller): string => join(belayHome(caller), "plugins", "journal.json");

export const hasJournal = (caller: Caller): boolean => existsSync(journalPath(caller));
