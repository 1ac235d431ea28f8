import type { Action } from "../engine/action.ts";
import { once } from "../engine/remember.ts";
import { showUnknown } from "../engine/text.ts";
import type { Finding } from "../engine/verdict.ts";
import type { AuditEvent } from "../store/audit/entry.ts";
import { sha256 } from "../store/hash.ts";
import { loadRedactor, type Redactor } from "../store/redact/redactor.ts";
import { findWorkspace } from "../workspace/index.ts";
import type { Call } from "./call.ts";
import type { GrantSite } from "./grants.ts";
import { log } from "./log.ts";
import type { ShownFinding } from "./request.ts";
import { situationOf } from "./scene.ts";
import { isStaged } from "./staged.ts";
import type { Site } from "./view.ts";

const REASON_COMMENT = /(?:^|\s)(?:#|rem\s)[ \t]*(?:reason|why|justification):[ \t]*(\S.*)/i;

/** A call that is more than a plain allow, with what asking, saving and logging need to know of it. */
export interface Case extends Call {
  readonly site: Site & GrantSite;
  /** The same for identical actions of one host in one folder. */
  readonly fingerprint: string;
  /** Not redacted, as are `summary` and `reason`. */
  readonly command: string | undefined;
  readonly summary: string;
  readonly reason: string | undefined;
  redactor(): Promise<Redactor>;
  show(findings: readonly Finding[]): Promise<ShownFinding[]>;
  log(event: Omit<AuditEvent, "summary">): Promise<void>;
}

function commandOf(action: Action): string | undefined {
  if (action.kind === "run") return action.command;
  if (action.kind === "fetch") return action.url;
  if (action.kind !== "mcp") return undefined;
  return `${[action.server, action.tool].filter(Boolean).join(": ")} ${JSON.stringify(action.args ?? {}, undefined, 2)}`;
}

function summaryOf(actions: readonly Action[], root: string | undefined): string | undefined {
  const short = (path: string): string => (root && path.startsWith(`${root}/`) ? path.slice(root.length + 1) : path);
  const verbs = { write: "Write", delete: "Delete", read: "Read" };
  const [first, ...others] = actions;
  if (!first) return undefined;
  const more = others.length > 0 ? `, and ${others.length} more` : "";
  if (first.kind === "move") return `Move ${short(first.from)} to ${short(first.to)}${more}`;
  return "path" in first ? `${verbs[first.kind]} ${short(first.path)}${more}` : commandOf(first);
}

export function openCase(call: Call): Case {
  const { scene, conversation, tool } = call;
  const { caller, places } = scene;
  const cwd = showUnknown(scene.cwd);
  const roots = places.workspace;
  const project = (roots.length > 0 ? findWorkspace(caller, roots).identity : undefined) ?? cwd;
  const commands = tool.actions.flatMap((action) => commandOf(action) ?? []);
  const command = commands.length > 0 ? commands.join("\n") : undefined;
  const summary = command ?? summaryOf(tool.actions, roots[0]) ?? `Use ${tool.tool}`;
  const reason = tool.reason?.trim() || REASON_COMMENT.exec(command ?? "")?.[1];
  // Of a payload that was too large to read, only the very same bytes are the same action.
  const content = tool.pastLimit === undefined ? tool.actions : sha256(call.payload);
  const redactor = once(() => loadRedactor(caller, [...roots, cwd]));
  const labels = { summary, agent: conversation.host, conversation: conversation.id, workspace: roots[0] };
  return {
    ...call,
    site: { roots, project, cwd, places, facts: situationOf(scene).facts },
    fingerprint: sha256(JSON.stringify([conversation.host, project, cwd, content])),
    command,
    summary,
    reason,
    redactor,
    show: async (findings) => (await import("./show.ts")).showFindings(findings, await redactor(), command),
    async log(event) {
      if (!isStaged(conversation.id)) await log(caller, { ...labels, ...event });
    },
  };
}
