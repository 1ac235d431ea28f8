import { spawn } from "node:child_process";
import { chmodSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { belayHome, userHome, type Caller } from "../store/caller.ts";
import { errorCode } from "../store/errors.ts";
import { servicePath } from "./address.ts";

/** Marks a start that is under way, so that many hooks at once start one service, and a failing one is not hammered. */
const STARTING = "starting";
const START_GIVEN_UP_MS = 10_000;

/** Calls are short and leave little behind, so a small heap and no top-tier compiler cost little speed. */
const MEMORY_FLAGS = ["--max-semi-space-size=2", "--max-old-space-size=128", "--no-turbofan"];

export const endStarting = (caller: Caller): void => rmSync(servicePath(caller, STARTING), { force: true });

function beginStarting(caller: Caller): boolean {
  const marker = servicePath(caller, STARTING);
  const begun = statSync(marker, { throwIfNoEntry: false })?.mtimeMs;
  if (begun !== undefined && Math.abs(Date.now() - begun) < START_GIVEN_UP_MS) return false;
  mkdirSync(servicePath(caller), { recursive: true, mode: 0o700 });
  chmodSync(servicePath(caller), 0o700);
  try {
    writeFileSync(marker, "", { flag: begun === undefined ? "wx" : "w", mode: 0o600 });
    return true;
  } catch (error) {
    if (errorCode(error) === "EEXIST") return false;
    throw error;
  }
}

/** Starts `program` as the service, without waiting for it. It gets none of the caller's variables or secrets. */
export function startService(caller: Caller, program: string): void {
  if (!beginStarting(caller)) return;
  const env = {
    PATH: caller.env.PATH,
    HOME: userHome(caller),
    BELAY_HOME: belayHome(caller),
    ELECTRON_RUN_AS_NODE: "1",
    MALLOC_ARENA_MAX: "1",
  };
  spawn(process.execPath, [...MEMORY_FLAGS, program, "service"], { cwd: "/", env, detached: true, stdio: "ignore" })
    .on("error", () => endStarting(caller))
    .unref();
}
