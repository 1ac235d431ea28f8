import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { Action, Dialect } from "../engine/action.ts";
import { judge } from "../engine/index.ts";
import { once } from "../engine/remember.ts";
import type { Situation } from "../engine/situation.ts";
import type { Decision } from "../engine/verdict.ts";
import type { HostId } from "../hosts/protocol.ts";
import { sourcesFor } from "../manifest/access.ts";
import type { PolicyProblem } from "../policy/load.ts";
import type { Caller } from "../store/caller.ts";
import { unlessMissing } from "../store/errors.ts";
import { loadRedactor } from "../store/redact/redactor.ts";
import { findWorkspace } from "../workspace/index.ts";
import { underManifests } from "./confine.ts";
import type { ShownFinding } from "./request.ts";
import { findingsAtLevel, JUDGE_BUDGET_MS, openScene, situationOf, type Scene } from "./scene.ts";
import { showFindings } from "./show.ts";

export interface CommandToCheck {
  readonly command: string;
  /** By default the caller's folder. */
  readonly cwd?: string;
  /** By default PowerShell on Windows and bash elsewhere. */
  readonly shell?: Dialect;
  /** Judges it as an agent's command, under the switch and under the manifest of this host. */
  readonly agent?: HostId | "any";
  /** One more manifest to judge it under: a built-in name, or an approved file. */
  readonly manifest?: string;
}

export interface Check {
  readonly decision: Decision;
  /** Redacted, strictest first. */
  readonly findings: readonly ShownFinding[];
  /** The redacted command that the findings' spans point into. Absent when there are none. */
  readonly command?: string;
  /** Belay would take a snapshot before the command runs. */
  readonly snapshot: boolean;
  /** The workspace's roots. */
  readonly roots: readonly string[];
  readonly problems: readonly PolicyProblem[];
}

/** How long one look at a workspace serves, which also bounds what it remembers. */
const LOOK_LIFE_MS = 2000;

interface Look {
  readonly scene: Scene;
  readonly roots: readonly string[];
  readonly situation: Situation;
  readonly redactor: () => ReturnType<typeof loadRedactor>;
}

type Place = Omit<CommandToCheck, "command" | "shell">;

async function lookAt(caller: Caller, { cwd = ".", agent, manifest }: Place): Promise<Look> {
  const folder = resolve(caller.cwd, cwd);
  if (!unlessMissing(() => statSync(folder))?.isDirectory()) throw new Error(`${folder} is not a folder.`);
  const { roots } = findWorkspace({ ...caller, cwd: folder });
  const sources = agent ? sourcesFor(caller, agent === "any" ? undefined : agent) : [];
  const scene = underManifests(await openScene(caller, folder, roots), manifest ? [...sources, manifest] : sources);
  const situation = situationOf(scene, { budgetMs: JUDGE_BUDGET_MS + LOOK_LIFE_MS });
  return { scene, roots, situation, redactor: once(() => loadRedactor(caller, [...roots, folder])) };
}

async function checkIn({ scene, roots, situation, redactor }: Look, action: Action): Promise<Check> {
  const verdict = await judge([action], situation);
  const open = findingsAtLevel(scene, verdict);
  const decision = open[0]?.decision ?? "allow";
  const snapshot = decision !== "deny" && verdict.atRisk !== undefined;
  const check: Check = { decision, findings: [], snapshot, roots, problems: scene.problems };
  if (open.length === 0) return check;
  const masks = await redactor();
  const command = action.kind === "run" ? action.command : undefined;
  return { ...check, findings: await showFindings(open, masks, command), command: command && masks.text(command) };
}

/** For commands that are all in hand already: they share what is learnt from the disk and git. */
export function openChecker(caller: Caller): (command: CommandToCheck) => Promise<Check> {
  const looks = new Map<string, Promise<Look>>();
  let since = performance.now();
  return async (asked) => {
    const { command, cwd, agent, manifest, shell = caller.platform === "win32" ? "powershell" : "bash" } = asked;
    if (performance.now() - since > LOOK_LIFE_MS) {
      looks.clear();
      since = performance.now();
    }
    const key = JSON.stringify([cwd, agent, manifest]);
    const look = looks.get(key) ?? lookAt(caller, asked);
    looks.set(key, look);
    return checkIn(await look, { kind: "run", command, shell });
  };
}

/** What policy says of a command, leaving pauses and standing permissions aside. Runs nothing and writes nothing. */
export const checkCommand = (caller: Caller, command: CommandToCheck): Promise<Check> => openChecker(caller)(command);

/** The same for any other action, such as a write. */
export const checkAction = async (caller: Caller, action: Action, place: Place): Promise<Check> =>
  checkIn(await lookAt(caller, place), action);
