import { posix, win32 } from "node:path";
import * as z from "zod/mini";
import { READ_ONLY, type Manifest } from "../engine/manifest/manifest.ts";
import { parseDocument } from "../policy/parse.ts";

const MAX_ENTRIES = 1000;

const entry = z.string().check(z.regex(/\S/, "must not be empty"), z.maxLength(500, "is longer than 500 characters"));

const list = (item: typeof entry) =>
  z.optional(z.array(item).check(z.maxLength(MAX_ENTRIES, `has more than ${MAX_ENTRIES} entries`)));

const tidy = (path: string): string => posix.normalize(path.replaceAll("\\", "/").replace(/(?:^|\/)\*\*?$/, "/."));

const isWhole = (path: string): boolean => /^\*\*?$/.test(path);

const path = entry.check(
  z.refine(
    (given) => isWhole(given) || (!win32.isAbsolute(given) && !/^(?:~|\.\.)(?:\/|$)/.test(tidy(given))),
    "must be a path inside the project, from its root",
  ),
  z.refine((given) => !tidy(given).includes("*"), 'must be a file, a folder or "*", not a pattern'),
);

// Plugins keep more in the same file. A misspelt key grants nothing, so unknown ones are left alone.
const manifestSchema = z.object({
  capabilities: z.optional(z.object({ tools: list(entry) })),
  permissions: z.optional(
    z.object({
      filesystem: z.optional(z.object({ read: list(path), write: list(path) })),
      commands: z.optional(z.object({ allow: list(entry), shell: z.optional(z.boolean()) })),
      shell: z.optional(z.boolean()),
    }),
  ),
});

export interface LoadedManifest {
  readonly manifest: Manifest;
  /** Why `manifest` is the read-only one instead. */
  readonly problem?: string;
}

export const readOnlyBecause = (cause: string): LoadedManifest => ({
  manifest: READ_ONLY,
  problem: `${cause.replace(/\.$/, "")}. Read-only applies instead.`,
});

/** Never throws: a broken manifest is the read-only one. `name` is how refusals and problems refer to it. */
export function parseManifest(text: string, name: string): LoadedManifest {
  if (!/\S/.test(text)) return readOnlyBecause(`${name} is empty`);
  try {
    const parsed = parseDocument(text.replace(/^\uFEFF/, ""), manifestSchema);
    if ("line" in parsed) return readOnlyBecause(`${name}:${parsed.line}: ${parsed.message}`);
    const { capabilities, permissions } = parsed.file;
    const paths = (given: readonly string[] = []): string[] => given.map((each) => (isWhole(each) ? "*" : tidy(each)));
    return {
      manifest: {
        name,
        tools: capabilities?.tools ?? [],
        read: paths(permissions?.filesystem?.read),
        write: paths(permissions?.filesystem?.write),
        programs: permissions?.commands?.allow ?? [],
        shell: permissions?.shell ?? permissions?.commands?.shell ?? false,
      },
    };
  } catch (error) {
    if (error instanceof RangeError) return readOnlyBecause(`${name} is nested too deeply`);
    throw error;
  }
}

/** What a manifest grants, one line for each kind. Its entries are a file's text, so show them as text. */
export function describeManifest({ tools, read, write, programs, shell }: Manifest): { name: string; note: string }[] {
  const all = (entries: readonly string[], whole: string): string =>
    entries.includes("*") ? whole : entries.join(", ") || "none";
  return [
    { name: "Tools", note: all(tools, "all") },
    { name: "Reads", note: all(read, "the whole project") },
    { name: "Writes", note: all(write, "the whole project") },
    { name: "Programs", note: all(programs, "all") },
    { name: "Shell", note: shell ? "yes" : "no, plain commands only" },
  ];
}
