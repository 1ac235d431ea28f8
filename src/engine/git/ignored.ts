import { isRemade } from "../loss/remade.ts";
import { join } from "../paths.ts";
import type { Step } from "../step.ts";
import { UNKNOWN } from "../text.ts";
import type { Change } from "./change.ts";

const MOST_ENTRIES = 5000;

async function filesBelow(top: string, step: Step): Promise<string[]> {
  const folders = [top];
  const files: string[] = [];
  for (const folder of folders) {
    if (files.length + folders.length > MOST_ENTRIES) return [...files, join(top, UNKNOWN)];
    if (await isRemade(folder, "folder", step.situation)) continue;
    for (const { name, type } of step.files.list(folder))
      (type === "folder" ? folders : files).push(join(folder, name));
  }
  return files;
}

/** The paths of the changes, with each ignored folder opened up. Build output inside one is left out. */
export async function filesOf(changes: readonly Change[], step: Step): Promise<string[]> {
  const lists = changes.map(async ({ path, folder, working }) =>
    folder && working === "ignored" ? filesBelow(path, step) : [path],
  );
  return (await Promise.all(lists)).flat();
}
