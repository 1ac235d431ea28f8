// MaaawKit's `memory` settings, from its own layers. A value that is not valid leaves the others in force.
import { join } from "node:path";
import * as z from "zod/mini";
import { userHome } from "../store/caller.ts";
import { approvedSettings, parseSettings } from "../trust/settings.ts";
import { readSubject } from "../trust/trust.ts";
import type { MemoryScope } from "./places.ts";

const DEFAULTS = { digestTokenBudget: 1500, decayDays: 45, promoteHitThreshold: 3 };

export type Tuning = typeof DEFAULTS;

const schema = z.object({ memory: z.record(z.string(), z.unknown()) });

function layer(read: () => z.infer<typeof schema> | undefined): Record<string, unknown> {
  try {
    return read()?.memory ?? {};
  } catch {
    return {};
  }
}

export function readTuning({ caller, root }: MemoryScope): Tuning {
  const { XDG_CONFIG_HOME, APPDATA, MAAAW_MEMORY_BUDGET } = caller.env;
  const config = XDG_CONFIG_HOME || (caller.platform === "win32" && APPDATA) || join(userHome(caller), ".config");
  const layers: Record<string, unknown>[] = [
    { digestTokenBudget: Number(MAAAW_MEMORY_BUDGET || undefined) },
    layer(() => approvedSettings(caller, root, ".agent/kit.json", schema)),
    layer(() => parseSettings(readSubject(join(config, "maaaw", "config.json")), schema)),
  ];
  const pick = (key: keyof Tuning): number =>
    layers.map((values) => values[key]).find((value): value is number => typeof value === "number" && value >= 0) ??
    DEFAULTS[key];
  return {
    digestTokenBudget: pick("digestTokenBudget"),
    decayDays: pick("decayDays"),
    promoteHitThreshold: pick("promoteHitThreshold"),
  };
}
