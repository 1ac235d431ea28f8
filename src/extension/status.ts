import type { Health } from "../guard/health.ts";
import type { Mode } from "../guard/mode.ts";
import type { ReviewRequest } from "../guard/request.ts";
import { HOST_NAMES, type HostId } from "../hosts/protocol.ts";
import type { Access } from "../manifest/access.ts";
import type { HookState } from "../setup/index.ts";
import { counted, when } from "./wording.ts";

export interface State {
  readonly requests: readonly ReviewRequest[];
  readonly mode: Mode;
  readonly access?: Access;
  readonly lastCalls: Health["lastCalls"];
  readonly warnings: readonly string[];
  /** How many files that steer agents wait for a review. */
  readonly flagged?: number;
  /** The hosts found on this machine. Absent until their files have been read. */
  readonly hooks?: readonly HookState[];
}

export interface Status {
  readonly icon: string;
  readonly label: string;
  readonly explanation: string;
  /** What a click runs. */
  readonly command: string;
  readonly attention?: boolean;
}

export interface HostLine {
  readonly host: HostId;
  readonly name: string;
  readonly icon: string;
  readonly text: string;
}

function describeHook({ state, problem }: HookState, lastCall: number | undefined): [icon: string, text: string] {
  if (state === "broken") return ["warning", problem ?? "broken entry"];
  if (state === "disabled") return ["circle-slash", "switched off in its settings"];
  if (state === "absent") return ["circle-large-outline", problem ? `not set up: ${problem}` : "not set up"];
  return lastCall ? ["pass", `last call ${when(lastCall)}`] : ["clock", "set up, never called"];
}

export const hostLines = ({ hooks = [], lastCalls }: State): HostLine[] =>
  hooks.map((hook) => {
    const [icon, text] = describeHook(hook, lastCalls[hook.host]);
    return { host: hook.host, name: HOST_NAMES[hook.host], icon, text };
  });

const SIDEBAR = "workbench.view.extension.belay";

function describeProtection({ hooks, lastCalls }: State): Status {
  if (!hooks) return { icon: "shield", label: "", explanation: "Looking for agents.", command: SIDEBAR };
  const active = hooks.filter(({ state }) => state === "installed");
  if (active.some(({ host }) => lastCalls[host])) {
    return { icon: "shield", label: "Protected", explanation: "Agents' steps are being checked.", command: SIDEBAR };
  }
  if (active.length > 0) {
    const explanation = "Hooks are set up, but no agent has called them. Restart any agent that was already running.";
    return { icon: "clock", label: "No call yet", explanation, command: "belay.doctor" };
  }
  if (hooks.some(({ state }) => state === "disabled")) {
    const explanation = "Belay's hook is switched off in the agent's settings.";
    return { icon: "circle-slash", label: "Switched off", explanation, command: "belay.doctor" };
  }
  const explanation = "No agent is protected. Click to see what setting up would change.";
  return { icon: "circle-large-outline", label: "Not set up", explanation, command: "belay.setUpHooks" };
}

/** The one thing most worth knowing. */
export function describeStatus(state: State): Status {
  const { requests, mode, warnings, hooks = [] } = state;
  if (mode.away) {
    const label = requests.length > 0 ? `Away, ${requests.length} waiting` : "Away";
    const explanation = "No agent is held up. Click when you are back.";
    if (!requests.some(({ hold }) => hold)) return { icon: "coffee", label, explanation, command: "belay.endAway" };
  }
  if (requests.length > 0) {
    const explanation = `Click to review ${counted(requests.length, "request")}.`;
    const label = `${requests.length} waiting`;
    return { icon: "bell-dot", label, explanation, command: "belay.reviewPending", attention: true };
  }
  if (mode.pausedUntil) {
    const explanation = `Nothing is asked until ${when(mode.pausedUntil)}. Click to resume.`;
    return { icon: "debug-pause", label: "Paused", explanation, command: "belay.resume" };
  }
  if (warnings.length > 0 || hooks.some((hook) => hook.state === "broken")) {
    const explanation = "Some steps may be going unchecked. Click to run the doctor.";
    return { icon: "warning", label: "Warning", explanation, command: "belay.doctor", attention: true };
  }
  if (state.flagged) {
    const explanation = `Click to review ${counted(state.flagged, "file")} that can steer agents.`;
    return { icon: "report", label: `${state.flagged} flagged`, explanation, command: "belay.showFlagged" };
  }
  return describeProtection(state);
}
