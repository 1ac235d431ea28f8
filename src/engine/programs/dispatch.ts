import { secretSources } from "../judge/commands.ts";
import type { Step } from "../step.ts";
import { derive, isKnown, OPAQUE, UNKNOWN, type Stream } from "../text.ts";
import { findProgram } from "./index.ts";
import { programName } from "./names.ts";
import { runScriptFile } from "./scripts.ts";
import { lookThrough } from "./unknown-runner.ts";

/** Analyses one program with its arguments, and gives what it prints. */
export async function runProgram(argv: readonly string[], step: Step): Promise<Stream> {
  const [word, ...args] = argv;
  if (word === undefined) return OPAQUE;
  const program = programName(word);
  if (isKnown(program)) step.emit({ kind: "command", program, word, args });
  else step.admit(derive(program, [step.traits(word)]));
  const scripted = word.includes("/") ? await runScriptFile(word, args, step) : undefined;
  if (scripted) return scripted;
  const model = findProgram(program);
  const output = await (model ? model(args, step, program) : lookThrough(program, args, step));
  // Whatever a program makes of a download is still not the agent's own code.
  const printed = output ?? (step.stdin.origin ? { text: UNKNOWN, origin: step.stdin.origin } : OPAQUE);
  const sources = secretSources({ program, args }, step);
  return sources.length > 0 ? derive(printed.text, [printed, { sources }]) : printed;
}
