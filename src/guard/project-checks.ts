// The two moments at which Belay runs the project's own checks. With nothing to run, each costs a few stats.
import { existsSync } from "node:fs";
import { hasSettings, parkedFolder } from "../after-edit/place.ts";
import type { Answer, Conversation, EditEvent, HostId, StopEvent } from "../hosts/protocol.ts";
import { findLoopFolder } from "../loop/place.ts";
import type { Caller } from "../store/caller.ts";
import { errorMessage } from "../store/errors.ts";
import { findPlaces, findWorkspace } from "../workspace/index.ts";
import { DECLINED, PASS, type HookOptions, type Outcome } from "./call.ts";
import { ifPossible } from "./faults.ts";
import { recordWarning } from "./health.ts";
import { findPin } from "./pin.ts";

interface Firing {
  readonly registered: HostId;
  readonly caller: Caller;
  readonly options: HookOptions;
  readonly deadline: number;
}

type Work = () => Promise<Answer>;

/** The conversation's roots, then the repositories around them: an agent may have been started in a subfolder. */
function rootsOf(caller: Caller, conversation: Conversation): string[] {
  const named = findPlaces(caller, conversation.roots).workspace;
  const roots = named.length > 0 ? named : findPin(caller, conversation).roots;
  return [...new Set([...roots, ...roots.flatMap((cwd) => findWorkspace({ ...caller, cwd }).roots)])];
}

function workAtStop({ conversation }: StopEvent, roots: readonly string[], firing: Firing): Work | undefined {
  const { caller, deadline, options, registered } = firing;
  const { id, cwd } = conversation;
  const folder = findLoopFolder(cwd, roots);
  const hasParked = existsSync(parkedFolder(caller, id));
  if (!folder && !hasParked) return undefined;
  return async () => {
    const parked = hasParked ? (await import("../after-edit/parked.ts")).takeParked(caller, id) : undefined;
    if (parked) return { kind: "resume", text: parked };
    if (!folder) return PASS;
    const turn = { caller, folder, conversation, deadline, isAbandoned: options.isAbandoned };
    return (await import("../loop/turns.ts")).takeTurn(turn, registered);
  };
}

function workAfterEdit(event: EditEvent, roots: readonly string[], { caller, deadline }: Firing): Work | undefined {
  const configured = roots.filter(hasSettings);
  if (configured.length === 0) return undefined;
  return async () => (await import("../after-edit/answer.ts")).answerEdit(caller, event, configured, deadline);
}

export async function answerWithChecks(event: StopEvent | EditEvent, firing: Firing): Promise<Outcome> {
  const { caller, options, registered } = firing;
  const { conversation } = event;
  try {
    const roots = rootsOf(caller, conversation);
    const work = event.kind === "stop" ? workAtStop(event, roots, firing) : workAfterEdit(event, roots, firing);
    if (!work) return PASS;
    if (options.doNotWait) return DECLINED;
    return (await import("../setup/switch.ts")).isSwitchedOff(caller, registered) ? PASS : await work();
  } catch (error) {
    // Silence would pass for a check that found nothing.
    const text = `Belay could not run this project's checks, so nothing was verified: ${errorMessage(error)}`;
    await ifPossible(() => recordWarning(caller, { kind: "engine", host: conversation.host, message: text }));
    if (event.kind === "stop") return { kind: "notice", text };
    return event.isHeard ? { kind: "context", text } : PASS;
  }
}
