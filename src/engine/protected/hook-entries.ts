import type { FileChange } from "../verdict.ts";
import { isObject, readSettings, type Setting } from "./settings.ts";

const isEntryText = (text: string): boolean => /belay/i.test(text);

const isEntry = ({ keys, value }: Setting): boolean =>
  typeof value === "string" &&
  /^(?:command\w*|bash|powershell|windows|linux|osx)$/.test(keys.at(-1) ?? "") &&
  (isEntryText(keys[0] ?? "") || (keys.includes("hooks") && /belay-hook|belay[\w.-]{0,20}["']? hook\b/i.test(value)));

/** All that decides whether an entry fires: its event, and the plain values beside and above it. */
function describeEntry({ keys, holders }: Setting): string {
  const around = holders.map((holder) =>
    Object.entries(holder)
      .filter(([, value]) => !isObject(value))
      .sort(([a], [b]) => a.localeCompare(b)),
  );
  return JSON.stringify([keys, around]);
}

/** Settings, by the end of their key, that stop a host from calling Belay or point Belay at other state. */
const SWITCHES: readonly (readonly [key: RegExp, isOff: (value: unknown) => boolean])[] = [
  [/(?:^|\.)(?:disableallhooks|allow_?managed_?hooks_?only)$/, (value) => value === true],
  [/(?:^|\.)(?:chat\.usehooks|hooksconfig\.enabled|features\.(?:codex_)?hooks)$/, (value) => value === false],
  [/chat\.hookfileslocations\.~|^belay[\w-]*\.enabled$/, (value) => value === false],
  [/^(?:hooksconfig|hooks)\.disabled$/, (value) => isEntryText(String(value))],
  [/^hooks\.state\..*\.enabled$/, (value) => value === false],
  [/^env\.belay_/, () => true],
];

function switchesOff(settings: readonly Setting[]): string[] {
  return settings.flatMap(({ keys, value }) => {
    const key = keys.join(".");
    return SWITCHES.some(([pattern, isOff]) => pattern.test(key) && isOff(value)) ? `${key} to ${String(value)}` : [];
  });
}

/** Codex runs a hook only while its hash stands in this table. */
const approvals = (settings: readonly Setting[]): string[] =>
  settings.flatMap(({ keys, value }) => (keys.at(-1) === "trusted_hash" ? JSON.stringify([keys, value]) : []));

const versionOf = (settings: readonly Setting[]): unknown =>
  settings.find(({ keys }) => keys.join() === "version")?.value;

/** How a change to a host's settings would keep Belay from being called, starting with a verb. */
export async function harmToHooks({ path, before = "", after }: FileChange): Promise<string | undefined> {
  const old = (await readSettings(path, before)) ?? [];
  const entries = old.filter(isEntry).map(describeEntry);
  if (after === undefined)
    return entries.length > 0 ? "puts text that cannot be checked over Belay's hook in" : undefined;
  const next = await readSettings(path, after);
  if (entries.length > 0) {
    const kept = new Set(next?.filter(isEntry).map(describeEntry));
    if (!entries.every((entry) => kept.has(entry))) return "removes or alters Belay's hook in";
    if (versionOf(old) !== versionOf(next ?? [])) return "changes the version that Belay's hook needs in";
    // Most hosts drop the whole file at a comment or a stray comma.
    const [wasStrict, isStrict] = await Promise.all([before, after].map((text) => readSettings(path, text, true)));
    if (wasStrict && !isStrict) return "breaks the JSON around Belay's hook in";
  }
  const stillApproved = new Set(approvals(next ?? []));
  if (!approvals(old).every((approval) => stillApproved.has(approval))) return "withdraws the approval of hooks in";
  const alreadyOff = new Set(switchesOff(old));
  const [switched] = switchesOff(next ?? []).filter((setting) => !alreadyOff.has(setting));
  return switched && `sets ${switched} in`;
}
