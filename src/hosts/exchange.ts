import { parse as parseLeniently } from "jsonc-parser";
import * as z from "zod/mini";
import { $ZodError } from "zod/v4/core";
import type { Caller } from "../store/caller.ts";
import { type Adapter, type Envelope, type Payload, SHORT_DEADLINE_MS, SILENCE } from "./adapter.ts";
import { antigravity } from "./adapters/antigravity.ts";
import { claudeCode } from "./adapters/claude-code.ts";
import { codex } from "./adapters/codex.ts";
import { copilotCli } from "./adapters/copilot-cli.ts";
import { cursor } from "./adapters/cursor.ts";
import { geminiCli } from "./adapters/gemini-cli.ts";
import { vscode } from "./adapters/vscode.ts";
import { windsurf } from "./adapters/windsurf.ts";
import { conversationOf, decode } from "./decode.ts";
import {
  type Answer,
  type Exchange,
  type HookEvent,
  type HostId,
  PAYLOAD_LIMIT_BYTES,
  PAYLOAD_LIMIT_MIB,
} from "./protocol.ts";
import { recogniseHost } from "./recognise.ts";

const ADAPTERS: Readonly<Record<HostId, Adapter>> = {
  antigravity,
  vscode,
  "copilot-cli": copilotCli,
  "claude-code": claudeCode,
  cursor,
  codex,
  "gemini-cli": geminiCli,
  windsurf,
};

/** Hosts put who they are before a tool's arguments, so this much of an oversized payload tells whom to answer. */
const HEAD_BYTES = 2048;

/** Reads one payload; never throws. Of an oversized one, any part longer than the limit will do. */
export function openExchange(registered: HostId, bytes: Uint8Array, caller: Caller): Exchange {
  const oversized = bytes.length > PAYLOAD_LIMIT_BYTES;
  const payload = oversized ? readHead(bytes) : readWhole(bytes);
  const host = payload ? recogniseHost(payload, registered, caller) : registered;
  const event = oversized ? oversizedCall(host, payload ?? {}, caller) : readEvent(host, payload, caller);
  const prompts = event.kind === "before-tool" && event.call.hostPrompts;
  return {
    event,
    encode(answer) {
      const adapter = ADAPTERS[host];
      if (answer.kind === "resume" || answer.kind === "notice")
        return adapter.encodeStop?.(answer, payload ?? {}) ?? SILENCE;
      return adapter.encode(enforceable(answer, prompts), { event: event.kind, payload: payload ?? {}, caller });
    },
  };
}

const asPayload = (value: unknown): Payload | undefined => z.record(z.string(), z.unknown()).safeParse(value).data;

function readWhole(bytes: Uint8Array): Payload | undefined {
  try {
    return asPayload(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    // The parser's message quotes the payload, which may hold a secret.
    return undefined;
  }
}

const readHead = (bytes: Uint8Array): Payload | undefined =>
  asPayload(parseLeniently(new TextDecoder().decode(bytes.subarray(0, HEAD_BYTES))));

function readEvent(host: HostId, payload: Payload | undefined, caller: Caller): HookEvent {
  if (!payload) return { kind: "unreadable", problem: "The payload is not a JSON object." };
  try {
    return decode(host, ADAPTERS[host], payload, caller);
  } catch (error) {
    const cause =
      error instanceof $ZodError
        ? `${error.issues.map(({ path }) => path.join(".")).join(", ")} is missing or of another type`
        : (error as Error).message;
    return { kind: "unreadable", problem: `The payload has an unknown shape (${cause}).` };
  }
}

/** Always a tool call to be asked about, whatever its head claims: padding must not hide anything. */
function oversizedCall(host: HostId, head: Payload, caller: Caller): HookEvent {
  let envelope: Envelope = { conversationId: undefined, cwd: undefined, roots: [], event: "other" };
  try {
    envelope = ADAPTERS[host].open(head, caller);
  } catch {
    // The head alone was too little to go by.
  }
  const known = typeof envelope.event === "string" ? undefined : envelope.event;
  const call = {
    id: known?.id,
    tool: known?.name ?? "unknown tool",
    reason: undefined,
    actions: [],
    pastLimit: `The call is larger than the ${PAYLOAD_LIMIT_MIB} MiB that Belay reads.`,
    hostPrompts: known?.hostPrompts ?? false,
    deadlineMs: known?.deadlineMs ?? SHORT_DEADLINE_MS,
  };
  return { kind: "before-tool", conversation: conversationOf(host, envelope, caller), call };
}

/** An ask that no person would see, or a refusal without a reason, lets the call run on several hosts. */
function enforceable(answer: Answer, hostPrompts: boolean): Answer {
  if (!("reason" in answer)) return answer;
  return {
    kind: hostPrompts ? answer.kind : "deny",
    reason: answer.reason.trim() ? answer.reason : "Stopped by Belay.",
  };
}
