export type Level = "relaxed" | "standard" | "strict";

export interface Rule {
  readonly id: string;
  readonly decision: "allow" | "ask" | "deny";
  readonly reason: string;
  readonly instead?: string;
  readonly undo: "snapshot" | "none" | "review";
}

/** The built-in, user and workspace layers, merged. */
export interface Policy {
  readonly level: Level;
  /** The rule with its decision as the layers and the level leave it. Throws for an unknown id. */
  rule(id: string): Rule;
  /** Whether a build remakes a file or folder of this name: `dist`, `node_modules`, `debug.log`. */
  isRemade(name: string, type: "file" | "folder"): boolean;
}
