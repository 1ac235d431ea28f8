import * as vscode from "vscode";
import * as evolve from "../../evolve/index.ts";
import type { Caller } from "../../store/caller.ts";
import type { Section, SheetContent } from "../../webview/protocol.ts";

const LINES_SHOWN = 25;

/** The approved command, else the one that the person now types. Throws when there is none. */
export async function requireRegression(caller: Caller, root: string): Promise<evolve.Regression> {
  if (!vscode.workspace.isTrusted) throw new Error("A shadow test cannot run in Restricted Mode.");
  const approved = evolve.approvedRegression(caller, root);
  if (approved) return approved;
  const command = await vscode.window.showInputBox({
    title: "Regression Command",
    prompt:
      "It runs in a copy of the working tree, and decides whether a change may land. It is saved in .belay/evolve.json.",
    placeHolder: "npm test",
    ignoreFocusOut: true,
  });
  if (!command?.trim()) throw new Error("Nothing was tested: a shadow test needs a regression command.");
  const regression = { command: command.trim(), timeoutSeconds: evolve.DEFAULT_TIMEOUT_SECONDS };
  await evolve.approveRegression(caller, root, regression);
  return regression;
}

/** Runs a shadow test under a notification that can cancel it. */
export const testWithProgress = async <T>(test: (signal: AbortSignal) => Promise<T>): Promise<T> =>
  vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: "Testing the change in a copy", cancellable: true },
    (_progress, token) => {
      const stop = new AbortController();
      token.onCancellationRequested(() => stop.abort());
      return test(stop.signal);
    },
  );

export const testFileSections = (testFiles: readonly string[]): Section[] =>
  testFiles.length === 0
    ? []
    : [
        {
          heading: "It edits the tests, so a pass proves less",
          items: testFiles.map((name) => ({ name, note: "", status: "failed" })),
        },
      ];

export const outputTail = ({ output }: evolve.ShadowResult): string =>
  output.trimEnd().split(/\r?\n/).slice(-LINES_SHOWN).join("\n");

/** The parts of a sheet that tell how a test ended. */
export function resultContent(result: evolve.ShadowResult): Pick<SheetContent, "sections" | "command"> {
  const passed = result.outcome === "passed";
  const item = {
    name: result.summary,
    note: `${(result.durationMs / 1000).toFixed(1)} s`,
    status: passed ? "passed" : "failed",
  } as const;
  const tail = outputTail(result);
  return {
    sections: [{ heading: "Shadow test", items: [item] }, ...testFileSections(result.testFiles)],
    ...(!passed &&
      tail && { command: { heading: "End of the test's output", lines: tail.split("\n").map((text) => [{ text }]) } }),
  };
}
