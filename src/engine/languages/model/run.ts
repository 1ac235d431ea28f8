import type { ScriptOptions, Step } from "../../step.ts";
import type { Stream } from "../../text.ts";
import { Evaluator } from "./evaluator.ts";
import type { Language } from "./language.ts";
import { Process } from "./process.ts";

/** Follows a whole program, emits its effects, and gives what it prints. */
export async function follow(language: Language, code: Stream, step: Step, options: ScriptOptions): Promise<Stream> {
  const process = new Process(code.text, step, options);
  const variables = new Map(Object.entries(language.globals?.(process) ?? {}));
  await new Evaluator(language, process).evaluate(await language.parse(code.text), { variables });
  return process.finish();
}
