import { join } from "node:path";
import * as z from "zod/mini";
import type { Caller } from "../store/caller.ts";
import { applyChanges, planChange } from "../store/changes.ts";
import { realPath } from "../store/real-path.ts";
import { approvedSettings } from "../trust/settings.ts";
import { approve } from "../trust/trust.ts";
import { placeInTree } from "./paths.ts";

const SETTINGS_FILE = ".belay/evolve.json";
export const DEFAULT_TIMEOUT_SECONDS = 600;

/** The command that decides whether a change may land. */
export interface Regression {
  readonly command: string;
  readonly timeoutSeconds: number;
}

const settingsSchema = z.strictObject({
  command: z.string().check(z.regex(/\S/, "must not be empty")),
  timeoutSeconds: z.optional(z.number().check(z.positive("must be above 0"))),
});

/** From `.belay/evolve.json`, else the `oracle` of `.agent/kit.json`; from either only while it is approved. */
export function approvedRegression(caller: Caller, root: string): Regression | undefined {
  const own = approvedSettings(caller, root, SETTINGS_FILE, settingsSchema);
  if (own) return { command: own.command, timeoutSeconds: own.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS };
  const kit = approvedSettings(caller, root, ".agent/kit.json", z.object({ oracle: z.nullish(z.string()) }));
  return kit?.oracle?.trim() ? { command: kit.oracle, timeoutSeconds: DEFAULT_TIMEOUT_SECONDS } : undefined;
}

/** Call only once the person has agreed to the command. Gives the file that now holds it. */
export async function approveRegression(caller: Caller, root: string, regression: Regression): Promise<string> {
  const { command, timeoutSeconds } = regression;
  if (!command.trim()) throw new Error("The regression command is empty.");
  const path = join(realPath(root), placeInTree(root, SETTINGS_FILE));
  const text = `${JSON.stringify({ command, timeoutSeconds }, undefined, 2)}\n`;
  const change = planChange(path, () => text, 0o644);
  await applyChanges(caller, "Set the regression command", change ? [change] : []);
  await approve(caller, { path, text });
  return path;
}
