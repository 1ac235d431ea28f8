import { existsSync } from "node:fs";
import { join } from "node:path";
import { log } from "../guard/log.ts";
import { isRestricted } from "../guard/windows.ts";
import type { HostId } from "../hosts/protocol.ts";
import { isWithin } from "../engine/paths.ts";
import { pathInside } from "../memory/files.ts";
import type { MemoryScope } from "../memory/places.ts";
import { isDetected } from "../setup/detect.ts";
import { listBackups } from "../store/backups.ts";
import { applyChanges, planRestore, readExactText, type PlannedChange, type PlannedRestore } from "../store/changes.ts";
import { errorMessage } from "../store/errors.ts";
import { approve, standingOf } from "../trust/trust.ts";
import { findBlock, withBlock } from "./block.ts";
import { blockBody } from "./content.ts";

const LABEL = "rules sync";
/** Antigravity reads no more of one file. */
const MOST_BYTES_READ = 24_000;
const CURSOR_HEAD = "---\ndescription: Project rules and memory\nalwaysApply: true\n---\n";

/** Of several names, the first that exists is used, else the last. A file without hosts is always written. */
const TARGETS: readonly { readonly names: readonly string[]; readonly hosts?: readonly HostId[] }[] = [
  { names: ["AGENTS.md"] },
  { names: ["CLAUDE.md"], hosts: ["claude-code"] },
  { names: ["GEMINI.md"], hosts: ["gemini-cli", "antigravity"] },
  { names: [".cursor/rules/maaaw.mdc", ".cursor/rules/belay.mdc"], hosts: ["cursor"] },
  { names: [".github/copilot-instructions.md"], hosts: ["vscode", "copilot-cli"] },
  { names: [".windsurfrules"], hosts: ["windsurf"] },
];

export interface RulesTarget {
  readonly name: string;
  /** `refused`: Belay leaves the file alone, and `remark` says why. */
  readonly state: "in-sync" | "drifted" | "missing-markers" | "absent" | "refused";
  readonly remark?: string;
  readonly change?: PlannedChange;
}

function planTarget(scope: MemoryScope, name: string, body: string, isEmpty: boolean): RulesTarget | undefined {
  const path = pathInside(scope, name);
  const before = readExactText(path);
  const hasBlock = before !== undefined && findBlock(before) !== undefined;
  const importsBlock = name !== "AGENTS.md" && /^\uFEFF?@(?:\.\/)?AGENTS\.md\s*$/m.test(before ?? "");
  if (!hasBlock && (isEmpty || importsBlock)) return undefined;
  const after = withBlock(before ?? (name.endsWith(".mdc") ? CURSOR_HEAD : ""), body);
  const isLong = Buffer.byteLength(after) > MOST_BYTES_READ;
  const remark = isLong ? `It is over ${MOST_BYTES_READ} bytes, and some agents read no further.` : undefined;
  if (after === before) return { name, state: "in-sync", remark };
  const state = before === undefined ? "absent" : hasBlock ? "drifted" : "missing-markers";
  return { name, state, remark, change: { path, before, after, mode: 0o644 } };
}

/** Each file's drift, with the change that ends it. Empty when there is nothing to write and no earlier block. */
export async function planRules(scope: MemoryScope): Promise<RulesTarget[]> {
  const { caller, root } = scope;
  if (isRestricted(caller, root)) throw new Error("Rules cannot be synced while the folder is in Restricted Mode.");
  const { body, isEmpty } = await blockBody(scope);
  const seen = new Set<string>();
  return TARGETS.flatMap(({ names, hosts }): RulesTarget | [] => {
    const present = names.find((name) => existsSync(join(root, name)));
    const name = present ?? names.at(-1) ?? "";
    if (!present && hosts?.some((host) => isDetected(caller, host)) === false) return [];
    try {
      // CLAUDE.md is often a link to AGENTS.md.
      const path = pathInside(scope, name);
      if (seen.has(path)) return [];
      seen.add(path);
      if (
        !TARGETS.some((target) => target.names.some((known) => path === `${root}/${known}`)) &&
        !/\.mdc?$/i.test(path)
      ) {
        throw new Error("it is a link to a file that is not Markdown.");
      }
      return planTarget(scope, name, body, isEmpty) ?? [];
    } catch (error) {
      return { name, state: "refused", remark: errorMessage(error) };
    }
  });
}

/** Gives the backup's id. A file that was approved, or is new, is approved as it then is: the person saw the change. */
export async function applyRules(
  { caller, root }: MemoryScope,
  changes: readonly PlannedChange[],
  summary = "Synced rules",
): Promise<string | undefined> {
  const subject = (path: string, text: string) => ({ path, text: text.replace(/^\uFEFF/, "") });
  const vouched = changes.filter(
    ({ path, before }) => before === undefined || standingOf(caller, subject(path, before)) === "trusted",
  );
  const backup = await applyChanges(caller, LABEL, changes);
  if (!backup) return undefined;
  for (const { path, after } of vouched) if (after !== undefined) await approve(caller, subject(path, after));
  await log(caller, { kind: "sync", outcome: "done", summary, workspace: root, backup: backup.id });
  return backup.id;
}

/** What takes back the workspace's last sync, or its last restore. */
export function planRulesRestore({ caller, root }: MemoryScope): PlannedRestore[] {
  const backup = listBackups(caller).find(
    ({ label, files }) => label === LABEL && files.every(({ path }) => isWithin(path, root)),
  );
  if (!backup) throw new Error("Belay has no backup of a rules sync in this workspace.");
  return planRestore(caller, backup.id);
}
