import type { Verdict } from "../engine/verdict.ts";
import type { Answer, Conversation, ToolCall } from "../hosts/protocol.ts";
import type { UndoScope } from "../undo/scope.ts";
import type { Scene } from "./scene.ts";

export interface HookOptions {
  /** The hook's bundle, which is started for the checkpoints that are taken off the hook's path. */
  readonly hookProgram: string;
  /** Declines, having changed nothing, a call that would be held or that needs a checkpoint or a large snapshot. */
  readonly doNotWait?: boolean;
  /** Takes the bookkeeping that can follow the answer. Without it, that is done first. */
  readonly later?: (work: () => Promise<void>) => void;
  /** When the host started the hook, on the `performance.now()` clock. By default now. */
  readonly startedAt?: number;
  /** Whether the host has stopped waiting for the answer. */
  readonly isAbandoned?: () => boolean;
}

/** One tool call on its way through the guard. */
export interface Call {
  readonly scene: Scene;
  readonly conversation: Conversation;
  readonly tool: ToolCall;
  /** As the host sent it. */
  readonly payload: Uint8Array;
  readonly options: HookOptions;
  /** For queue, review and snapshot together, on the `performance.now()` clock. */
  readonly deadline: number;
  /** Against the disk as it is now. */
  judge(): Promise<Verdict>;
}

/** `declined` only under `doNotWait`. */
export type Outcome = Answer | { readonly kind: "declined" };

export const PASS = { kind: "pass" } as const;
export const DECLINED = { kind: "declined" } as const;

export const undoScopeOf = ({ caller, places, policy }: Scene): UndoScope => ({
  caller,
  workspace: places.workspace,
  policy,
});
