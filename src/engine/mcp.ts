import type { Action } from "./action.ts";
import { readCall, wordsOf } from "./mcp/arguments.ts";
import { analyseCommands, analyseSql } from "./mcp/code.ts";
import { analyseFiles } from "./mcp/files.ts";
import type { Step } from "./step.ts";

/** Judges a call to a tool that Belay does not know, by its name and by the SQL, commands and paths that it is given. */
export async function analyseMcp({ server, tool, args }: Extract<Action, { kind: "mcp" }>, step: Step): Promise<void> {
  const call = readCall(server ?? "", tool, args);
  await analyseSql(call, step);
  await analyseCommands(call, step);
  if (analyseFiles(call, step)) return;
  // As `mcp:github delete repository --repo=shop`, the call is matched by the same rules as any command.
  const program = `mcp:${server?.toLowerCase() ?? ""}`;
  step.emit({ kind: "command", program, args: [...wordsOf(tool), ...call.args.asFlags()] });
}
