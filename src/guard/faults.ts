// What the hook says when something is wrong with the payload, the policy or Belay itself.
import { builtInPolicy } from "../engine/policy/layers.ts";
import { HOST_NAMES, type Answer, type Conversation, type HostId } from "../hosts/protocol.ts";
import { sourcesFor } from "../manifest/access.ts";
import { loadPolicy } from "../policy/load.ts";
import type { Caller } from "../store/caller.ts";
import { errorMessage } from "../store/errors.ts";
import { loadRedactor } from "../store/redact/redactor.ts";
import { findWorkspace } from "../workspace/index.ts";
import { PASS } from "./call.ts";
import { recordWarning } from "./health.ts";
import { judgeIn, type Scene } from "./scene.ts";
import { isStaged } from "./staged.ts";

/** For bookkeeping, which must not change an answer. `readHealth` reports a home folder that cannot be written. */
export async function ifPossible(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch {
    // There is nowhere to record it.
  }
}

async function isStrict(caller: Caller): Promise<boolean> {
  return (await loadPolicy(caller, findWorkspace(caller).roots)).policy.level === "strict";
}

/** A host's change of format must not lock anyone out, unless they chose `strict` or a manifest. */
export async function answerUnreadable(caller: Caller, host: HostId, problem: string): Promise<Answer> {
  const strict = sourcesFor(caller, host).length > 0 || (await isStrict(caller).catch(() => false));
  const message = `A call from ${HOST_NAMES[host]} was ${strict ? "refused" : "not checked"}. ${problem}`;
  await ifPossible(() => recordWarning(caller, { kind: "payload", host, message }));
  if (!strict) return PASS;
  const reason =
    "Belay could not read this call, and at the strict level or under a manifest it refuses what it cannot check.";
  return { kind: "deny", reason: `${reason} Tell the person to run \`belay doctor\`.` };
}

export async function reportProblems({ caller, problems }: Scene, host: HostId): Promise<void> {
  const problem = problems.find(({ kind }) => kind === "invalid");
  if (!problem) return;
  await ifPossible(() => recordWarning(caller, { kind: "policy", host, message: problem.message, file: problem.file }));
}

/** In a scene of its own, so that nothing an agent can change makes the engine look broken. */
async function whyTrivialCommandFails(caller: Caller): Promise<string | undefined> {
  const places = { home: "/home/belay", belayHome: "/home/belay/.belay", workspace: [], temp: [] };
  const scene = { caller: { ...caller, env: {} }, cwd: "/", places, policy: builtInPolicy(), problems: [] };
  const { findings } = await judgeIn(scene, [{ kind: "run", command: "true", shell: "bash" }]);
  return findings[0]?.detail;
}

/** Asking about every call would lock the person out, so a broken engine gives no opinion, and leaves a warning. */
export async function isEngineBroken(caller: Caller, { host, id }: Conversation): Promise<boolean> {
  const cause = await whyTrivialCommandFails(caller).catch(errorMessage);
  if (cause === undefined) return false;
  const message = `Belay is broken and checks nothing: even \`true\` fails (${cause}). Install it again.`;
  if (!isStaged(id)) await ifPossible(() => recordWarning(caller, { kind: "engine", host, message }));
  return true;
}

export async function answerFailure(caller: Caller, conversation: Conversation, error: unknown): Promise<Answer> {
  if (await isEngineBroken(caller, conversation)) return PASS;
  const message = `Belay's check of a call was incomplete: ${errorMessage(error)}`;
  await ifPossible(() => recordWarning(caller, { kind: "engine", host: conversation.host, message }));
  const reason = await loadRedactor(caller).then(
    (redactor) => redactor.text(message),
    () => "Belay's check of a call was incomplete.",
  );
  return { kind: "ask", reason };
}
