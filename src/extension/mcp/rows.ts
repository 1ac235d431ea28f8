import * as mcp from "../../mcp-sync/index.ts";
import type { TargetId } from "../../mcp-sync/target-names.ts";
import type { Context } from "../context.ts";
import { editorAsOwner } from "../owner.ts";
import { Row } from "../views/tree.ts";
import { homePath } from "../wording.ts";
import type { Scope } from "./index.ts";
import { findPlaces } from "./places.ts";

const STATES = {
  new: { word: "missing", icon: "diff-added" },
  conflict: { word: "different", icon: "diff-modified" },
  "not-portable": { word: "not portable", icon: "circle-slash" },
  extra: { word: "not in the list", icon: "circle-outline" },
  same: { word: "in sync", icon: "check" },
} as const;

type State = keyof typeof STATES;

export function filesShown(context: Context): string[] {
  const { source, targets } = findPlaces(context);
  return [...new Set([source, ...targets].map(({ path }) => path))];
}

function serverRow(target: TargetId, server: string, state: State, notes: readonly string[] = []): Row<Scope> {
  const { word, icon } = STATES[state];
  const subject = { target, server };
  return new Row({
    id: JSON.stringify(subject),
    label: server,
    description: word,
    tooltip: [`${server}: ${word}`, ...notes].join("\n"),
    icon,
    subject,
    offers: [state === "extra" ? "import" : "check", state !== "extra" && state !== "same" && "apply"],
  });
}

function hostRow({ target, problem, file, steps }: mcp.TargetPlan, path: string): Row<Scope> {
  const id = target.id as TargetId;
  const listed = new Set(steps.map(({ name }) => name));
  const extras = [...(file?.servers.keys() ?? [])].filter((name) => !listed.has(name));
  const counts = Map.groupBy(
    [...steps.map(({ status }): State => status), ...extras.map((): State => "extra")],
    (state) => state,
  );
  const drift = Object.entries(STATES).flatMap(([state, { word }]) => {
    const count = counts.get(state as State)?.length;
    return count && state !== "same" ? `${count} ${word}` : [];
  });
  const children = [
    ...(problem
      ? [
          new Row<Scope>({
            id: `${id} problem`,
            label: problem.replace(`${target.path}: `, ""),
            tooltip: problem,
            icon: "error",
          }),
        ]
      : []),
    ...steps.map(({ name, status, notes }) => serverRow(id, name, status, notes)),
    ...extras.map((name) => serverRow(id, name, "extra")),
  ];
  const description = problem ? "cannot be read" : drift.join(", ") || (steps.length > 0 ? "in sync" : "no servers");
  return new Row({
    id,
    label: target.name,
    description,
    tooltip: `${path}\n${description}`,
    subject: { target: id },
    offers: steps.length > 0 ? ["check", "apply", "import"] : ["import"],
    children: children.length > 0 ? children : undefined,
  });
}

/** None while neither the list nor any host has a server, so that the view shows its welcome. */
export function readRows(context: Context): Row<Scope>[] {
  const { caller, source, targets } = findPlaces(context);
  const servers = mcp.serversOf(mcp.openTarget(source));
  const wrapper = mcp.wrapperOf(caller, editorAsOwner(context.extension.extensionPath));
  const plans = targets
    .filter((target) => mcp.isPresent(caller, target))
    .map((target) => mcp.compareTarget(caller, target, servers, { wrapper }));
  const rows = plans.map((plan) => hostRow(plan, homePath(caller, plan.target.path)));
  return rows.some(({ children }) => children.length > 0) ? rows : [];
}
