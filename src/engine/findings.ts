import type { Concern } from "./effect.ts";
import type { Policy } from "./policy/policy.ts";
import { showUnknown } from "./text.ts";
import type { AtRisk, Finding, Loss, RepositoryAtRisk, Span, Verdict } from "./verdict.ts";

/** Where in the action something happens. */
export interface Origin {
  readonly route: readonly string[];
  readonly span: Span | undefined;
}

interface Group {
  readonly origin: Origin;
  readonly concerns: Map<string, Concern>;
}

export function mergeLosses(losses: readonly Loss[]): Loss | undefined {
  if (losses.length < 2) return losses[0];
  return {
    files: [...new Map(losses.flatMap((loss) => loss.files).map((file) => [file.path, file])).values()],
    commits: losses.flatMap((loss) => loss.commits),
    fileCount: losses.reduce((sum, loss) => sum + loss.fileCount, 0),
    partial: losses.some((loss) => loss.partial) || undefined,
  };
}

function mergeRisks(risks: readonly AtRisk[]): AtRisk {
  const byRoot = Map.groupBy(
    risks.flatMap((risk) => risk.repositories),
    (repository) => repository.root,
  );
  const repositories = [...byRoot].map(([root, parts]): RepositoryAtRisk => ({
    root,
    index: parts.some((part) => part.index),
    refs: [...new Map(parts.flatMap((part) => part.refs).map((ref) => [`${ref.ref} ${ref.tip}`, ref])).values()],
  }));
  const paths = [...new Set(risks.flatMap((risk) => risk.paths))];
  return { paths, repositories, onlyCopy: risks.some((risk) => risk.onlyCopy) };
}

/** Gathers concerns into a verdict. One place in the command gives one finding per rule, however often it loops. */
export class Findings {
  readonly #policy: Policy;
  readonly #groups = new Map<string, Group>();
  readonly #risks: AtRisk[] = [];

  constructor(policy: Policy) {
    this.#policy = policy;
  }

  get isEmpty(): boolean {
    return this.#groups.size === 0;
  }

  add(concern: Concern, origin: Origin): void {
    if (this.#policy.rule(concern.rule).decision === "allow") return;
    // Each changed file keeps its own finding, for its diff.
    const key = [concern.rule, origin.span?.start, concern.change?.path, ...origin.route].join("\n");
    const group = this.#groups.get(key) ?? { origin, concerns: new Map<string, Concern>() };
    this.#groups.set(key, group);
    group.concerns.set(concern.detail, concern);
  }

  risk(atRisk: AtRisk): void {
    this.#risks.push(atRisk);
  }

  #finding({ origin, concerns }: Group): Finding[] {
    const [first, ...others] = concerns.values();
    if (!first) return [];
    const { decision, reason, instead, undo } = this.#policy.rule(first.rule);
    if (decision === "allow") return [];
    const targets = new Set([first, ...others].map(({ target }) => target));
    return [
      {
        rule: first.rule,
        decision,
        reason,
        detail: showUnknown(others.length > 0 ? `${first.detail}, and ${others.length} more` : first.detail),
        instead,
        route: origin.route.map(showUnknown),
        span: origin.span,
        // A standing permission for one target must not cover the others.
        target: targets.size === 1 && first.target !== undefined ? showUnknown(first.target) : undefined,
        loss: mergeLosses([first, ...others].flatMap(({ loss }) => loss ?? [])),
        change: first.change,
        undo,
      },
    ];
  }

  verdict(): Verdict {
    const all = [...this.#groups.values()].flatMap((group) => this.#finding(group));
    const findings = ["deny", "ask"].flatMap((decision) => all.filter((finding) => finding.decision === decision));
    const decision = findings[0]?.decision ?? "allow";
    return this.#risks.length > 0 ? { decision, findings, atRisk: mergeRisks(this.#risks) } : { decision, findings };
  }
}
