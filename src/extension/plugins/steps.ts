// The steps that the plugin commands share.
import { resolve } from "node:path";
import * as vscode from "vscode";
import { DEFAULT_OUTPUT, textSides, type Plan, type Preview, type Site } from "../../plugins/index.ts";
import { userHome } from "../../store/caller.ts";
import { realPath } from "../../store/real-path.ts";
import { loadRedactor } from "../../store/redact/redactor.ts";
import type { Item } from "../../webview/protocol.ts";
import { openFolders, type Context } from "../context.ts";
import { sheetFinding } from "../findings.ts";
import { confirmInPanel } from "../panel/confirm.ts";
import { runItem } from "../scan/preview.ts";
import { inert } from "../visible-text.ts";

const judgedItem = (run: Preview["runs"][number]): Item => ({
  ...runItem(run, run.file),
  status: run.decision === "allow" ? "passed" : "failed",
});

export async function pickSite({ caller }: Context, { changes = true } = {}): Promise<Site | undefined> {
  if (changes && !vscode.workspace.isTrusted)
    throw new Error("Plugins are not changed or run in Restricted Mode. Trust the folder first.");
  const folders = openFolders();
  if (folders.length === 0) throw new Error("Open a folder first. Plugins belong to a workspace.");
  const folder = folders.length === 1 ? folders[0] : (await vscode.window.showWorkspaceFolderPick())?.uri.fsPath;
  return folder === undefined ? undefined : { caller: { ...caller, cwd: folder }, root: realPath(folder) };
}

/** Reports to whichever indicator is showing, since a plan is made under one and applied under another. */
export class Work {
  readonly site: Site;
  #report: vscode.Progress<{ message: string }> | undefined;

  constructor(site: Site) {
    this.site = {
      ...site,
      progress: (step, done, total) => this.#report?.report({ message: `${step} ${done}/${total}` }),
    };
  }

  async run<Result>(
    title: string,
    task: (site: Site, signal: AbortSignal) => Promise<Result>,
    cancellable = false,
  ): Promise<Result> {
    // Only a notification can offer to cancel, and a burst of them makes the editor drop the one with the outcome.
    const location = cancellable ? vscode.ProgressLocation.Notification : vscode.ProgressLocation.Window;
    const options = { location, title: inert(title), cancellable };
    return vscode.window.withProgress(options, (report, token) => {
      const stop = new AbortController();
      token.onCancellationRequested(() => stop.abort());
      this.#report = report;
      return task(this.site, stop.signal);
    });
  }
}

/** A source, which may be followed by the SHA-256 that pins it. */
export async function askForSource(
  { caller, root }: Site,
  title: string,
): Promise<{ source: string; hash?: string } | undefined> {
  const typed = await vscode.window.showInputBox({
    title,
    prompt: "A folder, a zip, a provider script or an https address. You see it all before anything is written.",
    placeHolder: DEFAULT_OUTPUT,
    ignoreFocusOut: true,
  });
  if (typed === undefined) return undefined;
  const hash = await vscode.window.showInputBox({
    title: `${title}: Pin It`,
    prompt: "The SHA-256 that its publisher gives. Leave it empty to go on without one.",
    ignoreFocusOut: true,
  });
  if (hash === undefined) return undefined;
  const given = typed.trim().replace(/^"(.*)"$/, "$1") || DEFAULT_OUTPUT;
  const source = /^~[/\\]/.test(given) ? resolve(root, userHome(caller), given.slice(2)) : given;
  return { source, hash: hash.trim() || undefined };
}

/** Shows the plan in the review panel, and applies it on a yes. */
export async function carryOut<Result>(
  { panel }: Context,
  work: Work,
  { preview, apply }: Plan<Result>,
): Promise<{ result: Result } | undefined> {
  const { caller, root } = work.site;
  const { title, action, runs, warnings, secondQuestion } = preview;
  const agreed = await confirmInPanel(panel, {
    title,
    subtitle: root,
    findings: runs.flatMap(({ trigger, findings }) =>
      findings.map((finding) =>
        sheetFinding({ ...finding, instead: undefined, route: [trigger, ...finding.route] }, [root]),
      ),
    ),
    sections: [
      ...(await loadRedactor(caller, [root])).data(preview.sections),
      { heading: "Commands", items: runs.map(judgedItem) },
      { heading: "Warnings", items: warnings.map((name) => ({ name, note: "" })) },
    ].filter(({ items }) => items.length > 0),
    files: preview.files.map((file) => ({ name: file.name, note: file.note, load: () => textSides(file) })),
    assurance: {
      tone: runs.some(({ decision }) => decision !== "allow") ? "neutral" : "safe",
      text: preview.assurance,
    },
    action: secondQuestion ? "Overwrite" : action,
  });
  if (!agreed) return undefined;
  if (secondQuestion && !(await vscode.window.showWarningMessage(secondQuestion, { modal: true }, "Replace")))
    return undefined;
  const isTested = preview.sections.some(({ heading }) => heading === "Shadow test");
  return { result: await work.run(title, (_site, signal) => apply(signal), isTested) };
}
