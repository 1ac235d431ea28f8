// What kind of thing a source holds.
import { basename, dirname, posix } from "node:path";
import * as z from "zod/mini";
import { BUILD_MARK, INVENTORY } from "./build/inventory.ts";
import { checkBuild } from "./build/verify.ts";
import { readJson } from "./json.ts";
import { checkedName, DEFAULT_OUTPUT, TOOLKIT, type Site } from "./places.ts";
import { PLUGIN_MANIFESTS, SCRIPT, type Source } from "./source.ts";
import { filterTree, refusal, subtree, type Tree } from "./tree.ts";
import { isManaged } from "./update/manifest.ts";

const manifestSchema = z.object({
  name: z.optional(z.string()),
  version: z.optional(z.unknown()),
  description: z.optional(z.string()),
});

export interface Incoming {
  /** Absent for a toolkit. */
  readonly name?: string;
  readonly version?: string;
  readonly description?: string;
  readonly tree: Tree;
  readonly notes: readonly string[];
}

const stemOf = ({ address }: Source): string => basename(address).replace(/\.zip$/i, "");

const isBuilt = (source: Source): boolean =>
  source.tree.has(INVENTORY) || source.tree.has(BUILD_MARK) || stemOf(source) === posix.basename(DEFAULT_OUTPUT);

export const isPlugin = (source: Source): boolean =>
  isBuilt(source) || (stemOf(source) !== TOOLKIT && PLUGIN_MANIFESTS.some((name) => source.tree.has(name)));

/** The workspace that a build still lies in. */
const originOf = (source: Source): string | undefined =>
  !source.address.startsWith("https:") && `${basename(dirname(source.address))}/${stemOf(source)}` === DEFAULT_OUTPUT
    ? dirname(dirname(source.address))
    : undefined;

/** Throws for a built artifact that fails verification. */
export async function pluginIn(site: Site, source: Source): Promise<Incoming & { name: string }> {
  const { tree, address } = source;
  const checked = isBuilt(source) ? await checkBuild(site, tree, originOf(source)) : undefined;
  if (checked?.problems.length) throw refusal(`${address} is refused, since it fails verification:`, checked.problems);
  const [file, found] = PLUGIN_MANIFESTS.map((name) => [name, tree.get(name)] as const).find(([, one]) => one) ?? [];
  if (!file || !found) throw new Error(`${address} is refused. It has no plugin.json.`);
  const own = [...tree.keys()].find((path) => /^\.ag-kit(?:\/|$)/i.test(path));
  if (own) throw new Error(`${address} is refused. It brings ${own}, where the record of updates belongs.`);
  const { name = stemOf(source), version, description } = readJson(file, found.data, manifestSchema);
  return {
    name: checkedName(name),
    version: checked?.version ?? (typeof version === "string" ? version : undefined),
    description,
    tree,
    notes: checked?.notes ?? [`It has no ${INVENTORY}, so there is no inventory to verify it against.`],
  };
}

export function toolkitIn({ tree, address }: Source): Tree {
  const inner = subtree(tree, `${TOOLKIT}/`);
  const isToolkit = [...tree.keys()].some((path) => /^(?:VERSION$|(?:skills|rules|agents?|workflows)\/)/.test(path));
  if (inner.size === 0 && !isToolkit) {
    const hint = [...tree.keys()].some((path) => SCRIPT.test(path))
      ? " To replace a provider, install it with --overwrite."
      : "";
    throw new Error(`${address} holds neither a plugin nor a ${TOOLKIT} folder.${hint}`);
  }
  return filterTree(inner.size > 0 ? inner : tree, isManaged);
}
