// A sync's plan, as the review panel shows it.
import { relative } from "node:path";
import type { FileChange } from "../../mcp-sync/documents/file.ts";
import * as mcp from "../../mcp-sync/index.ts";
import type { Caller } from "../../store/caller.ts";
import type { Redactor } from "../../store/redact/redactor.ts";
import type { Item, Section } from "../../webview/protocol.ts";
import { plannedFiles, type Proposal } from "../panel/confirm.ts";
import type { ReviewFile } from "../panel/review.ts";
import { counted, homePath } from "../wording.ts";

export interface Decision extends ReviewFile {
  readonly kind: "force" | "wrap";
  readonly target: mcp.Target;
  readonly server: string;
}

/** The panel gets diffs alone, since it would mask and compare the whole of a large file. */
export const changedFiles = (caller: Caller, changes: readonly FileChange[], redactor: Redactor): ReviewFile[] =>
  changes.flatMap((change) =>
    plannedFiles(caller, [change]).map(({ name, note }) => ({
      name,
      note,
      load: async () => ({ path: change.path, diff: await mcp.previewChange(change, redactor) }),
    })),
  );

function serverItems({ servers }: mcp.SyncPlan): Item[] {
  return servers.map((server) => ({
    name: server.name,
    note: server.approval ? mcp.APPROVAL_WORDS[server.approval] : "",
    code: server.launch,
    details: mcp.cautionsOf(server),
    status: mcp.cautionsOf(server).length > 0 ? "failed" : "passed",
  }));
}

const targetSection = ({ target, steps }: mcp.TargetPlan): Section => ({
  heading: target.id === "list" ? "In the list" : target.name,
  items: steps.map((step) => ({ name: step.name, note: mcp.describeStep(step), details: step.notes })),
});

export function planSheet(caller: Caller, plan: mcp.SyncPlan, title: string): Proposal<ReviewFile> {
  const { request, file, refusals, leaks, redactor } = plan;
  const changes = mcp.changesOf(plan);
  const problems = (texts: readonly string[]): Item[] => texts.map((name) => ({ name, note: "" }));
  const from = request.source.id === "list" ? relative(caller.cwd, file.path) : homePath(caller, file.path);
  const outcome =
    refusals.length > 0
      ? "it cannot be applied yet"
      : changes.length > 0
        ? `${counted(changes.length, "file")} to change`
        : "nothing to change";
  return {
    title,
    subtitle: `${counted(plan.servers.length, "server")} from ${from} · ${outcome}`,
    sections: [
      { heading: "To put right first", items: problems(refusals) },
      { heading: "Credentials", items: problems(leaks.map(({ line, message }) => `Line ${line}: ${message}`)) },
      { heading: "What each runs or reaches", items: serverItems(plan) },
      ...plan.targets.map(targetSection),
    ].filter(({ items }) => items.length > 0),
    files: changedFiles(caller, changes, redactor),
  };
}

/** What happens only if the person ticks it. Each shows the change that it alone would make. */
export function decisionsIn(caller: Caller, plan: mcp.SyncPlan): Decision[] {
  return plan.targets.flatMap(({ target, steps }) =>
    steps.flatMap(({ name: server, status, wrappable }): Decision[] => {
      if (status !== "conflict" && !wrappable) return [];
      const load = async () => {
        const alone = await mcp.planSync(caller, {
          ...plan.request,
          targets: [target],
          servers: [server],
          force: true,
          wrap: true,
        });
        return changedFiles(caller, mcp.changesOf(alone), plan.redactor)[0]?.load() ?? "Nothing would change.";
      };
      const replaces = !wrappable || plan.targets.some((it) => it.target === target && it.file?.servers.has(server));
      const name = replaces ? `Replace ${server} in ${target.name}` : `Add ${server} to ${target.name}`;
      return [
        {
          kind: wrappable ? "wrap" : "force",
          target,
          server,
          name,
          note: wrappable ? "through Belay's wrapper" : "",
          load,
        },
      ];
    }),
  );
}
