import * as z from "zod/mini";
import type { Finding } from "../../engine/verdict.ts";
import { diffSchema } from "../diff/diff.ts";

export const AUDIT_KINDS = [
  /** A call was held or queued for a person. */
  "ask",
  /** A call was refused by policy. */
  "deny",
  /** How an ask ended. */
  "decision",
  /** A loss went ahead without a question, behind a snapshot. */
  "loss",
  "restore",
  /** Content was trusted, or a standing permission given or revoked. */
  "trust",
  /** Hooks or plugins were installed or removed. */
  "install",
  "sync",
  /** A worker job was refused, began or ended, or its patch was applied. */
  "job",
  /** A verification loop sent an agent back, refused its oracle, or ended. */
  "loop",
  /** Memory was proposed, rejected or kept up. Such an entry never holds what is remembered. */
  "memory",
  /** A shadow test ran, or a proposal landed. */
  "evolve",
  /** A peer asked to pair or was decided on, or an MCP client was refused. */
  "peer",
  /** Pause or away began or ended. */
  "mode",
  "warning",
  /** Written by the log itself, when it finds that it was tampered with. */
  "tamper",
] as const;

export const AUDIT_OUTCOMES = [
  "pending",
  "queued",
  /** Left to the host's own prompt. */
  "delegated",
  /** By a person. */
  "approved",
  /** Without a person: a standing permission, pause, away or the level. */
  "allowed",
  "denied",
  "expired",
  "granted",
  "revoked",
  "done",
  "failed",
] as const;

/** What a feature tells the log. Nothing in it needs to be redacted or shortened first. */
export interface AuditEvent {
  readonly kind: (typeof AUDIT_KINDS)[number];
  readonly outcome: (typeof AUDIT_OUTCOMES)[number];
  /** One line for a list: the command, or "Installed hooks for Codex". */
  readonly summary: string;
  /** The host's id, such as "claude-code". */
  readonly agent?: string;
  readonly conversation?: string;
  readonly workspace?: string;
  /** By default that of the first finding. */
  readonly rule?: string;
  /** Ties an ask to its decision. */
  readonly request?: string;
  /** The snapshot that undoes it. */
  readonly snapshot?: string;
  /** The backup of the files that Belay changed. */
  readonly backup?: string;
  /** Anything more, such as the person's note or the agent's stated reason. */
  readonly note?: string;
  readonly findings?: readonly Finding[];
}

const text = z.optional(z.string());

const findingSchema = () =>
  z.object({
    rule: z.string(),
    decision: z.enum(["ask", "deny"]),
    reason: z.string(),
    detail: z.string(),
    instead: text,
    route: z.array(z.string()),
    target: text,
    undo: z.enum(["snapshot", "none", "review"]),
    /** The first of the files that would be lost, and how many there are. */
    lost: z.optional(z.object({ paths: z.array(z.string()), count: z.number() })),
    change: z.optional(z.object({ path: z.string(), diff: diffSchema() })),
  });

export type LoggedFinding = z.infer<ReturnType<typeof findingSchema>>;

export interface AuditEntry extends Omit<AuditEvent, "findings"> {
  /** Counts from 1 without gaps. */
  readonly seq: number;
  /** ISO 8601, in UTC. */
  readonly time: string;
  readonly findings?: readonly LoggedFinding[];
}

export const entrySchema = (): z.ZodMiniType<AuditEntry> =>
  z.object({
    seq: z.number(),
    time: z.string(),
    kind: z.enum(AUDIT_KINDS),
    outcome: z.enum(AUDIT_OUTCOMES),
    summary: z.string(),
    agent: text,
    conversation: text,
    workspace: text,
    rule: text,
    request: text,
    snapshot: text,
    backup: text,
    note: text,
    findings: z.optional(z.array(findingSchema())),
  });
