import { fileURLToPath } from "node:url";
import type { Action, Dialect } from "../engine/action.ts";
import { absolute, fromNative, join, rootOf } from "../engine/paths.ts";
import { type Caller, userHome } from "../store/caller.ts";
import { type Adapter, type Envelope, PATIENCE_MS, type Payload, type RawCall } from "./adapter.ts";
import { rememberedBy } from "./memory-tools.ts";
import type { Conversation, HookEvent, HostId } from "./protocol.ts";
import { ToolArguments } from "./tool-arguments.ts";
import { unknownTool } from "./tools.ts";

const REASON_KEYS = ["description", "explanation", "Description", "instruction", "Instruction", "toolSummary", "goal"];

/** Turns what a host said into an event with no trace of its format. */
export function decode(host: HostId, adapter: Adapter, payload: Payload, caller: Caller): HookEvent {
  const envelope = adapter.open(payload, caller);
  const conversation = conversationOf(host, envelope, caller);
  const pause = { conversation, deadlineMs: adapter.patienceMs ?? PATIENCE_MS };
  if (envelope.event === "stop") return { kind: "stop", ...pause };
  if (typeof envelope.event === "string") return { kind: envelope.event, conversation };
  if (envelope.event.isDone) {
    const paths = writtenPaths(adapter, envelope.event).map((path) => spell(path, caller));
    if (paths.length === 0) return { kind: "other", conversation };
    return { kind: "after-edit", ...pause, paths, isHeard: !adapter.isDeafAfterTool };
  }

  const { id, name, mcp, hostPrompts, deadlineMs } = envelope.event;
  const args = new ToolArguments(envelope.event.args);
  const isOwnTool = mcp === undefined && Object.hasOwn(adapter.tools, name);
  const folder = isOwnTool ? args.texts(adapter.folderKeys ?? []).find(Boolean) : undefined;
  const cwd = folder ? resolveFolder(conversation.cwd, spell(folder, caller)) : conversation.cwd;
  const onWindows = caller.platform === "win32" || /^[A-Z]:/.test(cwd ?? "");
  const actions = readActions(adapter, envelope.event, args, onWindows ? "powershell" : "bash").map((action) =>
    withPaths(action, (path) => spell(path, onWindows ? { ...caller, platform: "win32" } : caller)),
  );
  const reason = isOwnTool ? args.text(REASON_KEYS) : undefined;
  const stamp = JSON.stringify(payload.timestamp);
  const remembers = mcp ? undefined : rememberedBy(name, args);
  const call = { id, stamp, tool: name, args: args.value, reason, actions, remembers, hostPrompts, deadlineMs };
  return { kind: "before-tool", conversation: { ...conversation, cwd }, call };
}

export function conversationOf(host: HostId, envelope: Omit<Envelope, "event">, caller: Caller): Conversation {
  const roots = envelope.roots.flatMap((root) => (root ? [spell(root, caller)] : []));
  const cwd = envelope.cwd ? resolveFolder(roots[0], spell(envelope.cwd, caller)) : roots[0];
  return { host, id: envelope.conversationId, cwd, roots };
}

function readActions({ tools }: Adapter, { name, mcp }: RawCall, args: ToolArguments, shell: Dialect): Action[] {
  if (mcp) return [{ kind: "mcp", ...mcp, args: args.value }];
  const reader = Object.hasOwn(tools, name) ? tools[name] : undefined;
  try {
    return reader ? reader(args, shell) : [unknownTool(name, args.value)];
  } catch (cause) {
    throw new Error(`${name}: ${(cause as Error).message}`, { cause });
  }
}

function writtenPaths(adapter: Adapter, call: RawCall): string[] {
  try {
    const actions = readActions(adapter, call, new ToolArguments(call.args), "bash");
    return actions.flatMap((action) =>
      action.kind === "write" ? action.path : action.kind === "move" ? action.to : [],
    );
  } catch {
    // A shape that cannot be read was reported before the call.
    return [];
  }
}

function withPaths(action: Action, convert: (path: string) => string): Action {
  if (action.kind === "move") return { ...action, from: convert(action.from), to: convert(action.to) };
  return "path" in action ? { ...action, path: convert(action.path) } : action;
}

function resolveFolder(base: string | undefined, folder: string): string | undefined {
  return (base ?? rootOf(folder)) === undefined ? undefined : absolute(base ?? "/", folder);
}

/** File tools take `~` and `file:` addresses as well as paths. */
function spell(path: string, caller: Caller): string {
  const { platform } = caller;
  if (/^~(?:[\\/]|$)/.test(path)) return fromNative(join(userHome(caller), path.slice(2)), platform);
  try {
    if (path.startsWith("file://")) return fromNative(fileURLToPath(path, { windows: platform === "win32" }), platform);
  } catch {
    // Taken as a plain name: an address that is not valid must not make the rest of the call unreadable.
  }
  return fromNative(path, platform);
}
