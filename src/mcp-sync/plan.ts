// Works out what a sync would do. It writes nothing and starts no server.
import { dirname } from "node:path";
import { remember } from "../engine/remember.ts";
import { isRestricted } from "../guard/windows.ts";
import { type Caller, userHome } from "../store/caller.ts";
import { errorMessage } from "../store/errors.ts";
import { loadRedactor, type Redactor } from "../store/redact/redactor.ts";
import { findWorkspace } from "../workspace/index.ts";
import { compareServer, type Comparison } from "./compare.ts";
import { type Credential, CredentialFinder } from "./credentials.ts";
import { DIALECTS } from "./dialects.ts";
import { type FileChange, planEdits, type ServerFile } from "./documents/file.ts";
import { findLeaks, type Leak, reachesGit } from "./leaks.ts";
import { reviewServers, type ServerReview } from "./review.ts";
import { readServer, type Server } from "./server.ts";
import { openSource, openTarget } from "./source.ts";
import type { Target } from "./targets.ts";
import type { Wrapper } from "./wrapper/entry.ts";

/** For all servers, or for those that the person picked at a target. */
export type Choice = boolean | ((target: Target, server: string) => boolean);

export interface SyncRequest {
  readonly source: Target;
  readonly targets: readonly Target[];
  /** By default all. */
  readonly servers?: readonly string[];
  readonly force?: Choice;
  readonly wrap?: Choice;
  readonly wrapper?: Wrapper;
}

export interface Step extends Comparison {
  readonly action: "add" | "replace" | "none";
}

export interface TargetPlan {
  readonly target: Target;
  /** Why its file cannot be used. */
  readonly problem?: string;
  readonly file?: ServerFile;
  readonly steps: readonly Step[];
  readonly change?: FileChange;
}

export interface SyncPlan {
  readonly request: SyncRequest;
  readonly file: ServerFile;
  readonly servers: readonly ServerReview[];
  readonly targets: readonly TargetPlan[];
  readonly leaks: readonly Leak[];
  /** Why it cannot be applied. */
  readonly refusals: readonly string[];
  readonly redactor: Redactor;
}

type Servers = ReadonlyMap<string, Server | string>;

/** A plan looks at each of its strings several times, and many of them repeat. */
export async function openRedactor(caller: Caller): Promise<Redactor> {
  const redactor = await loadRedactor(caller, [caller.cwd, ...findWorkspace(caller).roots]);
  const findOnce = remember((text: string) => redactor.find(text));
  return { ...redactor, find: (text, origin) => (origin ? redactor.find(text, origin) : findOnce(text)) };
}

export const serversOf = (file: ServerFile, names: Iterable<string> = file.servers.keys()): Servers =>
  new Map(Array.from(names, (name) => [name, readServer(file.servers.get(name), file.dialect)]));

export function compareTarget(
  caller: Caller,
  target: Target,
  servers: Servers,
  request: Pick<SyncRequest, "force" | "wrap" | "wrapper">,
): TargetPlan {
  const isChosen = (choice: Choice | undefined, name: string): boolean =>
    typeof choice === "function" ? choice(target, name) : choice === true;
  try {
    const file = openTarget(target);
    const options = { name: target.name, home: userHome(caller), wrapper: request.wrapper };
    const steps = Array.from(servers, ([name, server]): Step => {
      const comparison = compareServer(name, server, file, { ...options, wrap: isChosen(request.wrap, name) });
      const replaces = comparison.status === "conflict" && isChosen(request.force, name);
      return { ...comparison, action: comparison.status === "new" ? "add" : replaces ? "replace" : "none" };
    });
    return { target, file, steps };
  } catch (error) {
    return { target, problem: errorMessage(error), steps: [] };
  }
}

function withChange(plan: TargetPlan, notesFor: (step: Step) => string[]): TargetPlan {
  const edits = new Map(plan.steps.filter(({ action }) => action !== "none").map(({ name, entry }) => [name, entry]));
  const steps = plan.steps.map((step) => (step.entry ? { ...step, notes: [...step.notes, ...notesFor(step)] } : step));
  return { ...plan, steps, change: plan.file && planEdits(plan.file, edits) };
}

/** A file that is shared, or that git would pick up, gets references in place of the source's credentials. */
async function planTargets(
  caller: Caller,
  request: SyncRequest,
  file: ServerFile,
  names: readonly string[],
  redactor: Redactor,
): Promise<TargetPlan[]> {
  const finder = new CredentialFinder(redactor);
  const entries = new Map(names.map((name) => [name, finder.replace(name, file.servers.get(name), DIALECTS.list)]));
  const credentials = Map.groupBy(finder.found, ({ server }) => server);
  const [literal, referring] = [serversOf(file, names), serversOf({ ...file, servers: entries })];
  const note = ({ field, variable }: Credential): string =>
    `Its credential in ${field} stays out of a file that can reach git. Set ${variable} in your environment.`;
  return Promise.all(
    request.targets.map(async (target) => {
      const isShared = credentials.size > 0 && (target.id === "list" || (await reachesGit(caller, target.path)));
      const plan = compareTarget(caller, target, isShared ? referring : literal, request);
      return withChange(plan, ({ name }) => (isShared ? (credentials.get(name) ?? []).map(note) : []));
    }),
  );
}

function* refusalsOf(
  caller: Caller,
  { request, servers, targets }: Pick<SyncPlan, "request" | "servers" | "targets">,
): Generator<string> {
  for (const { problem } of targets) if (problem) yield problem;
  // Collecting servers into the list enables none.
  if (request.targets.every(({ id }) => id === "list")) return;
  if (request.source.id === "list" && isRestricted(caller, dirname(request.source.path))) {
    yield "This folder is open in Restricted Mode, so its servers cannot be enabled.";
  }
  for (const { name, placeholders, findings } of servers) {
    if (placeholders.length > 0)
      yield `${name} still has a placeholder: ${placeholders.join(", ")}. Put a reference such as \${NAME} there, or leave the server out.`;
    const denial = findings.find(({ decision }) => decision === "deny");
    if (denial) yield `${name} has a command that Belay denies: ${denial.detail} [${denial.rule}].`;
  }
}

export async function planSync(caller: Caller, request: SyncRequest): Promise<SyncPlan> {
  const file = openSource(request.source);
  const names = [...new Set(request.servers ?? file.servers.keys())];
  const unknown = names.find((name) => !file.servers.has(name));
  if (unknown !== undefined) {
    throw new Error(
      `${file.path} has no server "${unknown}". It has: ${[...file.servers.keys()].join(", ") || "none"}.`,
    );
  }
  const redactor = await openRedactor(caller);
  const servers = await reviewServers(caller, file, { names, needsApproval: request.source.id === "list", redactor });
  const [targets, leaks] = await Promise.all([
    planTargets(caller, request, file, names, redactor),
    findLeaks(caller, file, redactor),
  ]);
  return {
    request,
    file,
    servers,
    targets,
    leaks,
    redactor,
    refusals: [...refusalsOf(caller, { request, servers, targets })],
  };
}
