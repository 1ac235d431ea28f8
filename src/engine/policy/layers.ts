import { once } from "../remember.ts";
import type { Decision } from "../verdict.ts";
import { anyArguments, makeCatalogue, type Catalogue, type RuleSource } from "./catalogue.ts";
import { PACKS } from "./packs.ts";
import type { CommandRule, Level, Policy, Rule } from "./policy.ts";
import type { PolicyFile } from "./schema.ts";

interface Layers {
  readonly level: Level;
  readonly protectedFolders: readonly string[];
  readonly catalogues: readonly Catalogue[];
  readonly decisions: ReadonlyMap<string, Decision>;
  readonly exceptions: readonly (readonly [id: string, patterns: readonly string[]])[];
}

/** What one file brings. Only MaaawKit's has rules with an `expression`. */
export interface LayerFile extends Omit<PolicyFile, "rules"> {
  readonly rules?: readonly (NonNullable<PolicyFile["rules"]>[number] & Pick<RuleSource, "expression">)[];
}

/** Something in a policy file that fits the schema and still cannot hold. */
export interface Fault {
  readonly path: readonly (string | number)[];
  readonly message: string;
}

type Extension =
  | { readonly faults: readonly [Fault, ...Fault[]] }
  /** `withheld` names what waits for the person's approval. */
  | { readonly policy: LayeredPolicy; readonly withheld: readonly Fault["path"][] };

export interface LayeredPolicy extends Policy {
  /** This policy with one more file on top. A file that is not approved can only tighten it. */
  extend(file: LayerFile, approved: boolean): Extension;
}

const LEVELS: readonly Level[] = ["relaxed", "standard", "strict"];
const PROTECTED_FOLDERS = ["Plugins", "Memory", "Personality", "Skills"];
const DECISIONS: readonly Decision[] = ["allow", "ask", "deny"];

// A rule's wording reaches the agent, so a repository does not get to choose it before the person has read it.
const UNAPPROVED_REASON = "The workspace's policy has a rule for this. Its wording is shown once the file is approved.";

function findRule({ catalogues, decisions, level }: Layers, id: string): Rule | undefined {
  const source = catalogues.map((catalogue) => catalogue.find(id)).find(Boolean);
  if (!source) return undefined;
  const decision = decisions.get(id) ?? (level === "strict" ? source.atStrict : undefined) ?? source.decision;
  return { id, decision, reason: source.reason, instead: source.instead, undo: source.undo };
}

function findFaults(layers: Layers, file: LayerFile): Fault[] {
  const faults: Fault[] = [];
  const own = new Map<string, Pick<RuleSource, "decision" | "when">>();
  const builtIn = builtInCatalogue();
  for (const [index, rule] of (file.rules ?? []).entries()) {
    if (own.has(rule.id) || builtIn.find(rule.id)) {
      faults.push({ path: ["rules", index, "id"], message: 'is taken. To change a rule, list it under "decisions"' });
    }
    own.set(rule.id, rule);
  }
  const check = (key: string, id: string, loosens: boolean): void => {
    const rule = own.get(id) ?? findRule(layers, id);
    if (!rule) faults.push({ path: [key, id], message: "names no rule" });
    else if (loosens && (own.get(id) ?? builtIn.find(id))?.decision === "deny") {
      faults.push({ path: [key, id], message: "is a deny, which never changes" });
    }
  };
  for (const [id, decision] of Object.entries(file.decisions ?? {})) check("decisions", id, decision !== "deny");
  for (const id of Object.keys(file.exceptions ?? {})) {
    check("exceptions", id, true);
    const source = own.get(id) ?? builtIn.find(id);
    if (source && !source.when) faults.push({ path: ["exceptions", id], message: "is not a rule about commands" });
  }
  return faults;
}

