// A command line that Belay runs by itself, with nobody there to ask. It meets the guard as an agent's would.
import type { Verdict } from "../engine/verdict.ts";
import type { Caller } from "../store/caller.ts";
import { findWorkspace } from "../workspace/index.ts";
import { undoScopeOf } from "./call.ts";
import { log } from "./log.ts";
import { findingsAtLevel, judgeIn, openScene, type Scene } from "./scene.ts";

const SNAPSHOT_MS = 60_000;

/** The environment in which the agent would run it: the launcher adds a variable that would break Electron apps. */
export const commandEnvironment = ({ env }: Caller): Caller["env"] => ({ ...env, ELECTRON_RUN_AS_NODE: undefined });

/** The dialect of `runShell`. */
export const systemShell = ({ platform }: Caller): "cmd" | "bash" => (platform === "win32" ? "cmd" : "bash");

async function judgeOwn(caller: Caller, cwd: string, command: string): Promise<[Scene, Verdict, objection?: string]> {
  const scene = await openScene(caller, cwd, findWorkspace({ ...caller, cwd }).roots);
  const verdict = await judgeIn(scene, [{ kind: "run", command, shell: systemShell(caller) }]);
  const [open] = findingsAtLevel(scene, verdict);
  return [scene, verdict, open && `${[...open.route, open.detail].join(" → ")} [${open.rule}]`];
}

/** What the guard has against the command now, not redacted. Writes nothing. */
export const objectionTo = async (caller: Caller, cwd: string, command: string): Promise<string | undefined> =>
  (await judgeOwn(caller, cwd, command))[2];

/** The same, just before a run: where the guard passes a loss only behind a snapshot, this takes it. */
export async function clearToRun(caller: Caller, cwd: string, command: string): Promise<string | undefined> {
  const [scene, { atRisk }, objection] = await judgeOwn(caller, cwd, command);
  if (objection !== undefined || !atRisk) return objection;
  const { takeSnapshot } = await import("../undo/snapshot.ts");
  const result = await takeSnapshot(undoScopeOf(scene), atRisk, {
    title: command,
    deadline: performance.now() + SNAPSHOT_MS,
  });
  if (!atRisk.onlyCopy || result.kind === "nothing") return undefined;
  if (result.kind === "failed") return `it destroys files, and no snapshot could be taken: ${result.reason}`;
  await log(caller, {
    kind: "loss",
    outcome: "allowed",
    summary: command,
    workspace: scene.places.workspace[0],
    snapshot: result.id,
  });
  return undefined;
}
