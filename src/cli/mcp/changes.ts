import type { FileChange } from "../../mcp-sync/documents/file.ts";
import { previewChange } from "../../mcp-sync/index.ts";
import { formatDiff } from "../../store/diff/diff.ts";
import type { Redactor } from "../../store/redact/redactor.ts";
import { confirm } from "../confirm.ts";
import { oneLine, printError } from "../output.ts";
import type { Options } from "./options.ts";

export const diffText = async (change: FileChange, redactor: Redactor): Promise<string> =>
  formatDiff(await previewChange(change, redactor)).join("\n");

/** With --json nothing has been shown yet, and nobody should agree to what they have not seen. */
export async function confirmChanges(
  question: string,
  changes: readonly FileChange[],
  redactor: Redactor,
  options: Options,
): Promise<void> {
  for (const change of options.json && !options.yes ? changes : []) {
    printError(`${oneLine(change.path)}\n${await diffText(change, redactor)}`);
  }
  await confirm(question, options);
}
