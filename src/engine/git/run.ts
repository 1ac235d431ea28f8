import type { Stream } from "../text.ts";
import type { GitCall } from "./call.ts";

/** Shell text that git runs at the top of the working tree, with any arguments added at its end. */
export function runFromRoot(code: string, via: string, call: GitCall, args: readonly string[] = []): Promise<Stream> {
  const { step } = call;
  const text = args.length > 0 ? `${code} "$@"` : code;
  return step.with({ via, cwd: call.repository()?.root ?? step.cwd }).script({ text }, "bash", { args });
}
