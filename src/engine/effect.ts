import type { Stream } from "./text.ts";
import type { AtRisk, FileChange, Loss } from "./verdict.ts";

/** A reason to apply a rule. The policy decides what follows from it. */
export interface Concern {
  readonly rule: string;
  /** Starts with a verb: "deletes ~/Documents". */
  readonly detail: string;
  readonly target?: string;
  readonly loss?: Loss;
  readonly change?: FileChange;
}

/**
 * Paths come from `Step.resolve`: absolute, with the links on the way followed, and holding UNKNOWN where they
 * cannot be worked out. A link at the end is followed for a write or read, and not for a delete or move.
 */
export interface DeleteEffect {
  readonly kind: "delete";
  readonly paths: readonly string[];
  readonly recursive: boolean;
  /** A wildcard or a search picked the paths. */
  readonly swept: boolean;
}

export interface PermissionsEffect extends Omit<DeleteEffect, "kind"> {
  readonly kind: "permissions";
}

export interface WriteEffect {
  readonly kind: "write";
  readonly path: string;
  /** `replace` loses what the file held; `edit` changes it in place. */
  readonly mode: "replace" | "append" | "edit";
  /** The whole new text, or for `append` what is added. */
  readonly content: Stream;
  /** One of many files that a recursive copy or a wildcard reaches. */
  readonly swept?: boolean;
}

export interface ReadEffect {
  readonly kind: "read";
  readonly path: string;
  /** `print` reaches the agent, `send` leaves the machine, `stage` enters git, `copy` another file. */
  readonly use: "print" | "send" | "stage" | "copy";
}

export type Effect =
  | DeleteEffect
  | WriteEffect
  | ReadEffect
  /** `to` is the final name, not the folder that receives it. */
  | { readonly kind: "move" | "copy"; readonly from: string; readonly to: string; readonly swept?: boolean }
  | { readonly kind: "make-folder"; readonly path: string }
  | { readonly kind: "link"; readonly path: string; readonly target: string }
  | PermissionsEffect
  /** Emitted for every program that is started, so that command rules can match it. */
  | {
      readonly kind: "command";
      readonly program: string;
      /** The program as it was written, with any folder. */
      readonly word?: string;
      readonly args: readonly string[];
    }
  /** Local work that a tool such as git destroys, already weighed. Without a concern it is only snapshotted. */
  | { readonly kind: "discard"; readonly concern?: Concern; readonly atRisk: AtRisk }
  /** Any other danger that a program's model recognises by itself. */
  | ({ readonly kind: "hazard" } & Concern);
