import type { Dialect } from "./action.ts";
import { interpretBash } from "./bash/interpret.ts";
import type { Interpreter, ScriptOptions, Step } from "./step.ts";
import type { Stream } from "./text.ts";
import { interpretCmd, interpretPowerShell } from "./windows/index.ts";

const INTERPRETERS: Record<Dialect, Interpreter> = {
  bash: interpretBash,
  powershell: interpretPowerShell,
  cmd: interpretCmd,
};

export const readScript = (code: Stream, dialect: Dialect, step: Step, options: ScriptOptions): Promise<Stream> =>
  INTERPRETERS[dialect](code, step, options);