function extend(layers: Layers, file: LayerFile, approved: boolean): Extension {
  const [fault, ...faults] = findFaults(layers, file);
  if (fault) return { faults: [fault, ...faults] };
  const withheld: Fault["path"][] = [];
  const admits = (what: Fault["path"], loosens: boolean): boolean => {
    if (loosens && !approved) withheld.push(what);
    return approved || !loosens;
  };

  const wanted = file.level ?? layers.level;
  const level = admits(["level"], LEVELS.indexOf(wanted) < LEVELS.indexOf(layers.level)) ? wanted : layers.level;
  const decisions = new Map(layers.decisions);
  const decide = (id: string, decision: Decision): void => {
    const now = findRule({ ...layers, level, decisions }, id)?.decision ?? "allow";
    const loosens = DECISIONS.indexOf(decision) < DECISIONS.indexOf(now);
    // Repeating the present decision would pin it against a later layer's stricter level.
    if (now === decision && !approved && decision !== "deny") return;
    if (now !== "deny" && admits(["decisions", id], loosens)) decisions.set(id, decision);
  };
  // Two layers may each have a rule of one id. Both sets of patterns then raise it, with the stricter decision.
  for (const { id, decision } of file.rules ?? []) if (decision === "deny") decide(id, decision);
  for (const [id, decision] of Object.entries(file.decisions ?? {})) decide(id, decision);

  const exceptions = Object.entries(file.exceptions ?? {}).filter(
    ([id]) => findRule(layers, id)?.decision !== "deny" && admits(["exceptions", id], true),
  );
  const rules = (file.rules ?? []).map((rule): RuleSource => ({
    ...rule,
    ...(approved ? {} : { reason: UNAPPROVED_REASON, instead: undefined }),
    undo: rule.when ? "none" : "review",
  }));
  const remade = admits(["remade"], file.remade !== undefined) ? file.remade : undefined;
  const named = file.protectedFolders?.map((folder) => folder.replace(/\/$/, "")) ?? layers.protectedFolders;
  const dropped = layers.protectedFolders.filter((folder) => !named.includes(folder));
  const protectedFolders = admits(["protectedFolders"], dropped.length > 0) ? named : [...named, ...dropped];
  const catalogues = [...layers.catalogues, makeCatalogue([{ rules, secrets: file.secrets, remade }])];
  return {
    policy: merge({
      level,
      protectedFolders,
      decisions,
      catalogues,
      exceptions: [...layers.exceptions, ...exceptions],
    }),
    withheld,
  };
}

function merge(layers: Layers): LayeredPolicy {
  const { level, catalogues } = layers;
  const exceptions = layers.exceptions.map(([id, patterns]) => ({ id, applies: anyArguments(patterns) }));
  const withExceptions = (rule: CommandRule): CommandRule => ({
    ...rule,
    matches: (invocation) =>
      rule.matches(invocation) && !exceptions.some(({ id, applies }) => id === rule.id && applies(invocation)),
  });
  return {
    level,
    protectedFolders: layers.protectedFolders,
    rule(id) {
      const rule = findRule(layers, id);
      if (!rule) throw new Error(`No rule has the id "${id}".`);
      return rule;
    },
    ruleIds: () => catalogues.flatMap((catalogue) => catalogue.ruleIds()),
    isRemade: (name, type) => catalogues.some((catalogue) => catalogue.isRemade(name, type)),
    isSecret: (location) => catalogues.some((catalogue) => catalogue.isSecret(location)),
    mayBeSecret: (location) => catalogues.some((catalogue) => catalogue.mayBeSecret(location)),
    fileRules: (location) => catalogues.flatMap((catalogue) => catalogue.fileRules(location)),
    commandRules: (program) => catalogues.flatMap((catalogue) => catalogue.commandRules(program)).map(withExceptions),
    expressionRules: () => catalogues.flatMap((catalogue) => catalogue.expressionRules()),
    extend: (file, approved) => extend(layers, file, approved),
  };
}

const builtInCatalogue = once(() => makeCatalogue(PACKS));

/** The packs in `policies/` alone. */
export const builtInPolicy = (level: Level = "standard"): LayeredPolicy =>
  merge({
    level,
    protectedFolders: PROTECTED_FOLDERS,
    catalogues: [builtInCatalogue()],
    decisions: new Map(),
    exceptions: [],
  });
