// A job's worker has nobody to ask, so whatever is not plainly allowed is refused: also while paused, and on a failure.
import { workerManifest } from "../engine/manifest/manifest.ts";
import type { Finding } from "../engine/verdict.ts";
import type { Answer, HookEvent } from "../hosts/protocol.ts";
import { sourcesFor } from "../manifest/access.ts";
import { takeTerms, type JobTerms } from "../manifest/job-terms.ts";
import { loadPolicy } from "../policy/load.ts";
import type { Caller } from "../store/caller.ts";
import { loadRedactor } from "../store/redact/redactor.ts";
import { realPath } from "../workspace/index.ts";
import { PASS } from "./call.ts";
import { underManifests, withQuietActions } from "./confine.ts";
import { log } from "./log.ts";
import { forbidden } from "./refusals.ts";
import { judgeIn, openScene, type Scene } from "./scene.ts";
import { showFindings } from "./show.ts";

const UNCHECKED: Answer = {
  kind: "deny",
  reason: "Belay could not check this step, so a job's worker may not take it.",
};

/** The worktree under the manifest of the job's mode, and under the policy of the project that it was made from. */
export async function workerScene(caller: Caller, terms: JobTerms, cwd = terms.worktree): Promise<Scene> {
  const manifests = [workerManifest(terms.writes, realPath(caller, terms.scratch))];
  const scene = await openScene(caller, cwd, [terms.worktree]);
  return { ...scene, ...(await loadPolicy(caller, [terms.project])), manifests };
}

/** The worktree is a copy, and the manifest keeps losses inside it. */
export const stopsWorker = ({ decision, undo }: Finding): boolean => decision === "deny" || undo !== "snapshot";

async function judgeEvent(caller: Caller, id: string, event: HookEvent): Promise<Answer> {
  const terms = takeTerms(caller, id);
  if (event.kind === "unreadable") return UNCHECKED;
  if (event.kind !== "before-tool") return PASS;
  if (!terms || event.call.pastLimit !== undefined) return UNCHECKED;
  const { host, cwd } = event.conversation;
  const scene = underManifests(await workerScene(caller, terms, cwd), sourcesFor(caller, host));
  const { actions, tool } = withQuietActions(event.call);
  const findings = (await judgeIn(scene, actions)).findings.filter(stopsWorker);
  if (findings.length === 0) return PASS;
  const summary = actions.map((action) =>
    "command" in action ? action.command : `${tool} ${"path" in action ? action.path : ""}`,
  );
  const labels = { agent: host, conversation: id, workspace: terms.project, summary: summary.join("\n") };
  await log(caller, { kind: "deny", outcome: "denied", findings, note: `The worker of ${id}.`, ...labels });
  return forbidden(await showFindings(findings, await loadRedactor(caller, [terms.project]), undefined));
}

export const answerWorker = (caller: Caller, id: string, event: HookEvent): Promise<Answer> =>
  judgeEvent(caller, id, event).catch(() => (event.kind === "before-tool" ? UNCHECKED : PASS));
