// The asks that the person has answered ahead of time.
import { regionOf } from "../engine/loss/zones.ts";
import type { Finding, Verdict } from "../engine/verdict.ts";
import type { Case } from "./case.ts";
import { isGranted } from "./grants.ts";
import type { Mode } from "./mode.ts";
import { permissionsIn } from "./permissions.ts";
import { requestsFor } from "./queue.ts";
import { needsConfirming } from "./request.ts";
import { isUndoable, situationOf } from "./scene.ts";
import { DEMO_CONVERSATION } from "./staged.ts";

export interface Sifted {
  /** What still needs a person. */
  readonly open: readonly Finding[];
  /** Why the rest does not, for the log. */
  readonly note: string | undefined;
}

function staysInWorkspace({ scene }: Case, { atRisk }: Verdict): boolean {
  const situation = situationOf(scene);
  const isInside = (path: string): boolean => regionOf(path, situation).zone !== "outside";
  const isOurs = (root: string): boolean =>
    isInside(root) || scene.places.workspace.some((folder) => situation.facts.repository(folder)?.root === root);
  return atRisk !== undefined && atRisk.paths.every(isInside) && atRisk.repositories.every(({ root }) => isOurs(root));
}

/** A step that was put before the person stays theirs to decide, or a retry would answer for them. */
const wasAsked = ({ scene, fingerprint }: Case): boolean => requestsFor(scene.caller, fingerprint).length > 0;

export function sift(item: Case, verdict: Verdict, mode: Mode): Sifted {
  const { scene, site, conversation } = item;
  const { findings } = verdict;
  if (findings.length === 0 || conversation.id === DEMO_CONVERSATION) return { open: findings, note: undefined };
  if (mode.pausedUntil && !findings.some(needsConfirming)) return { open: [], note: "Belay was paused." };

  const permissions = permissionsIn(scene.caller, site.project, conversation.id);
  const open = findings.filter((finding) => !isGranted(finding, permissions, site));
  if (open.length === 0) return { open, note: "A standing permission covers it." };
  // With anything else in the call, the person is asked, and is then shown its losses too.
  if (!open.every((finding) => isUndoable(finding, verdict))) return { open, note: undefined };
  if (scene.policy.level === "relaxed") return { open: [], note: "The level is relaxed." };
  const goesAhead = mode.away && staysInWorkspace(item, verdict) && !wasAsked(item);
  return goesAhead ? { open: [], note: "You were away." } : { open, note: undefined };
}
