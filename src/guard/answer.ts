import { UNKNOWN } from "../engine/text.ts";
import type { Verdict } from "../engine/verdict.ts";
import { openExchange } from "../hosts/exchange.ts";
import type { Conversation, HookEvent, HookOutput, HostId, ToolCall } from "../hosts/protocol.ts";
import { sourcesFor } from "../manifest/access.ts";
import { countAllow } from "../store/audit/allows.ts";
import type { Caller } from "../store/caller.ts";
import { errorMessage } from "../store/errors.ts";
import { authorshipOf, checkpointDue, keepCheckpoints } from "../undo/schedule.ts";
import { DECLINED, PASS, undoScopeOf, type Call, type HookOptions, type Outcome } from "./call.ts";
import { answerFailure, answerUnreadable, ifPossible, isEngineBroken, reportProblems } from "./faults.ts";
import { stampCall } from "./health.ts";
import { findPin, type Pin } from "./pin.ts";
import { answerWithChecks } from "./project-checks.ts";
import { OUT_OF_TIME } from "./refusals.ts";
import { JUDGE_BUDGET_MS, judgeIn, openScene, verdictOf, type Scene } from "./scene.ts";
import { isStaged } from "./staged.ts";

/** No host is known to give a conversation's start less time. */
const START_DEADLINE_MS = 20_000;
/** A call is judged before and after its review, and the rest of its time is for the review and the snapshot. */
const SHARE_OF_ONE_VERDICT = 1 / 4;

interface Arrival {
  readonly registered: HostId;
  readonly caller: Caller;
  readonly conversation: Conversation;
  readonly payload: Uint8Array;
  readonly options: HookOptions;
  readonly deadline: number;
}

const keepBooks = ({ later }: HookOptions, work: () => void): Promise<void> | void =>
  later ? later(() => ifPossible(work)) : ifPossible(work);

async function findScene(caller: Caller, conversation: Conversation): Promise<[Scene, Pin?]> {
  const cwd = conversation.cwd ?? `/${UNKNOWN}`;
  const named = conversation.roots.length > 0 ? await openScene(caller, cwd, conversation.roots) : undefined;
  if (named && named.places.workspace.length > 0) return [named];
  const pin = findPin(caller, conversation);
  return [await openScene(caller, cwd, pin.roots), pin];
}

interface Stay {
  readonly scene: Scene;
  /** Present when a further checkpoint is due. It is taken by another process, so it holds nothing up. */
  readonly startCheckpoint?: () => Promise<void>;
}

/** Readies the conversation's workspace and its first checkpoint. Undefined when `doNotWait` forbids that. */
async function arrive(arrival: Arrival, mayChangeFiles: boolean): Promise<Stay | undefined> {
  const { caller, conversation, options, deadline } = arrival;
  const { id, host } = conversation;
  const [scene, pin] = await findScene(caller, conversation);
  if (id === undefined || isStaged(id)) return { scene };

  let due: ReturnType<typeof checkpointDue>;
  if (mayChangeFiles && scene.places.workspace.length > 0) await ifPossible(() => (due = checkpointDue(caller, id)));
  if (options.doNotWait && (due === "first" || pin?.save)) return undefined;
  if (pin?.save) await ifPossible(pin.save);
  const request = { conversation: id, agent: host, deadline, hookProgram: options.hookProgram };
  const checkpoint = (): Promise<void> => ifPossible(() => keepCheckpoints(undoScopeOf(scene), request));
  if (due === "first") await checkpoint();
  return { scene, startCheckpoint: due === "later" ? checkpoint : undefined };
}

function makeCall({ conversation, payload, options, deadline }: Arrival, scene: Scene, tool: ToolCall): Call {
  const { id } = conversation;
  const authorship = id === undefined ? undefined : authorshipOf(undoScopeOf(scene), id);
  const budgetMs = Math.min(JUDGE_BUDGET_MS, tool.deadlineMs * SHARE_OF_ONE_VERDICT);
  async function judge(): Promise<Verdict> {
    if (tool.pastLimit !== undefined) return verdictOf(scene.policy, "check.limit", tool.pastLimit);
    try {
      return await judgeIn(scene, tool.actions, { budgetMs, authorship });
    } catch (error) {
      return verdictOf(scene.policy, "check.incomplete", `could not be checked in full: ${errorMessage(error)}`);
    }
  }
  return { scene, conversation, tool, payload, options, deadline, judge };
}

