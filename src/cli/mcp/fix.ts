import * as mcp from "../../mcp-sync/index.ts";
import { EXIT } from "../exit-codes.ts";
import { oneLine, print, printDiff, printError, printJson, styled } from "../output.ts";
import { confirmChanges, diffText } from "./changes.ts";
import { callerOf, type Options } from "./options.ts";

export async function fix(options: Options): Promise<void> {
  const caller = callerOf(options);
  const file = mcp.openSource(mcp.locateSource(caller, options.source));
  const redactor = await mcp.openRedactor(caller);
  const { change, variables, unfixable } = mcp.planFix(caller, file, redactor);
  const remaining = [
    ...unfixable.map((name) => `${name} holds a credential where this file cannot refer to a variable.`),
    ...(await mcp.findLeaks(caller, file, redactor))
      .filter(({ variable }) => !variable)
      .map(({ line, message }) => `Line ${line}: ${message}`),
  ];
  for (const problem of remaining) printError(oneLine(problem));
  if (remaining.length > 0) process.exitCode = EXIT.failure;
  const diff = change && (await diffText(change, redactor));
  if (diff && !options.json) {
    print(styled("bold", oneLine(file.path)));
    printDiff(diff);
  }
  if (change) await confirmChanges("Replace these credentials with references?", [change], redactor, options);
  const backup = change && (await mcp.writeChanges(caller, "replaced credentials with references", [change]));
  if (options.json) printJson({ path: file.path, diff, variables, remaining, backup: backup?.id });
  else if (backup) print(mcp.afterFix(variables, backup.id));
  else if (remaining.length === 0) print(`No server in ${oneLine(file.path)} holds a credential.`);
}
