import { basename } from "node:path";
import { BUILT_IN_MANIFESTS, isBuiltIn } from "../engine/manifest/manifest.ts";
import type { Caller } from "../store/caller.ts";
import { errorMessage } from "../store/errors.ts";
import { readSubject, standingOf } from "../trust/trust.ts";
import { parseManifest, readOnlyBecause, type LoadedManifest } from "./parse.ts";

/** A built-in name, or a file that the person has approved. Any other is read-only, with the reason. Never throws. */
export function loadManifest(caller: Caller, source: string): LoadedManifest {
  if (isBuiltIn(source)) return { manifest: BUILT_IN_MANIFESTS[source] };
  try {
    const subject = readSubject(source);
    const loaded = parseManifest(subject.text, basename(source));
    const standing = standingOf(caller, subject);
    if (loaded.problem || standing === "trusted") return loaded;
    const state = standing === "changed" ? "changed after it was approved" : "is not approved";
    return readOnlyBecause(`${source} ${state}. Approve it with "belay trust"`);
  } catch (error) {
    return readOnlyBecause(errorMessage(error));
  }
}
