// Sends a call of Belay's own making through a registered command, as its host would. The call is only judged.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { dirname } from "node:path";
import { text } from "node:stream/consumers";
import { HOST_NAMES, type HookOutput, type HostId } from "../hosts/protocol.ts";
import { readAnswer, shellPayload, type ShellCall, type StagedAnswer } from "../hosts/staged.ts";
import type { Caller } from "../store/caller.ts";
import { readExactText } from "../store/changes.ts";
import { commandOf, findOurs } from "./hook-file.ts";
import { parseJsonc } from "./jsonc.ts";
import { installedRegistration } from "./state.ts";

export interface StagedCall extends Omit<ShellCall, "id"> {
  readonly host: HostId;
  readonly timeoutMs: number;
}

function shellOf(host: HostId, { platform }: Caller): [string, ...string[]] {
  if (platform !== "win32") return [["codex", "gemini-cli", "copilot-cli"].includes(host) ? "bash" : "/bin/sh", "-c"];
  return host === "antigravity" ? ["cmd", "/c"] : ["powershell", "-NoProfile", "-NonInteractive", "-Command"];
}

/** Throws when the host has no entry, or gives no answer in time. */
export async function stageCall(caller: Caller, call: StagedCall): Promise<HookOutput & { answer: StagedAnswer }> {
  const { host, timeoutMs } = call;
  const registration = installedRegistration(caller, host);
  const entry = findOurs(parseJsonc(readExactText(registration.path) ?? ""), registration).find(
    ({ event }) => event === registration.entries[0]?.event,
  );
  const command = entry && commandOf(entry.node);
  if (!command) throw new Error(`Belay is not set up for ${HOST_NAMES[host]}.`);

  const [shell, ...flags] = shellOf(host, caller);
  const cwd = host === "antigravity" ? dirname(registration.path) : call.cwd;
  const signal = AbortSignal.timeout(timeoutMs);
  const child = spawn(shell, [...flags, command], { cwd, env: caller.env, windowsHide: true, signal });
  // A command that ends without reading is told by its answer, not by the broken pipe.
  child.stdin.on("error", () => {}).end(JSON.stringify(shellPayload(host, { ...call, id: randomUUID() })));
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]).catch(
    (cause: unknown) => {
      throw signal.aborted ? new Error(`The hook gave no answer within ${timeoutMs / 1000} s.`, { cause }) : cause;
    },
  );
  const output = { stdout, stderr, exitCode: child.exitCode ?? 1 };
  return { ...output, answer: readAnswer(host, output) };
}
