// Which findings a standing permission covers, and which permission a request can offer.
import { below, isRoot, isWithin, parentOf, rootOf } from "../engine/paths.ts";
import type { Situation } from "../engine/situation.ts";
import type { Finding } from "../engine/verdict.ts";
import { sha256 } from "../store/hash.ts";
import type { Redactor } from "../store/redact/redactor.ts";
import type { Grant } from "./request.ts";

const MAX_LABEL_LENGTH = 120;

export interface GrantSite extends Pick<Situation, "cwd" | "facts" | "places"> {
  readonly project: string;
}

interface Reach {
  /** Absolute. */
  readonly path: string;
  readonly resource?: string;
}

const commonFolder = (one: string, other: string): string =>
  isWithin(other, one) || isRoot(one) ? one : commonFolder(parentOf(one), other);

/** All that a finding concerns. Undefined where Belay does not know, as a permission would then be a blank cheque. */
function reachOf({ rule, decision, target, loss, change }: Finding, { cwd, places }: GrantSite): Reach | undefined {
  if (decision === "deny" || /^(?:check|undo|manifest)\./.test(rule) || target?.includes("…")) return undefined;
  if (target !== undefined && rootOf(target) === undefined) return { path: cwd, resource: target };
  const named = target ?? change?.path;
  const lost = loss && !loss.partial && loss.commits.length === 0 ? loss.files.map(({ path }) => path) : [];
  const paths = named === undefined ? lost : [named];
  if (paths.length === 0) return undefined;
  const path = paths.reduce(commonFolder);
  return isRoot(path) || isWithin(places.home, path) ? undefined : { path };
}

/** From the top of the working tree, for a place in the workspace's repository. */
function spell(path: string, { facts, project }: GrantSite): string {
  const repository = facts.repository(path);
  if (repository?.commonDir !== project) return path;
  return path === repository.root ? "." : `./${below(path, repository.root)}`;
}

/** A resource is stored as its hash, since a command or an address can hold a secret. */
export function isGranted(finding: Finding, grants: readonly Grant[], site: GrantSite): boolean {
  const candidates = grants.filter(({ rule }) => rule === finding.rule);
  const reach = candidates.length > 0 && reachOf(finding, site);
  if (!reach) return false;
  const path = spell(reach.path, site);
  if (reach.resource === undefined) return candidates.some((grant) => !grant.resource && isWithin(path, grant.path));
  const resource = sha256(reach.resource);
  return candidates.some((grant) => grant.resource === resource && grant.path === path);
}

function grantFor(finding: Finding, site: GrantSite, redactor: Redactor): Grant | undefined {
  const reach = reachOf(finding, site);
  if (!reach) return undefined;
  const { rule } = finding;
  const path = spell(reach.path, site);
  const place = path === "." ? "the whole working tree" : path.replace(/^\.\//, "");
  if (reach.resource === undefined) return { rule, path, label: place };
  const name = redactor.text(reach.resource);
  const label = name.length > MAX_LABEL_LENGTH ? `${name.slice(0, MAX_LABEL_LENGTH)}…` : name;
  return { rule, path, resource: sha256(reach.resource), label: path === "." ? label : `${label}, from ${place}` };
}

/** Empty unless permissions could cover every finding. */
export function grantsFor(findings: readonly Finding[], site: GrantSite, redactor: Redactor): Grant[] {
  const grants = findings.flatMap((finding) => grantFor(finding, site, redactor) ?? []);
  if (grants.length < findings.length) return [];
  return [...new Map(grants.map((grant) => [JSON.stringify(grant), grant])).values()];
}
