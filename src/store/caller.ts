import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** Whose request this is. Passed everywhere in place of `process`, because the service answers for other processes. */
export interface Caller {
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly cwd: string;
  readonly platform: NodeJS.Platform;
}

export const thisProcess = (): Caller => ({ env: process.env, cwd: process.cwd(), platform: process.platform });

export const userHome = ({ env, platform }: Caller): string =>
  (platform === "win32" ? env.USERPROFILE : env.HOME) || homedir();

/** The folder that holds all of Belay's state. */
export const belayHome = (caller: Caller): string =>
  caller.env.BELAY_HOME ? resolve(caller.cwd, caller.env.BELAY_HOME) : join(userHome(caller), ".belay");
