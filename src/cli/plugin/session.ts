import type { Site } from "../../plugins/index.ts";
import { thisProcess } from "../../store/caller.ts";
import { requireWorkspace } from "../workspace.ts";

export interface PluginOptions {
  readonly json?: boolean;
  readonly yes?: boolean;
  readonly dryRun?: boolean;
  readonly hash?: string;
  readonly output?: string;
  readonly zip?: boolean;
  readonly overwrite?: boolean;
  readonly plugin?: string;
  readonly backup?: string;
  readonly list?: boolean;
  readonly keep?: boolean;
  readonly take?: boolean;
  readonly timeout?: number;
}

/** Less than this is over before anyone could read about it. */
const WORTH_REPORTING = 500;
const CLEAR_LINE = "\r\u001B[K";

/** Progress goes to stderr: one line that is redrawn on a terminal, and one for each step elsewhere. */
export function openSite(): Site {
  const caller = thisProcess();
  const named = new Set<string>();
  function progress(step: string, done: number, total: number): void {
    if (process.stderr.isTTY) process.stderr.write(`${CLEAR_LINE}${step} ${done}/${total}`);
    else if (total >= WORTH_REPORTING && named.size < named.add(step).size) process.stderr.write(`${step}…\n`);
  }
  return { caller, root: requireWorkspace(caller), progress };
}

/** Clears the line of progress before anything else is printed. */
export const settled = <Result>(work: Promise<Result>): Promise<Result> =>
  work.finally(() => process.stderr.isTTY && process.stderr.write(CLEAR_LINE));
