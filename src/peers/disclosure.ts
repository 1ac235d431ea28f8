import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Caller } from "../store/caller.ts";
import { loadRedactor } from "../store/redact/redactor.ts";
import { readSubject } from "../trust/trust.ts";
import type { Peer } from "./registry.ts";
import type { Tier } from "./tiers.ts";

export const IDENTITY_FOLDER = "Personality";
export const IDENTITY_FILES = ["PublicIdentity.md", "PublicSoul.md", "Identity.md", "Soul.md"] as const;

type IdentityFile = (typeof IDENTITY_FILES)[number];

export const FILES_OF_TIER: Readonly<Record<Tier, readonly IdentityFile[]>> = {
  public: ["PublicIdentity.md", "PublicSoul.md"],
  full: ["Identity.md", "Soul.md"],
};

/** The files of the peer's tier that exist, or the one that it asks for, with secrets masked. */
export async function disclose(
  caller: Caller,
  { root, tier }: Peer,
  asked?: IdentityFile,
): Promise<{ readonly name: string; readonly text: string }[]> {
  if (asked && tier !== "full" && !FILES_OF_TIER[tier].includes(asked))
    throw new Error(`${asked} is not shared with you.`);
  const redactor = await loadRedactor(caller, [root]);
  return (asked ? [asked] : FILES_OF_TIER[tier]).flatMap((name) => {
    const path = join(root, IDENTITY_FOLDER, name);
    if (!existsSync(path)) return [];
    const subject = readSubject(path);
    // The public name could be a link to the private file, or to any other.
    if (subject.path.toLowerCase() !== path.toLowerCase()) throw new Error(`${name} is a link, and so is not shared.`);
    return { name, text: redactor.text(subject.text) };
  });
}
