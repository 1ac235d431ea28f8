// The managed-file manifest and the reports of updates, in AG Kit's formats.
import { join } from "node:path";
import * as z from "zod/mini";
import { RUN_ID } from "../backups.ts";
import { readIfFile } from "../installed.ts";
import { hashSchema, readJson } from "../json.ts";
import { nameProblem } from "../limits.ts";
import { localBytes, type Local } from "../local.ts";
import { BOOKKEEPING } from "../places.ts";
import { isLitter, jsonText, sortedEntries } from "../tree.ts";

export const MANIFEST = `${BOOKKEEPING}/manifest.json`;

export const reportName = (run: string): string => `${BOOKKEEPING}/reports/update-${run}.json`;
export const incomingName = (run: string, file: string): string => `${BOOKKEEPING}/conflicts/${run}/${file}.incoming`;

export const isManaged = (path: string): boolean =>
  !/^(?:\.ag-kit|node_modules|\.next)(?:\/|$)/i.test(path) && !isLitter(path);

const pathSchema = z.string().check(z.refine((path) => nameProblem(path) === undefined));

const conflictSchema = z.object({
  file: pathSchema,
  reason: z.string(),
  currentHash: z.nullable(hashSchema),
  incomingHash: z.nullable(hashSchema),
  oldHash: z.nullable(hashSchema),
});

export type Conflict = z.infer<typeof conflictSchema>;

const manifestSchema = z.object({
  schemaVersion: z.literal(1),
  toolkitVersion: z.nullish(z.string()),
  installedAt: z.nullish(z.string()),
  updatedAt: z.nullish(z.string()),
  lastRunId: z.nullish(z.string().check(z.regex(RUN_ID))),
  files: z.record(pathSchema, hashSchema),
  /** Belay's addition: the conflicts of the last run that are not settled. */
  conflicts: z.optional(z.array(conflictSchema)),
});

export interface Managed extends Omit<z.infer<typeof manifestSchema>, "files" | "conflicts" | "schemaVersion"> {
  /** The hash of the upstream bytes that each local file comes from. A conflict does not move it. */
  readonly baseline: ReadonlyMap<string, string>;
  readonly conflicts: readonly Conflict[];
}

function readIfValid<Value>(data: Buffer | undefined, schema: z.ZodMiniType<Value>): Value | undefined {
  try {
    return data && readJson("", data, schema);
  } catch {
    return undefined;
  }
}

export const lastRunIn = (folder: string): string | null | undefined =>
  readIfValid(readIfFile(join(folder, MANIFEST)), manifestSchema)?.lastRunId;

/** Undefined without a valid manifest. Then no file is known to be untouched, and none is replaced. */
export function readManaged(local: Local): Managed | undefined {
  const manifest = readIfValid(localBytes(local, MANIFEST), manifestSchema);
  if (!manifest) return undefined;
  const { files, conflicts, ...rest } = manifest;
  const baseline = new Map(Object.entries(files));
  if (conflicts) return { ...rest, baseline, conflicts };
  // AG Kit moves the baseline past a conflict, which hides it. One whose file is untouched since is still open.
  const report = readIfValid(
    localBytes(local, reportName(rest.lastRunId ?? "")),
    z.object({ conflicts: z.array(conflictSchema) }),
  );
  const open = (report?.conflicts ?? []).filter(
    ({ file, currentHash }) => (local.entries.get(file)?.content ?? null) === currentHash,
  );
  for (const { file, oldHash } of open) setBaseline(baseline, file, oldHash);
  return { ...rest, baseline, conflicts: open };
}

export function setBaseline(baseline: Map<string, string>, file: string, hash: string | null | undefined): void {
  if (hash) baseline.set(file, hash);
  else baseline.delete(file);
}

export const manifestText = ({
  toolkitVersion,
  installedAt,
  updatedAt,
  lastRunId,
  baseline,
  conflicts,
}: Managed): string =>
  jsonText({
    schemaVersion: 1,
    toolkitVersion,
    installedAt,
    updatedAt,
    lastRunId,
    files: Object.fromEntries(sortedEntries(baseline)),
    conflicts,
  });
