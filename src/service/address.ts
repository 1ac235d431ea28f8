// The service is reached through named pipes in a private folder, so file modes keep out other users and web pages.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { belayHome, type Caller } from "../store/caller.ts";
import { unlessMissing } from "../store/errors.ts";
import { isRunning } from "../store/lock.ts";

export const SERVICE_FOLDER = "service";
export const ADDRESS_FILE = "address";

/** A service serves for as long as the address file names it. Emptying the file is how anyone ends it. */
export interface Address {
  readonly pid: number;
  /** Its own folder of pipes, in the service folder. */
  readonly pipes: string;
  /** The hook program that it runs. */
  readonly program: string;
}

export const servicePath = (caller: Caller, name = ""): string => join(belayHome(caller), SERVICE_FOLDER, name);

export const addressText = ({ pid, pipes, program }: Address): string => `${pid} ${pipes} ${program}\n`;

export const readAddressText = (caller: Caller): string =>
  unlessMissing(() => readFileSync(servicePath(caller, ADDRESS_FILE), "utf8")) ?? "";

export function findService(caller: Caller): Address | undefined {
  const [, pid, pipes = "", program = ""] = /^(\d+) (\S+) (.+)\n$/.exec(readAddressText(caller)) ?? [];
  return pid !== undefined && isRunning(Number(pid)) ? { pid: Number(pid), pipes, program } : undefined;
}
