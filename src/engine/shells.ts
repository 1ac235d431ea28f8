import type { Dialect } from "./action.ts";
import { interpretBash } from "./bash/interpret.ts";
import type { Interpreter, ScriptOptions, Step } from "./step.ts";
import type { Stream } from "./text.ts";

const INTERPRETERS: Partial<Record<Dialect, Interpreter>> = {
  bash: interpretBash,
};

export function readScript(code: Stream, dialect: Dialect, step: Step, options: ScriptOptions): Promise<Stream> {
  const interpret = INTERPRETERS[dialect];
  if (!interpret) throw new Error(`${dialect} cannot be read`);
  return interpret(code, step, options);
}
