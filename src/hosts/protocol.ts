import type { Action } from "../engine/action.ts";

export const HOST_IDS = [
  "antigravity",
  "vscode",
  "copilot-cli",
  "claude-code",
  "cursor",
  "codex",
  "gemini-cli",
  "windsurf",
] as const;

export type HostId = (typeof HOST_IDS)[number];

export const HOST_NAMES: Readonly<Record<HostId, string>> = {
  antigravity: "Antigravity",
  vscode: "VS Code",
  "copilot-cli": "Copilot CLI",
  "claude-code": "Claude Code",
  cursor: "Cursor",
  codex: "Codex",
  "gemini-cli": "Gemini CLI",
  windsurf: "Windsurf",
};

export const isHostId = (text: string): text is HostId => Object.hasOwn(HOST_NAMES, text);

export const PAYLOAD_LIMIT_MIB = 16;
export const PAYLOAD_LIMIT_BYTES = PAYLOAD_LIMIT_MIB * 1024 * 1024;

export interface Conversation {
  /** The host that really called, going by the payload: several hosts run each other's hook files. */
  readonly host: HostId;
  readonly id: string | undefined;
  /** The call's folder; undefined when the host gave none. The hook's own folder is no substitute. */
  readonly cwd: string | undefined;
  /** The host's workspace roots or its project variable. */
  readonly roots: readonly string[];
}

export interface ToolCall {
  readonly id: string | undefined;
  /** The payload's own timestamp. Where there is no id, it tells a second firing from a later call. */
  readonly stamp?: string;
  readonly tool: string;
  /** As the host sent them. */
  readonly args?: unknown;
  /** What the agent says it is for. */
  readonly reason: string | undefined;
  /** Empty for a tool that can harm nothing. */
  readonly actions: readonly Action[];
  /** What the call would add to the host's own memory, where that is a tool and no file. */
  readonly remembers?: string;
  /** The payload was too large to read, so `actions` is empty and says nothing. Names the limit. */
  readonly pastLimit?: string;
  /** In its present mode, the host is known to put its own "ask" before a person. */
  readonly hostPrompts: boolean;
  /** The longest that the hook may take in all, well inside the host's timeout. */
  readonly deadlineMs: number;
}

/** A moment at which a host waits while Belay runs the project's own checks. */
interface Pause {
  readonly conversation: Conversation;
  /** The longest that the hook may take in all. */
  readonly deadlineMs: number;
}

/** The agent has ended its turn by itself: it was not cancelled, did not fail, and has nothing still running. */
export interface StopEvent extends Pause {
  readonly kind: "stop";
}

export interface EditEvent extends Pause {
  readonly kind: "after-edit";
  /** The files that a tool has written. They may be relative to the conversation's folder. */
  readonly paths: readonly string[];
  /** The host passes a `context` answer on to the model. */
  readonly isHeard: boolean;
}

export type HookEvent =
  | StopEvent
  | EditEvent
  | { readonly kind: "before-tool"; readonly conversation: Conversation; readonly call: ToolCall }
  | { readonly kind: "conversation-start" | "conversation-end" | "other"; readonly conversation: Conversation }
  | { readonly kind: "unreadable"; readonly problem: string };

export type Answer =
  /** No opinion: the host's own permission flow goes on. */
  | { readonly kind: "pass" }
  /** A person approved this very call. */
  | { readonly kind: "approved" }
  /** No opinion, and a text for the model. */
  | { readonly kind: "context"; readonly text: string }
  | { readonly kind: "ask" | "deny"; readonly reason: string }
  | StopAnswer;

/** `resume` sends the agent back to work with the text. `notice` lets it stop, and tells the person if the host can. */
export type StopAnswer = { readonly kind: "resume" | "notice"; readonly text: string };

export interface HookOutput {
  readonly stdout: string;
  readonly stderr: string;
  readonly exitCode: number;
}

/** One payload, read, with the way to answer whoever sent it. */
export interface Exchange {
  readonly event: HookEvent;
  readonly encode: (answer: Answer) => HookOutput;
}
