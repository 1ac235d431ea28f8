import * as z from "zod/mini";
import { findCredentials } from "../credentials.ts";
import { hashSchema, readJson } from "../json.ts";
import type { Progress } from "../progress.ts";
import { differences, filterTree, hashesOf, type Tree } from "../tree.ts";
import { errorMessage } from "../../store/errors.ts";

export const INVENTORY = "PLUGIN_CONTENTS.json";
/** Marks Belay's own builds, so that taking the inventory away does not turn one into a plugin that never had any. */
export const BUILD_MARK = ".belay-build";

const inventorySchema = z.object({
  name: z.optional(z.string()),
  version: z.optional(z.string()),
  files: z.array(z.object({ path: z.string(), sha256: hashSchema })),
});

export type Inventory = z.infer<typeof inventorySchema>;

export const contentOf = (tree: Tree): Tree => filterTree(tree, (path) => path !== INVENTORY);

const STATES = { changed: "was changed", missing: "is missing", extra: "is extra: the inventory does not list it" };

export function checkInventory(tree: Tree): { readonly inventory?: Inventory; readonly problems: string[] } {
  const file = tree.get(INVENTORY);
  if (!file) return { problems: [`The inventory ${INVENTORY} is missing.`] };
  try {
    const inventory = readJson(INVENTORY, file.data, inventorySchema);
    const listed = Object.fromEntries(inventory.files.map(({ path, sha256 }) => [path, sha256]));
    const problems = differences(listed, hashesOf(contentOf(tree))).map(
      ({ path, state }) => `${path} ${STATES[state]}.`,
    );
    if (Object.keys(listed).length < inventory.files.length) problems.push(`${INVENTORY} lists a file twice.`);
    return { inventory, problems };
  } catch (error) {
    return { problems: [errorMessage(error)] };
  }
}

/** All that can be told from the files alone. */
export async function checkArtifact(tree: Tree, progress?: Progress): Promise<ReturnType<typeof checkInventory>> {
  const { inventory, problems } = checkInventory(tree);
  return { inventory, problems: [...problems, ...(await findCredentials(tree, progress))] };
}
