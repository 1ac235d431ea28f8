import { join } from "node:path";
import { fromNative } from "../engine/paths.ts";
import { readHealth, type Warning } from "../guard/health.ts";
import { PROBE_CONVERSATION } from "../guard/staged.ts";
import type { HostId } from "../hosts/protocol.ts";
import { loadPolicy } from "../policy/load.ts";
import { belayHome, type Caller } from "../store/caller.ts";
import { errorMessage } from "../store/errors.ts";
import { findWorkspace } from "../workspace/index.ts";
import { servingOwner } from "./bundles.ts";
import { findObstacles } from "./obstacles.ts";
import { readRecord } from "./record.ts";
import { stageCall } from "./stage.ts";
import { type HookState, readHookStates } from "./state.ts";

interface Check {
  readonly ok: boolean;
  readonly message: string;
}

export interface HostReport extends HookState {
  /** When the host itself last called the hook, in milliseconds since 1970. */
  readonly lastCall?: number;
  readonly checks: readonly Check[];
}

export interface DoctorReport {
  /** Some host is set up, and every check passed. */
  readonly ok: boolean;
  /** The version that answers hooks. */
  readonly serving?: string;
  readonly hosts: readonly HostReport[];
  readonly warnings: readonly Pick<Warning, "kind" | "host" | "message" | "at">[];
}

const PROBE_TIMEOUT_MS = 30_000;

/** A leftover entry is silent too, so only a refusal proves that Belay answered. */
async function probe(caller: Caller, host: HostId): Promise<Check> {
  const ownFile = fromNative(join(belayHome(caller), "setup.json"), caller.platform);
  const calls = [
    { what: "a harmless call", command: "echo belay", expected: "pass" },
    { what: "a call that must be refused", command: `rm "${ownFile.replace(/["$`\\]/g, "\\$&")}"`, expected: "deny" },
  ];
  for (const { what, command, expected } of calls) {
    const call = { host, command, conversation: PROBE_CONVERSATION, cwd: caller.cwd, timeoutMs: PROBE_TIMEOUT_MS };
    const { answer, stdout, stderr, exitCode } = await stageCall(caller, call);
    if (answer === expected) continue;
    const printed = (stderr || stdout).trim().slice(0, 300) || "nothing";
    return {
      ok: false,
      message: `For ${what}, the registered command exited with ${exitCode} and printed ${printed}.`,
    };
  }
  return { ok: true, message: "The registered command passes a harmless call and refuses a harmful one." };
}

const failed = (message: string): Check => ({ ok: false, message });

async function check(caller: Caller, { host, state, problem, detected }: HookState): Promise<Check[]> {
  if (state !== "installed") return problem && (detected || state !== "absent") ? [failed(problem)] : [];
  try {
    return [await probe(caller, host), ...findObstacles(caller, host).map(failed)];
  } catch (error) {
    return [failed(errorMessage(error))];
  }
}

/** Runs each registered command as its host would. The caller's folder is taken for the workspace. */
export async function runDoctor(caller: Caller): Promise<DoctorReport> {
  const { lastCalls, warnings: recorded } = readHealth(caller);
  const { problems } = await loadPolicy(caller, findWorkspace(caller).roots);
  const warnings = [
    ...problems.map(({ message }) => ({ kind: "policy" as const, message, at: Date.now() })),
    ...recorded.filter(({ message }) => !problems.some((problem) => message.includes(problem.message))),
  ];
  const hosts = await Promise.all(
    readHookStates(caller).map(async (state) => ({
      ...state,
      lastCall: lastCalls[state.host],
      checks: await check(caller, state),
    })),
  );
  const setUp = hosts.filter(({ state }) => state !== "absent");
  const ok = setUp.length > 0 && setUp.every(({ checks }) => checks.every((result) => result.ok));
  return { ok, serving: servingOwner(caller, readRecord(caller).owners)?.version, hosts, warnings };
}
