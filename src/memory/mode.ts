import * as z from "zod/mini";
import { log } from "../guard/log.ts";
import type { Caller } from "../store/caller.ts";
import { readState, updateState } from "../store/state-file.ts";
import { statePath, type MemoryScope } from "./places.ts";

export const MEMORY_MODES = {
  longterm: "What you accept is kept, and given to later conversations.",
  session: "What agents note is gone when their conversation ends.",
  off: "Nothing is stored, and no record is given to agents.",
} as const;

export type MemoryMode = keyof typeof MEMORY_MODES;

const mode = z.enum(["longterm", "session", "off"]);
const FORMAT = { version: 1, schema: z.object({ everywhere: mode, workspaces: z.record(z.string(), mode) }) };

const pathOf = (caller: Caller): string => statePath(caller, "mode.json");

/** A setting that cannot be read may have said `off`, so it counts as that. */
export function readMemoryMode({ caller, root }: MemoryScope): MemoryMode {
  const { kind, value } = readState(pathOf(caller), FORMAT);
  return value ? (value.workspaces[root] ?? value.everywhere) : kind === "missing" ? "longterm" : "off";
}

/** `everywhere` also drops each workspace's own mode. */
export async function setMemoryMode({ caller, root }: MemoryScope, to: MemoryMode, everywhere = false): Promise<void> {
  await updateState<z.infer<typeof FORMAT.schema>>(
    pathOf(caller),
    FORMAT,
    (current = { everywhere: "longterm", workspaces: {} }) =>
      everywhere
        ? { everywhere: to, workspaces: {} }
        : { ...current, workspaces: { ...current.workspaces, [root]: to } },
  );
  const workspace = everywhere ? undefined : root;
  await log(caller, { kind: "memory", outcome: "done", summary: `Set the memory mode to ${to}`, workspace });
}
