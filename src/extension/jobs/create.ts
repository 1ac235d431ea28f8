import { basename, join } from "node:path";
import * as vscode from "vscode";
import {
  describeJob,
  hasPatchToReview,
  isWriteMode,
  JOB_MODES,
  listAgents,
  prepareJob,
  readJob,
  startJob,
  waitForJob,
  type Job,
} from "../../bridge/index.ts";
import { commandLine } from "../../bridge/plan.ts";
import { inBackground, openFolders, tell, withProgress, type Context } from "../context.ts";
import { confirmInPanel } from "../panel/confirm.ts";
import { inert } from "../visible-text.ts";
import { clip } from "../wording.ts";

const accessOf = (writes: boolean): string =>
  writes ? "Changes a copy, and returns a patch" : "Only reads a copy, and reports";

function requireTrust(): void {
  if (!vscode.workspace.isTrusted) throw new Error("No job runs in Restricted Mode. Trust the folder first.");
}

function announce(job: Job): void {
  const message = `${job.agent} on "${clip(job.task, 50)}": ${describeJob(job)}.`;
  const [label, command] = hasPatchToReview(job)
    ? ["Review Patch", "belay.reviewJob"]
    : ["Show Result", "belay.showJobResult"];
  if (job.status !== "cancelled")
    tell(job.problem ? "Warning" : "Information", message, { [label]: [command, { subject: job }] });
}

/** Starting a job that a client prepared is the person's approval of it, so they see all of it first. */
export async function confirmStart({ caller, panel, extension, log }: Context, { id }: Job): Promise<void> {
  requireTrust();
  const job = readJob(caller, id);
  const items = [
    { name: "Mode", note: `${job.mode}. ${accessOf(isWriteMode(job.mode))}` },
    { name: "Time limit", note: `${job.minutes} min` },
    ...(job.oracle ? [{ name: "Oracle", note: job.oracle }] : []),
  ];
  const agreed = await confirmInPanel(panel, {
    title: `Start ${job.agent} on this task?`,
    subtitle: `In a worktree of ${basename(job.project)} · asked by ${job.requestedBy ?? "you"}`,
    quote: { heading: "The task", text: job.task },
    command: { heading: "The worker's command", lines: [[{ text: clip(commandLine(job.cmd), 300) }]] },
    sections: [{ heading: "Terms", items }],
    assurance: { tone: "safe", text: "Your files stay as they are until you apply a patch." },
    action: "Start Job",
  });
  if (!agreed) return;
  await withProgress("Starting the job", () => startJob(caller, id, join(extension.extensionPath, "dist", "hook.js")));
  inBackground(log, waitForJob(caller, id).then(announce));
}

export async function newJob(context: Context): Promise<void> {
  requireTrust();
  const folders = openFolders();
  if (folders.length === 0) throw new Error("Open a git repository first: a job works on a copy of it.");
  const cwd = folders.length === 1 ? folders[0] : (await vscode.window.showWorkspaceFolderPick())?.uri.fsPath;
  if (cwd === undefined) return;
  const agents = listAgents(context.caller, cwd)
    .sort((a, b) => Number(b.installed) - Number(a.installed))
    .map(({ id, installed }) => ({ id, label: inert(id), description: installed ? "" : "not on the PATH" }));
  const agent = await vscode.window.showQuickPick(agents, { title: "New Job: Agent" });
  const modes = JOB_MODES.map((label) => ({ label, description: accessOf(isWriteMode(label)) }));
  const mode = agent && (await vscode.window.showQuickPick(modes, { title: "New Job: Mode" }))?.label;
  const task =
    mode &&
    (await vscode.window.showInputBox({ title: "New Job: Task", prompt: "What should it do?", ignoreFocusOut: true }));
  if (!agent || !mode || !task) return;
  const prompt = "A command that checks the work, such as npm test. Leave it empty for none.";
  const oracle = isWriteMode(mode)
    ? await vscode.window.showInputBox({ title: "New Job: Oracle", prompt, ignoreFocusOut: true })
    : "";
  if (oracle === undefined) return;
  const request = { agent: agent.id, mode, task, oracle: oracle.trim() || undefined };
  await confirmStart(
    context,
    await withProgress("Checking the job", () => prepareJob({ ...context.caller, cwd }, request)),
  );
}
