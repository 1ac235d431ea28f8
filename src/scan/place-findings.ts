// Findings about where a file lies, whatever it says.
import { isAbsolute, join, relative, sep } from "node:path";
import type { Draft } from "./drafts.ts";
import { localityOf, type Candidate } from "./kinds.ts";
import type { Session } from "./session.ts";

/** For real paths as the system spells them. */
export function liesWithin(path: string, folder: string): boolean {
  const rest = relative(folder, path);
  return rest.split(sep)[0] !== ".." && !isAbsolute(rest);
}

export async function examinePlace(
  { root, track }: Session,
  file: Candidate,
  real: string,
  approved: boolean,
): Promise<Draft[]> {
  const locality = localityOf(file);
  const mustBeLocal = locality === "always" || (locality === "unless-approved" && !approved);
  const leaves = !liesWithin(real, root);
  if (!mustBeLocal && !leaves) return [];
  const tracking = await track(join(root, file.name));
  if (tracking.state === "untracked") return [];
  if (tracking.state === "unknown") {
    const message = `Git could not say whether it is tracked, so it counts as tracked: ${tracking.problem}.`;
    return [{ rule: "tracked", severity: "warning", message, about: "" }];
  }
  const entry = join(tracking.repository, tracking.entry);
  // Someone's own link into their dotfiles is no concern of this repository's.
  if (leaves && !liesWithin(entry, root)) return [];
  const name = relative(root, entry).replaceAll(sep, "/");
  if (leaves) {
    return [
      {
        rule: "link",
        severity: "error",
        message: `The repository's link ${name} leads out of it, to ${real}.`,
        about: name,
      },
    ];
  }
  const how = name !== file.name ? ` through ${name}` : liesWithin(root, tracking.repository) ? "" : " in a submodule";
  const message = `Tracked in git${how}, so whoever can commit decides what it says. It should be local.`;
  return [{ rule: "tracked", severity: locality === "always" ? "error" : "warning", message, about: name }];
}
