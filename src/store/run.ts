import { spawn, type SpawnOptions } from "node:child_process";
import { normalizeSpawnCommand } from "tinyexec";
import { processTree } from "./process-tree.ts";

const DEFAULT_MAX_OUTPUT = 1024 * 1024;
/** How long a program gets to end by itself, and its pipes to drain after its exit. */
const GRACE_MS = 2000;

export interface RunOptions {
  cwd: string;
  /** The whole environment: nothing is inherited. */
  env: Readonly<Record<string, string | undefined>>;
  timeoutMs: number;
  signal?: AbortSignal | undefined;
  /** Written to stdin, which is closed either way. */
  input?: string;
  /** Characters kept from the end of `output`, `stdout` and `stderr`, each. */
  maxOutput?: number;
  onStart?: (pid: number) => void;
  onOutput?: (chunk: string, stream: "stdout" | "stderr") => void;
}

export interface RunResult {
  ending: "exited" | "timed-out" | "aborted" | "not-started";
  /** Null unless the program exited by itself with a code, so 0 alone means success. */
  exitCode: number | null;
  /** Both streams in the order of their arrival; for "not-started", the cause. Not redacted. */
  output: string;
  stdout: string;
  stderr: string;
  /** The beginning of `output` was dropped. */
  truncated: boolean;
  durationMs: number;
}

/** Runs a program without a shell. Its whole process tree ends with it, with the time limit, or with this process. */
export function runProgram(program: string, args: readonly string[], options: RunOptions): Promise<RunResult> {
  return run(program, args, false, options);
}

/** The same for a line of the system's shell: sh, or cmd on Windows. */
export function runShell(line: string, options: RunOptions): Promise<RunResult> {
  return run(line, [], true, options);
}

async function run(command: string, args: readonly string[], shell: boolean, options: RunOptions): Promise<RunResult> {
  const started = performance.now();
  const limit = options.maxOutput ?? DEFAULT_MAX_OUTPUT;
  const kept = { output: "", stdout: "", stderr: "" };
  let received = 0;
  const keep = (chunk: string, stream: "stdout" | "stderr"): void => {
    received += chunk.length;
    for (const name of ["output", stream] as const) {
      kept[name] += chunk;
      // Cutting at twice the limit copies each character once, however small the chunks.
      if (kept[name].length > 2 * limit) kept[name] = kept[name].slice(-limit);
    }
  };

  const spawnOptions = { cwd: options.cwd, env: options.env, shell, windowsHide: true };
  const outcome = await supervise(command, args, spawnOptions, options, keep).catch((error: unknown) => {
    keep(`Could not start ${command} in ${options.cwd}: ${String(error)}`, "stderr");
    return { ending: "not-started", exitCode: null } as const;
  });
  return {
    ...outcome,
    output: kept.output.slice(-limit),
    stdout: kept.stdout.slice(-limit),
    stderr: kept.stderr.slice(-limit),
    truncated: received > limit,
    durationMs: Math.round(performance.now() - started),
  };
}

function supervise(
  command: string,
  args: readonly string[],
  spawnOptions: SpawnOptions,
  { signal, timeoutMs, input, onStart, onOutput }: RunOptions,
  keep: NonNullable<RunOptions["onOutput"]>,
): Promise<Pick<RunResult, "ending" | "exitCode">> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) return resolve({ ending: "aborted", exitCode: null });
    const call = normalizeSpawnCommand(command, args, { ...spawnOptions, detached: process.platform !== "win32" });
    const child = spawn(call.command, call.args, { ...call.options, stdio: "pipe" }).on("error", reject);
    if (child.pid === undefined) return;

    const tree = processTree(child.pid);
    let ending: RunResult["ending"] = "exited";
    let force: NodeJS.Timeout | undefined;
    const stop = (why: "timed-out" | "aborted"): void => {
      if (ending !== "exited") return;
      ending = why;
      void tree.end("SIGTERM");
      force = setTimeout(() => void tree.end("SIGKILL"), GRACE_MS);
    };
    const abort = (): void => stop("aborted");
    const timer = setTimeout(() => stop("timed-out"), Math.min(timeoutMs, 2 ** 31 - 1));
    signal?.addEventListener("abort", abort);

    for (const stream of ["stdout", "stderr"] as const) {
      child[stream].setEncoding("utf8").on("data", (chunk: string) => {
        keep(chunk, stream);
        onOutput?.(chunk, stream);
      });
    }
    // A program may end without reading its input.
    child.stdin.on("error", () => {}).end(input);

    child.on("exit", () => {
      clearTimeout(timer);
      clearTimeout(force);
      signal?.removeEventListener("abort", abort);
      if (ending === "exited") tree.release();
      // A daemon that left the tree may hold the pipes open for ever.
      setTimeout(() => [child.stdout, child.stderr].forEach((pipe) => pipe.destroy()), GRACE_MS).unref();
    });
    child.on("close", (code) => {
      // A shell dies of SIGTERM at once, while its children may still be cleaning up.
      if (ending !== "exited") tree.release();
      resolve({ ending, exitCode: ending === "exited" ? code : null });
    });
    onStart?.(child.pid);
  });
}
