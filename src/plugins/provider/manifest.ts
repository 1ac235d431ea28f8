// A provider's manifest is an access manifest with one more grant, the network.
import * as z from "zod/mini";
import { READ_ONLY } from "../../engine/manifest/manifest.ts";
import { parseManifest, type LoadedManifest } from "../../manifest/parse.ts";
import { readJson } from "../json.ts";
import { decode } from "../tree.ts";

const schema = z.object({
  version: z.optional(z.unknown()),
  permissions: z.optional(z.object({ network: z.optional(z.unknown()) })),
});

export interface ProviderManifest extends LoadedManifest {
  readonly version?: string;
  /** "some" names hosts or the like, which Node cannot enforce. */
  readonly network: "none" | "all" | "some";
}

function networkOf(grant: unknown): ProviderManifest["network"] {
  const entries = [(grant as { allow?: unknown } | null)?.allow ?? grant ?? []]
    .flat()
    .filter((entry) => entry !== false);
  if (entries.length === 0) return "none";
  return entries.includes(true) || entries.includes("*") ? "all" : "some";
}

/** With no manifest, or a broken one, the provider is read-only. */
export function readProviderManifest(name: string, data: Buffer | undefined): ProviderManifest {
  if (!data) return { manifest: READ_ONLY, network: "none", problem: "It has no manifest, so it is read-only." };
  const loaded = parseManifest(decode(data), name);
  if (loaded.problem) return { ...loaded, network: "none" };
  const { version, permissions } = readJson(name, data, schema);
  return {
    ...loaded,
    version: typeof version === "string" ? version : undefined,
    network: networkOf(permissions?.network),
  };
}
