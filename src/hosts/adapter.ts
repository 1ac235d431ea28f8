import * as z from "zod/mini";
import type { Caller } from "../store/caller.ts";
import type { Answer, HookEvent, HookOutput, StopAnswer } from "./protocol.ts";
import type { ToolTable } from "./tools.ts";

export type Payload = Readonly<Record<string, unknown>>;

/** A tool call in the host's own words. */
export interface RawCall {
  readonly id?: string;
  readonly name: string;
  readonly args: unknown;
  /** Set where the payload itself says that this is an MCP call. */
  readonly mcp?: { readonly server?: string; readonly tool: string };
  readonly hostPrompts: boolean;
  readonly deadlineMs: number;
  /** The call has been made already. */
  readonly isDone?: boolean;
}

/** What every payload says, with paths as the host spelled them. */
export interface Envelope {
  readonly conversationId: string | undefined;
  readonly cwd: string | undefined;
  readonly roots: readonly (string | undefined)[];
  readonly event: RawCall | "conversation-start" | "conversation-end" | "stop" | "other";
}

export interface Adapter {
  /** Throws when the payload has a shape that this host is not known to send. */
  open(payload: Payload, caller: Caller): Envelope;
  readonly tools: ToolTable;
  /** The arguments in which a shell tool names the folder that it runs in. */
  readonly folderKeys?: readonly string[];
  /** How long the host waits at a stop or after a tool. By default `PATIENCE_MS`. */
  readonly patienceMs?: number;
  /** Nothing that a hook says after a tool reaches the model. */
  readonly isDeafAfterTool?: boolean;
  encode(answer: Answer, to: { event: HookEvent["kind"]; payload: Payload; caller: Caller }): HookOutput;
  /** Absent for a host that has no stop event. */
  encodeStop?(answer: StopAnswer, payload: Payload): HookOutput;
}

/** Inside the 900 s that Belay registers, with time left to end a process tree and answer. */
export const PATIENCE_MS = 880_000;

/** Inside the 900 s that Belay registers, with room for a five-minute hold and a snapshot. */
export const LONG_DEADLINE_MS = 480_000;

/** For a host that is not known to honour a registered timeout. */
export const SHORT_DEADLINE_MS = 20_000;

/** Hosts spell "none" as a missing field, null or an empty string. */
export const optionalText = z.pipe(
  z.optional(z.unknown()),
  z.transform((value) => (typeof value === "string" && value !== "" ? value : undefined)),
);

export const SILENCE: HookOutput = { stdout: "", stderr: "", exitCode: 0 };

const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** In ASCII, which survives a Windows shell that re-encodes the hook's output. */
export const printJson = (value: object): HookOutput => ({
  ...SILENCE,
  stdout: JSON.stringify(value).replace(/[^ -~]/g, escapeUnit),
});

export const isObjection = (answer: Answer): answer is Extract<Answer, { reason: string }> => "reason" in answer;

/** For hosts whose only answer besides silence is a top-level `decision`. */
export const printDenial = (reason: string): HookOutput => printJson({ decision: "deny", reason });
