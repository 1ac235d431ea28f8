// Plain allows are counted, not stored. A count is the size of a file, so adding one takes a single append and no lock.
import { appendFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { belayHome, type Caller } from "../caller.ts";
import { unlessMissing } from "../errors.ts";
import { listFolder, makePrivateFolder } from "../private-files.ts";

const DAYS_KEPT = 90;

export interface AllowCount {
  /** In UTC: "2027-01-31". */
  readonly day: string;
  readonly agent: string;
  readonly count: number;
}

const countsFolder = (caller: Caller): string => join(belayHome(caller), "allowed-v1");

/** `agent` is a host's id. Throws when Belay's home cannot be written. */
export function countAllow(caller: Caller, agent: string): void {
  const root = countsFolder(caller);
  const today = join(root, new Date().toISOString().slice(0, 10));
  const add = (): true => {
    appendFileSync(join(today, agent), ".", { mode: 0o600 });
    return true;
  };
  if (unlessMissing(add)) return;
  makePrivateFolder(today);
  add();
  for (const day of listFolder(root).slice(0, -DAYS_KEPT)) rmSync(join(root, day), { recursive: true, force: true });
}

/** Oldest day first. */
export function readAllowCounts(caller: Caller): AllowCount[] {
  const root = countsFolder(caller);
  return listFolder(root).flatMap((day) =>
    listFolder(join(root, day)).map((agent) => ({
      day,
      agent,
      count: statSync(join(root, day, agent), { throwIfNoEntry: false })?.size ?? 0,
    })),
  );
}
