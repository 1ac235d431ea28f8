import * as z from "zod/mini";
import type { Caller } from "../store/caller.ts";
import { approvedSettings } from "../trust/settings.ts";

const schema = z.object({ mcp: z.nullish(z.object({ writeModeClients: z.nullish(z.array(z.string())) })) });

/** Whether the person lists this exact name in `mcp.writeModeClients`, in an approved `.agent/kit.json`. */
export const isWriteModeClient = (caller: Caller, root: string, name: string): boolean =>
  approvedSettings(caller, root, ".agent/kit.json", schema)?.mcp?.writeModeClients?.includes(name) ?? false;
