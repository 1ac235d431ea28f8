import { execFileSync, spawnSync, type SpawnSyncOptions } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export const CLI = join(import.meta.dirname, "../dist/cli.js");
export const PEER = join(import.meta.dirname, "../node_modules/cc-safety-net/dist");

export const quantile = (values: readonly number[], share: number): number =>
  values.toSorted((one, other) => one - other)[Math.min(values.length - 1, Math.floor(values.length * share))] ?? NaN;

export const median = (values: readonly number[]): number => quantile(values, 0.5);

export const milliseconds = (value: number): string => `${value.toFixed(value < 20 ? 2 : 0)} ms`;

/** The milliseconds of each round of each task. They take turns, so that load on the machine falls on all alike. */
export async function interleave(rounds: number, tasks: readonly (() => unknown)[]): Promise<number[][]> {
  const times = tasks.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, task] of tasks.entries()) {
      const start = performance.now();
      await task();
      times[at]?.push(performance.now() - start);
    }
  }
  return times;
}

export interface Scratch extends Disposable {
  readonly home: string;
  readonly workspace: string;
  readonly env: NodeJS.ProcessEnv;
  /** Paths are relative to the workspace. */
  readonly write: (path: string, text: string) => void;
  readonly git: (...args: string[]) => void;
  /** Gives what the program prints, and throws when it fails. */
  run(program: string, args: readonly string[], options?: SpawnSyncOptions): string;
}

/** A throwaway home folder with one empty repository. */
export function makeScratch(): Scratch {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "belay-bench-")));
  const workspace = join(home, "shop");
  const env = { PATH: process.env.PATH, HOME: home, LANG: "C.UTF-8", GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...args: string[]): void => void execFileSync("git", args, { cwd: workspace, env, stdio: "ignore" });
  mkdirSync(workspace);
  writeFileSync(join(home, ".gitconfig"), "[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n");
  git("init", "--initial-branch=main");
  return {
    home,
    workspace,
    env,
    git,
    write(path, text) {
      mkdirSync(dirname(join(workspace, path)), { recursive: true });
      writeFileSync(join(workspace, path), text);
    },
    run(program, args, options) {
      const result = spawnSync(program, args, { cwd: workspace, env, maxBuffer: 2 ** 29, ...options });
      if (result.status !== 0) throw new Error(`${program} failed: ${String(result.error ?? result.stderr)}`);
      return String(result.stdout);
    },
    [Symbol.dispose]: () => rmSync(home, { recursive: true, force: true, maxRetries: 10 }),
  };
}
