// What a plugin may hold, wherever it comes from.
const MIB = 2 ** 20;
const MAX_FILES = 20_000;
const MAX_FILE_BYTES = 32 * MIB;
const MAX_TOTAL_BYTES = 256 * MIB;
const MAX_NAME_LENGTH = 400;
export const MAX_ARCHIVE_BYTES = 128 * MIB;

export const tooLarge = (what: string, limit: number): Error =>
  new Error(`${what} is larger than the limit of ${limit / MIB} MiB.`);

const RESERVED_ON_WINDOWS = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)|[. ]$|[<>:"|?*]/i;

/** Why the name cannot stand for one file below a folder on every system. */
export function nameProblem(name: string): string | undefined {
  if (/^(?:[/\\]|[A-Za-z]:)/.test(name)) return "is an absolute name";
  const parts = name.split(/[/\\]/);
  if (parts.includes("..")) return "climbs out of its folder";
  if (name.length > MAX_NAME_LENGTH) return `is longer than the limit of ${MAX_NAME_LENGTH} characters`;
  if (/[\p{Cc}\p{Cf}\\]/u.test(name)) return "has a backslash or a hidden character in its name";
  if (parts.some((part) => part === "" || RESERVED_ON_WINDOWS.test(part))) return "is not a valid name on every system";
  return undefined;
}

/** How macOS and Windows compare names. */
export const folded = (name: string): string => name.normalize("NFC").toUpperCase().toLowerCase();

/** The folders that hold the path, outermost first. */
export const parentsOf = (path: string): string[] =>
  Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));

export const quoted = (name: string): string => JSON.stringify(name.slice(0, MAX_NAME_LENGTH));

/** Gives a check that each entry must pass before its content is read. A folder has no size. */
export function openAdmission(): (name: string, size?: number) => void {
  const taken = new Map<string, { readonly name: string; readonly isFile: boolean }>();
  let entries = 0;
  let total = 0;
  function take(name: string, isFile: boolean): void {
    const key = folded(name);
    const other = taken.get(key);
    if (!other) taken.set(key, { name, isFile });
    else if (other.name !== name) throw new Error(`${quoted(other.name)} and ${quoted(name)} differ only in case.`);
    else if (isFile || other.isFile) throw new Error(`${quoted(name)} is there twice.`);
  }
  return (name, size) => {
    const problem = nameProblem(name);
    if (problem) throw new Error(`${quoted(name)} ${problem}.`);
    if (++entries > MAX_FILES) throw new Error(`It has more than the limit of ${MAX_FILES} files and folders.`);
    if ((size ?? 0) > MAX_FILE_BYTES) throw tooLarge(quoted(name), MAX_FILE_BYTES);
    if ((total += size ?? 0) > MAX_TOTAL_BYTES) throw tooLarge("Its content", MAX_TOTAL_BYTES);
    for (const parent of parentsOf(name)) take(parent, false);
    take(name, size !== undefined);
  };
}
