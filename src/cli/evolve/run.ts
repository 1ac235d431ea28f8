import { relative, resolve, sep } from "node:path";
import * as evolve from "../../evolve/index.ts";
import { thisProcess, type Caller } from "../../store/caller.ts";
import { diffChange, formatDiff } from "../../store/diff/diff.ts";
import { loadRedactor, type Redactor } from "../../store/redact/redactor.ts";
import { confirm } from "../confirm.ts";
import { EXIT } from "../exit-codes.ts";
import { printField } from "../findings.ts";
import { untilInterrupted } from "../interrupt.ts";
import { oneLine, print, printDiff, printError, printJson, styled } from "../output.ts";
import { requireWorkspace } from "../workspace.ts";

export interface EvolveOptions {
  readonly test?: string;
  readonly timeout?: number;
  readonly dryRun?: boolean;
  readonly yes?: boolean;
  readonly json?: boolean;
}

const NO_COMMAND = `No regression command is approved here. Approve one with "belay evolve use 'npm test'", or give --test.`;

function regressionFor(caller: Caller, root: string, { test, timeout }: EvolveOptions): evolve.Regression {
  const approved = test === undefined ? evolve.approvedRegression(caller, root) : undefined;
  const command = test ?? approved?.command;
  if (!command?.trim()) throw new Error(NO_COMMAND);
  return { command, timeoutSeconds: timeout ?? approved?.timeoutSeconds ?? evolve.DEFAULT_TIMEOUT_SECONDS };
}

const filesOf = ({ root, changes }: evolve.Proposal, redactor: Redactor) =>
  Promise.all(
    changes.map(async (change) => ({
      path: relative(root, change.path).replaceAll(sep, "/"),
      action: change.before === undefined ? "create" : change.after === undefined ? "remove" : "edit",
      diff: formatDiff(await diffChange(change, redactor, { maxLines: Infinity, maxLineLength: Infinity })).join("\n"),
    })),
  );

const warnOf = (testFiles: readonly string[]): void =>
  printError(`This proposal edits the tests or how they run, so a pass proves less: ${oneLine(testFiles.join(", "))}`);

export async function runProposal(file: string, options: EvolveOptions): Promise<void> {
  const caller = thisProcess();
  const root = requireWorkspace(caller);
  const proposal = await evolve.readProposal(caller, root, resolve(caller.cwd, file));
  const regression = regressionFor(caller, root, options);
  const redactor = await loadRedactor(caller, [root]);
  const files = await filesOf(proposal, redactor);
  if (!options.json) {
    print(styled("bold", oneLine(proposal.summary)));
    for (const { rule, detail } of proposal.findings) printField("Note", `${detail} [${rule}]`);
  }
  for (const { path, action, diff } of files) {
    if (options.json && !options.yes) printError(`${action} ${oneLine(path)}\n${diff}`);
    if (options.json) continue;
    print("\n", styled("bold", `${action} ${oneLine(path)}`));
    printDiff(diff);
  }
  const testFiles = evolve.findTestFiles(
    files.map(({ path }) => path),
    regression.command,
  );
  if (testFiles.length > 0) warnOf(testFiles);
  await confirm(`Run "${oneLine(redactor.text(regression.command))}" on a copy with this change?`, options);

  const { land, ...result } = await untilInterrupted((signal) =>
    evolve.tryProposal(caller, proposal, regression, signal),
  );
  if (!options.json) print("\n", land ? "" : result.output, styled(land ? "green" : "red", oneLine(result.summary)));
  if (!land) process.exitCode = EXIT.failure;
  let undo: string | undefined;
  if (land && !options.dryRun) {
    await confirm(`Land it${testFiles.length > 0 ? ", although it edits the tests" : ""}?`, options);
    undo = await land();
  }
  if (options.json) printJson({ proposal: proposal.summary, files, ...result, landed: undo !== undefined, undo });
  else print(undo ? `Landed. To take it back: belay undo ${undo}` : "Nothing was changed.");
}

export async function useCommand(command: string, options: EvolveOptions): Promise<void> {
  const caller = thisProcess();
  const root = requireWorkspace(caller);
  const regression = regressionFor(caller, root, { ...options, test: command });
  const shown = oneLine((await loadRedactor(caller, [root])).text(command));
  await confirm(`Let "${shown}" decide whether a change may land in ${oneLine(root)}?`, options);
  const file = await evolve.approveRegression(caller, root, regression);
  if (options.json) printJson({ file, ...regression, command: shown });
  else print(`Approved "${shown}", in ${oneLine(file)}.`);
}
