// What incoming files would run and say, found with the scan's own readers. Nothing is run or written.
import { posix } from "node:path";
import type { EntryType } from "../engine/facts.ts";
import { fromNative } from "../engine/paths.ts";
import { once } from "../engine/remember.ts";
import type { Situation } from "../engine/situation.ts";
import type { Run } from "../scan/model.ts";
import { objectionsTo } from "../scan/part-findings.ts";
import { findParts } from "../scan/parts/index.ts";
import type { Part } from "../scan/parts/part.ts";
import { openRunJudge } from "../scan/runs.ts";
import { inspectText } from "../scan/text/inspect.ts";
import { loadRedactor } from "../store/redact/redactor.ts";
import type { Site } from "./places.ts";
import type { Preview } from "./preview.ts";
import { each } from "./progress.ts";
import { readableText, type Tree } from "./tree.ts";

const SETTINGS = /(?:^|\/)(?:hooks|\.?mcp(?:[_-]config)?|plugin|gemini-extension|settings)\.jsonc?$/i;
/** How hosts let a command name its plugin's folder. */
const ROOT_VARIABLES = ["PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT", "extensionPath"];
const STRICTNESS = ["allow", "ask", "deny"];
const MAX_WARNINGS = 100;
const BATCH_LENGTH = 2 ** 16;

function listFolders(base: string, tree: Tree): Map<string, Map<string, EntryType>> {
  const folders = new Map<string, Map<string, EntryType>>();
  function add(path: string, type: EntryType): void {
    const parent = posix.dirname(path);
    if (!folders.has(parent) && parent !== posix.dirname(parent)) add(parent, "folder");
    folders.set(parent, (folders.get(parent) ?? new Map()).set(posix.basename(path), type));
  }
  for (const path of tree.keys()) add(`${base}/${path}`, "file");
  return folders;
}

/** The situation with the tree at `base`, so that the engine reads the scripts that a command starts. */
function supposing(base: string, tree: Tree): (situation: Situation) => Situation {
  const folders = once(() => listFolders(base, tree));
  const fileAt = (path: string) => (path.startsWith(`${base}/`) ? tree.get(path.slice(base.length + 1)) : undefined);
  return ({ facts, env, ...rest }) => ({
    ...rest,
    env: { ...env, ...Object.fromEntries(ROOT_VARIABLES.map((name) => [name, base])) },
    facts: {
      ...facts,
      type: (path) => (fileAt(path) ? "file" : (facts.type(path) ?? (folders().has(path) ? "folder" : undefined))),
      readText: (path) => fileAt(path)?.data.toString() ?? facts.readText(path),
      list(folder) {
        const present = facts.list(folder).map(({ name, type }) => [name, type] as const);
        return Array.from(new Map([...present, ...(folders().get(folder) ?? [])]), ([name, type]) => ({ name, type }));
      },
    },
  });
}

/** `tree` is all that will lie in `folder`, which is named from the workspace's root. `fresh` is what is new of it. */
export async function judgeIncoming(
  { caller, root, progress }: Site,
  folder: string,
  tree: Tree,
  fresh: Tree = tree,
): Promise<Pick<Preview, "runs" | "warnings">> {
  const redactor = await loadRedactor(caller, [root]);
  const base = `${fromNative(root, caller.platform)}/${folder}`;
  const suppose = supposing(base, tree);
  const inRoot = openRunJudge(caller, root, redactor, suppose);
  const inFolder = openRunJudge(caller, root, redactor, (situation) => ({ ...suppose(situation), cwd: base }));
  const forScripts = openRunJudge(caller, root, redactor, suppose);
  /** Antigravity starts a hook in the folder of its file, and other hosts in the workspace. The stricter counts. */
  async function judgeHook(part: Part): Promise<Run> {
    const [one, other] = [await inFolder(part), await inRoot(part)];
    return STRICTNESS.indexOf(other.decision) > STRICTNESS.indexOf(one.decision) ? other : one;
  }

  const runs: Preview["runs"][number][] = [];
  const warnings: string[] = [];
  // An unchanged hook may start a changed script, so all settings are judged.
  const settings = [...tree].filter(([path]) => SETTINGS.test(path));
  const batch: { path: string; text: string }[] = [];
  let length = 0;
  // Starting an inspection costs more than a small file does, and nearly every batch is clean.
  function inspectBatch(): void {
    const files = batch.splice(0);
    length = 0;
    if (warnings.length >= MAX_WARNINGS) return;
    if (inspectText(files.map(({ text }) => text).join("\n\n"), redactor).length === 0) return;
    for (const { path, text } of files) {
      warnings.push(...inspectText(text, redactor).map(({ line, message }) => `${path}:${line}: ${message}`));
    }
  }
  await each("Judging", [...new Map([...settings, ...fresh])], progress, async ([path, { data }]) => {
    const text = readableText(path, data);
    if (text === undefined) return;
    batch.push({ path, text });
    if ((length += text.length) > BATCH_LENGTH) inspectBatch();
    const kind = SETTINGS.test(path) ? "settings" : "instructions";
    const { parts, faultAt } = await findParts({ name: `${folder}/${path}`, kind }, text);
    if (faultAt !== undefined) warnings.push(`${path} has a syntax error, so an agent may read what Belay does not.`);
    for (const part of parts) {
      if (!part.shell) {
        // Such as a server's address, or a permission mode. A manifest's own fields say nothing about what runs.
        const setting = redactor.text(`${part.label}: ${part.text}`);
        if (!/^(?:plugin|gemini-extension)\.json$/.test(path) || part.label.startsWith("MCP"))
          warnings.push(`${path} sets ${setting}`);
        continue;
      }
      const run = await (part.onRequest ? forScripts(part) : judgeHook(part));
      if (!part.onRequest || objectionsTo(run).length > 0) runs.push({ file: path, ...run });
    }
  });
  inspectBatch();
  if (warnings.length >= MAX_WARNINGS) warnings.push("There may be more such warnings than are listed.");
  return { runs, warnings };
}
