import * as vscode from "vscode";
import { planLoop, startLoop, stopLoop } from "../../loop/control.ts";
import { DEFAULT_ITERATIONS, DEFAULT_TIMEOUT_SECONDS } from "../../loop/file.ts";
import { hasLoopFile } from "../../loop/place.ts";
import { loopStatus, type LoopStatus, type Phase } from "../../loop/status.ts";
import { openFolders, tell, withProgress, type Context } from "../context.ts";
import { markedCommand, sheetFinding } from "../findings.ts";
import { confirmInPanel, plannedFiles } from "../panel/confirm.ts";
import { inert } from "../visible-text.ts";
import { homePath } from "../wording.ts";
import { loopFolderOf, pickTrustedFolder } from "./folders.ts";

const START = "Start Verification Loop";

const TITLES: Readonly<Record<Phase, string>> = {
  none: "There is no verification loop here",
  refused: "This loop needs you",
  waiting: "The loop waits for an agent to stop",
  running: "The oracle is running",
  failing: "The oracle sent the agent back",
  stalled: "The loop has stalled",
  passed: "The oracle passed",
  spent: "The loop has spent its budget",
  stopped: "The loop was stopped",
};

export async function askToStart({ caller, panel }: Context): Promise<void> {
  const folder = await pickTrustedFolder("Where is the oracle to run?");
  if (!folder) return;
  const oracle = await vscode.window.showInputBox({
    title: `${START} (1/2)`,
    prompt: "The command that must pass before an agent may stop.",
    placeHolder: "npm test",
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() ? undefined : "Type a command."),
  });
  if (oracle === undefined) return;
  const budget = await vscode.window.showInputBox({
    title: `${START} (2/2)`,
    prompt: "How many times may an agent be sent back?",
    value: String(DEFAULT_ITERATIONS),
    ignoreFocusOut: true,
    validateInput: (text) => (/^\s*[1-9]\d{0,8}\s*$/.test(text) ? undefined : "Type a whole number, 1 or more."),
  });
  if (budget === undefined) return;
  const plan = await withProgress("Checking the oracle", () =>
    planLoop(caller, folder, { oracle, maxIterations: Number(budget) }),
  );
  const isRefused = plan.findings.length > 0;
  const agreed = await confirmInPanel(panel, {
    title: isRefused ? "The guard would not let this oracle through" : "Run this whenever an agent stops?",
    subtitle: `In ${homePath(caller, folder)} · each run may take ${DEFAULT_TIMEOUT_SECONDS / 60} minutes`,
    command: markedCommand(plan.oracle, plan.findings, "Oracle"),
    findings: plan.findings.map((finding) => sheetFinding(finding, plan.roots)),
    ...(!isRefused && {
      files: plannedFiles(caller, plan.changes),
      assurance: {
        tone: "neutral",
        text: "The guard checks it again before each run. Any change to the loop file withdraws your approval.",
      },
      action: "Start Loop",
    }),
  });
  if (agreed) await startLoop(caller, plan);
}

/** Folders with a loop file, else the open ones, which may tell how their last loop ended. */
async function pickLoop({ caller }: Context): Promise<string | undefined> {
  const looping = [...new Set(openFolders().flatMap((folder) => loopFolderOf(caller, folder) ?? []))];
  if (looping.length === 0) return openFolders()[0] ?? caller.cwd;
  if (looping.length === 1) return looping[0];
  const items = looping.map((folder) => ({ label: inert(homePath(caller, folder)), folder }));
  return (await vscode.window.showQuickPick(items, { title: "Which Loop?" }))?.folder;
}

const tellOfNone = (): void => tell("Information", `${TITLES.none}.`, { "Start One": ["belay.startLoop"] });

export async function stop(context: Context): Promise<void> {
  const folder = await pickLoop(context);
  if (!folder) return;
  if (await stopLoop(context.caller, folder)) tell("Information", "The verification loop has been stopped.");
  else tellOfNone();
}

const quoteOf = ({ cure, output }: LoopStatus): { heading: string; text: string } | undefined =>
  cure
    ? { heading: "What to do", text: cure }
    : output
      ? { heading: "The end of the oracle's last output", text: output }
      : undefined;

export async function show(context: Context, clicked?: string): Promise<void> {
  const { caller, panel } = context;
  const folder = clicked ?? (await pickLoop(context));
  if (!folder) return;
  const status = await loopStatus(caller, folder);
  if (status.phase === "none") return tellOfNone();
  const agreed = await confirmInPanel(panel, {
    title: TITLES[status.phase],
    subtitle: status.summary,
    command: status.oracle === undefined ? undefined : markedCommand(status.oracle, [], "Oracle"),
    quote: quoteOf(status),
    action: hasLoopFile(folder) ? "Stop Loop" : undefined,
  });
  if (agreed) await stopLoop(caller, folder);
}
