import * as z from "zod/mini";

export const RECORD_TYPES = ["lesson", "decision", "repo-fact", "preference", "failure-pattern"] as const;
export const CONFIDENCES = ["low", "medium", "high"] as const;
export const STATUSES = ["active", "stale", "promoted", "archived"] as const;

/** One thing remembered, whichever kit's file it is from. */
export const recordSchema = z.object({
  id: z.string(),
  type: z.string(),
  title: z.string(),
  body: z.string(),
  tags: z.array(z.string()),
  /** Globs for the files that it is about. */
  paths: z.array(z.string()),
  confidence: z.enum(CONFIDENCES),
  status: z.enum(STATUSES),
  /** Milliseconds since 1970. */
  confirmedAt: z.number(),
});

export type MemoryRecord = z.infer<typeof recordSchema>;

/** An approved record, with secrets masked and with what Belay itself knows of it. */
export interface KnownRecord extends MemoryRecord {
  /** The file that holds it, from the workspace's root. */
  readonly file: string;
  /** Who Belay saw write it; else the file. Never the file's own claim. */
  readonly source: string;
  /** How often it was recalled. */
  readonly hits: number;
}

export const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

/** The data, or an error that names the first field at fault. */
export function validated<T>(schema: z.ZodMiniType<T>, data: unknown): T {
  const parsed = z.safeParse(schema, data);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  if (!issue?.path.length) throw new Error("it does not have the fields of its format");
  const expected = issue.code === "invalid_value" ? `must be one of ${issue.values.join(", ")}` : undefined;
  const own = issue.message.startsWith("must") ? issue.message : undefined;
  throw new Error(`"${issue.path.join(".")}" ${expected ?? own ?? "is missing or not valid"}`);
}

/** The parser's own message quotes the text, which may hold a secret. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error("it is not valid JSON");
  }
}
