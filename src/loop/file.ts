// .agent/loop.json, as MaaawKit writes it.
import * as z from "zod/mini";
import { parseSettings } from "../trust/settings.ts";
import { LOOP_FILE } from "./place.ts";

export const DEFAULT_ITERATIONS = 10;
export const DEFAULT_TIMEOUT_SECONDS = 600;
const DEFAULT_OUTPUT = 6000;
const MOST_OUTPUT = 50_000;

const number = z.pipe(
  z.transform((value) => (typeof value === "string" && value.trim() !== "" ? Number(value) : value)),
  z.number(),
);

const positive = z.nullish(number.check(z.positive("must be more than 0")));

const schema = z.object({
  trusted: z.optional(z.unknown()),
  oracle: z.string().check(z.regex(/\S/, "must be a command")),
  max_iterations: number,
  timeout_seconds: positive,
  max_output: positive,
  goal: z.nullish(z.string()),
  iteration: z.catch(number, 0),
});

export interface Loop {
  /** The file says `"trusted": true`. That is needed, and earns nothing. */
  readonly claimsTrust: boolean;
  readonly oracle: string;
  readonly goal?: string;
  /** How many times an agent may be sent back. */
  readonly maxIterations: number;
  /** How many of those another tool had used when Belay first saw the file. */
  readonly usedBefore: number;
  readonly timeoutMs: number;
  readonly maxOutput: number;
}

/** The error names the fault and repeats nothing from the text. */
export function parseLoop(text: string): Loop {
  const file = parseSettings({ path: LOOP_FILE, text }, schema);
  return {
    claimsTrust: file.trusted === true,
    oracle: file.oracle,
    goal: file.goal?.trim() || undefined,
    maxIterations: Math.max(0, Math.floor(file.max_iterations)),
    usedBefore: Math.max(0, Math.floor(file.iteration)),
    timeoutMs: (file.timeout_seconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000,
    maxOutput: Math.min(Math.ceil(file.max_output ?? DEFAULT_OUTPUT), MOST_OUTPUT),
  };
}

export interface LoopRequest {
  readonly oracle: string;
  readonly goal?: string;
  readonly maxIterations?: number;
  readonly timeoutSeconds?: number;
}

export function loopText({ oracle, goal, maxIterations, timeoutSeconds }: LoopRequest): string {
  const file = {
    trusted: true,
    oracle,
    max_iterations: maxIterations ?? DEFAULT_ITERATIONS,
    timeout_seconds: timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS,
    iteration: 0,
    goal: goal?.trim() || undefined,
    created_by: "belay",
  };
  return `${JSON.stringify(file, undefined, 2)}\n`;
}