async function answerCall(arrival: Arrival, tool: ToolCall): Promise<Outcome> {
  const { caller, conversation } = arrival;
  const mayChangeFiles = tool.actions.some(({ kind }) => kind !== "read" && kind !== "fetch");
  const stay = await arrive(arrival, mayChangeFiles);
  if (!stay) return DECLINED;
  const sources = isStaged(conversation.id) ? [] : sourcesFor(caller, conversation.host);
  const confine = sources.length > 0 ? await import("./confine.ts") : undefined;
  const scene = confine?.underManifests(stay.scene, sources) ?? stay.scene;
  const call = makeCall(arrival, scene, confine?.withQuietActions(tool) ?? tool);
  const verdict = await call.judge();
  const { findings, atRisk } = verdict;
  const isUnchecked = findings.length > 0 && findings.every(({ rule }) => rule === "check.incomplete");
  if (isUnchecked && (await isEngineBroken(caller, conversation))) return PASS;

  const remembers =
    tool.remembers !== undefined ||
    (verdict.decision === "ask" && findings.some(({ rule }) => rule === "agent.memory"));
  const isPlain = findings.length === 0 && !atRisk;
  const mayObject = findings.length > 0 || atRisk?.onlyCopy || remembers;
  if (mayObject && (await import("../setup/switch.ts")).isSwitchedOff(caller, arrival.registered)) return PASS;
  const taken = remembers && (await (await import("./remembering.ts")).takeMemory(call, verdict));
  if (taken) return taken;
  const outcome = isPlain ? PASS : await (await import("./settle.ts")).settle(call, verdict);
  if (outcome.kind === "declined" || isStaged(conversation.id)) return outcome;
  if (isPlain) await keepBooks(arrival.options, () => countAllow(caller, conversation.host));
  if (scene.problems.length > 0) await reportProblems(scene, conversation.host);
  await stay.startCheckpoint?.();
  return outcome;
}

/** Most hosts run the call when a hook times out, so whatever hangs, a refusal comes first. */
async function beforeDeadline(deadline: number, work: Promise<Outcome>, late: Outcome): Promise<Outcome> {
  let timer: NodeJS.Timeout | undefined;
  const expiry = new Promise<Outcome>((resolve) => {
    timer = setTimeout(resolve, Math.max(1, deadline - performance.now()), late);
  });
  try {
    return await Promise.race([work, expiry]);
  } finally {
    clearTimeout(timer);
  }
}

async function answerStart(arrival: Arrival): Promise<Outcome> {
  const stay = await arrive(arrival, true);
  if (!stay) return DECLINED;
  if (isStaged(arrival.conversation.id)) return PASS;
  const { forgetSessions, greet } = await import("./opening.ts");
  await ifPossible(() => forgetSessions(arrival.caller));
  return greet(stay.scene, arrival.options.doNotWait);
}

async function answerEnd({ caller, conversation }: Arrival): Promise<Outcome> {
  await ifPossible(async () => (await import("./opening.ts")).forgetSessions(caller, conversation.id));
  return PASS;
}

function answerEvent(event: HookEvent & { conversation: Conversation }, arrival: Arrival): Promise<Outcome> | Outcome {
  const { caller, conversation, deadline } = arrival;
  if (event.kind === "before-tool") {
    const work = answerCall(arrival, event.call).catch((error) => answerFailure(caller, conversation, error));
    return beforeDeadline(deadline, work, OUT_OF_TIME);
  }
  if (event.kind === "stop" || event.kind === "after-edit") return answerWithChecks(event, arrival);
  if (event.kind === "other") return PASS;
  if (event.kind === "conversation-end") return answerEnd(arrival);
  // A start that fails is made up for by the first call.
  const work = answerStart(arrival).catch(() => PASS);
  return beforeDeadline(deadline, work, PASS);
}

/** Answers one payload of the host that the hook is registered for. Undefined when `doNotWait` declines it. */
export async function answerHook(
  registered: HostId,
  payload: Uint8Array,
  caller: Caller,
  options: HookOptions,
): Promise<HookOutput | undefined> {
  const startedAt = options.startedAt ?? performance.now();
  const exchange = openExchange(registered, payload, caller);
  const { event } = exchange;
  const job = caller.env.BELAY_JOB;
  if (job) return exchange.encode(await (await import("./worker.ts")).answerWorker(caller, job, event));
  if (event.kind === "unreadable") return exchange.encode(await answerUnreadable(caller, registered, event.problem));

  const { conversation } = event;
  const timed = event.kind === "before-tool" ? event.call : event;
  const deadline = startedAt + ("deadlineMs" in timed ? timed.deadlineMs : START_DEADLINE_MS);
  const outcome = await answerEvent(event, { registered, caller, conversation, payload, options, deadline });
  if (outcome.kind === "declined") return undefined;
  if (!isStaged(conversation.id)) await keepBooks(options, () => stampCall(caller, conversation.host));
  return exchange.encode(outcome);
}
