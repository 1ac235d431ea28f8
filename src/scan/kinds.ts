// Which files are examined is decided by the rules in policies/steering.json, which also guard writes to them.
import steering from "../../policies/steering.json" with { type: "json" };
import { builtInPolicy } from "../engine/policy/layers.ts";
import { keyNames, locate } from "../engine/policy/path-pattern.ts";
import type { FileRule } from "../engine/policy/policy.ts";
import { anyOf } from "../engine/policy/wildcards.ts";
import { once } from "../engine/remember.ts";
import type { FileKind } from "./model.ts";

/** The first that fits a file is its kind. */
const KINDS: Readonly<Record<string, FileKind>> = {
  "agent.loop": "loop",
  "agent.memory": "memory",
  "agent.settings": "settings",
  "agent.editor-settings": "editor",
  "agent.instructions": "instructions",
};

export interface Candidate extends Pick<FileRule, "coversKey"> {
  readonly name: string;
  readonly kind: FileKind;
  /** The file itself is a link. */
  readonly linked?: boolean;
}

// No workspace policy takes part, since a repository must not decide which of its files are looked at.
const policy = once(builtInPolicy);

const keyTest = once(() => {
  const patterns = steering.rules.flatMap(({ id, files }) => (id in KINDS ? files : []));
  return anyOf(patterns.flatMap((pattern) => (/^[!/~]/.test(pattern) ? [] : keyNames(pattern.toLowerCase()))));
});

/** A path can steer agents only if one of its names passes this, which nearly none does. */
export const isKeyName = (name: string): boolean => keyTest()(name.toLowerCase());

/** As for writes, letter case is ignored where agents look, and `docs/agents.md` on Linux is an ordinary page. */
export function classify(name: string, platform: NodeJS.Platform): Candidate | undefined {
  const folds = !name.includes("/") || /(?:^|\/)\./.test(name);
  const rules = policy().fileRules(
    locate(`/workspace/${name}`, "/home", folds && platform !== "win32" ? "darwin" : platform),
  );
  for (const [id, kind] of Object.entries(KINDS)) {
    const rule = rules.find((one) => one.id === id);
    if (rule) return { name, kind, coversKey: rule.coversKey };
  }
  return undefined;
}

/** Tools keep these beside the records. No agent is given them, so there is nothing to approve. */
export const isGenerated = (name: string): boolean =>
  /(?:^|\/)\.agents?\/(?:memory|handoff)\/(?:.*\/)?(?:\.gitignore|\.gitkeep)$|\.agent\/memory\/(?:index\.json|digest\.md)$/.test(
    name,
  );

export const isBuildFolder = (name: string): boolean => policy().isRemade(name, "folder");

/** Whether the file belongs to one person and machine. Some of those a team may share, once each has approved them. */
export function localityOf({ name, kind }: Candidate): "always" | "unless-approved" | undefined {
  if (/[.-]local(?:\.\w+$|\/)/i.test(name)) return "always";
  if (kind === "loop") return /kit\.json$/i.test(name) ? "unless-approved" : "always";
  return kind === "memory" && !isGenerated(name) ? "unless-approved" : undefined;
}
