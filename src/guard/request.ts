import * as z from "zod/mini";
import { PROTECTED_FOLDER_RULE } from "../engine/protected/folders.ts";
import { HOST_IDS } from "../hosts/protocol.ts";
import { diffSchema } from "../store/diff/diff.ts";

export const REQUEST_ID = /^[0-9a-f]{12}$/;

const lossSchema = z.object({
  /** "14 files, 3 with uncommitted changes (212 lines)". */
  summary: z.string(),
  files: z.array(
    z.object({
      path: z.string(),
      state: z.enum(["modified", "staged", "untracked", "ignored", "outside"]),
      lines: z.optional(z.number()),
    }),
  ),
  commits: z.array(
    z.object({ repository: z.string(), ref: z.string(), tip: z.string(), count: z.number(), subject: z.string() }),
  ),
  fileCount: z.number(),
  partial: z.optional(z.boolean()),
});

const findingSchema = z.object({
  rule: z.string(),
  decision: z.enum(["ask", "deny"]),
  reason: z.string(),
  detail: z.string(),
  instead: z.optional(z.string()),
  route: z.array(z.string()),
  /** Offsets into the request's `command`, as it is after redaction. */
  span: z.optional(z.object({ start: z.number(), end: z.number() })),
  target: z.optional(z.string()),
  loss: z.optional(lossSchema),
  /** `before` is absent for a new file, `after` when the new text cannot be known. */
  change: z.optional(z.object({ path: z.string(), before: z.optional(z.string()), after: z.optional(z.string()) })),
  /** Made from the true texts, so a changed secret is still a changed line. */
  diff: z.optional(diffSchema()),
  undo: z.enum(["snapshot", "none", "review"]),
});

/** What a standing permission lets through. */
export const grantSchema = z.object({
  rule: z.string(),
  /** A file or folder, with all below it. Relative for a place in the workspace, so that it holds in each worktree. */
  path: z.string(),
  /** A remote resource. With it, `path` is where the call is made. */
  resource: z.optional(z.string()),
  /** For the person: "src/generated", or "origin/spike, from infra". */
  label: z.string(),
});

/** A call that needs a person, with all that they are shown. Each text that came from the agent or a file is redacted. */
export const requestSchema = z.object({
  /** Never reused, and what is shown under one id never changes. */
  id: z.string().check(z.regex(REQUEST_ID)),
  /** Times are milliseconds since 1970. */
  createdAt: z.number(),
  host: z.enum(HOST_IDS),
  conversation: z.optional(z.string()),
  /** Staged by the editor's demo. No agent waits, and nothing runs whatever is decided. */
  demo: z.boolean(),
  /** The workspace's roots. */
  roots: z.array(z.string()),
  /** The same for all worktrees of one repository. */
  project: z.string(),
  cwd: z.string(),
  tool: z.string(),
  /** What the agent says it is for. */
  reason: z.optional(z.string()),
  /** One short line for lists: the start of the command, or "Write AGENTS.md". */
  title: z.string(),
  /** The whole command; for a fetch or an MCP call, its address or arguments. Absent for a file tool. */
  command: z.optional(z.string()),
  findings: z.array(findingSchema),
  undo: z.discriminatedUnion("possible", [
    z.object({ possible: z.literal(true) }),
    /** `why` is a sentence. */
    z.object({ possible: z.literal(false), why: z.string() }),
  ]),
  /** What an `allow` decision would grant. Empty when that is not on offer. */
  grants: z.array(grantSchema),
  /** The person approved this action before, but what it would do has changed since. */
  changed: z.boolean(),
  /** Hashes of the action, and of all that an approval of it covers. */
  fingerprint: z.string(),
  evidence: z.string(),
  /** The hook that waits for the answer. Without one the request is queued: the agent was refused and may try again. */
  hold: z.optional(z.object({ pid: z.number(), until: z.number() })),
  /** It was held until its time ran out. */
  unanswered: z.boolean(),
});

export const SCOPES = ["conversation", "repository"] as const;

export const decisionSchema = z.discriminatedUnion("kind", [
  /** This call, or for a queued request the next identical one. */
  z.object({ kind: z.literal("approve"), confirmed: z.optional(z.boolean()) }),
  /** Approves, and turns the request's `grants` into standing permissions. */
  z.object({ kind: z.literal("allow"), scope: z.enum(SCOPES) }),
  z.object({ kind: z.literal("deny"), note: z.optional(z.string()) }),
]);

/** Only the person lets it through, with two answers: no pause, standing permission or host's prompt does. */
export const needsConfirming = ({ rule }: { readonly rule: string }): boolean => rule === PROTECTED_FOLDER_RULE;

export type ReviewRequest = z.infer<typeof requestSchema>;
export type ShownFinding = z.infer<typeof findingSchema>;
export type Grant = z.infer<typeof grantSchema>;
export type ReviewDecision = z.infer<typeof decisionSchema>;
export type Scope = (typeof SCOPES)[number];
