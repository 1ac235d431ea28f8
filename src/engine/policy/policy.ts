import type { Invocation } from "./command-pattern.ts";
import type { Location } from "./path-pattern.ts";

export type Level = "relaxed" | "standard" | "strict";

export interface Rule {
  readonly id: string;
  readonly decision: "allow" | "ask" | "deny";
  readonly reason: string;
  readonly instead?: string;
  readonly undo: "snapshot" | "none" | "review";
}

export interface CommandRule {
  readonly id: string;
  /** The danger lies in what the command prints, so the rule is raised only when that reaches the agent. */
  readonly onOutput: boolean;
  readonly matches: (invocation: Invocation) => boolean;
}

/** Raised by a command whose text matches. */
export interface ExpressionRule {
  readonly id: string;
  readonly expression: RegExp;
}

export interface FileRule {
  readonly id: string;
  /** For a settings file in which only some settings matter: whether this lower-case, dotted key is one. */
  readonly coversKey?: (key: string) => boolean;
}

/** The built-in, user and workspace layers, merged. */
export interface Policy {
  readonly level: Level;
  /** From the project root. A change in one needs a justification and a second confirmation. */
  readonly protectedFolders: readonly string[];
  /** The rule with its decision as the layers and the level leave it. Throws for an unknown id. */
  rule(id: string): Rule;
  ruleIds(): string[];
  /** Whether a build remakes a file or folder of this name: `dist`, `node_modules`, `debug.log`. */
  isRemade(name: string, type: "file" | "folder"): boolean;
  /** Whether a file at this place holds secrets, going by its name. */
  isSecret(location: Location): boolean;
  /** Whether a file at this place often holds secrets, so that its content decides: `.npmrc`, `server.pem`. */
  mayBeSecret(location: Location): boolean;
  /** The rules whose `files` cover this place. */
  fileRules(location: Location): FileRule[];
  /** One entry for each pattern that names this program. */
  commandRules(program: string): readonly CommandRule[];
  expressionRules(): readonly ExpressionRule[];
}
