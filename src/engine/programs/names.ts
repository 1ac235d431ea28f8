const VERSIONED = /^(python|pypy|pip|ruby|perl|php|node|bash)[-\d.]+$/;

/** The name under which a program is known: `/usr/bin/Python3.12.exe` is `python`. */
export function programName(word: string): string {
  const name = word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1).toLowerCase();
  return name.replace(/\.(?:exe|com|cmd)$/, "").replace(VERSIONED, "$1");
}

export const namesIn = (list: string): string[] => list.trim().split(/\s+/);

/** The same entry under each name in a list. */
export const named = <Value>(list: string, value: Value): Record<string, Value> =>
  Object.fromEntries(namesIn(list).map((name) => [name, value]));

/** As `named`, for names that start alike: `namedUnder("os.", "remove unlink", entry)`. */
export const namedUnder = <Value>(prefix: string, list: string, value: Value): Record<string, Value> =>
  named(prefix + namesIn(list).join(` ${prefix}`), value);
