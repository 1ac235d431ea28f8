import * as vscode from "vscode";
import { tell, withProgress, type Context } from "../context.ts";
import { inert } from "../visible-text.ts";
import { counted } from "../wording.ts";
import * as decisions from "./decide.ts";
import { showMarks } from "./marks.ts";
import { announceFindings } from "./notice.ts";
import { previewFolder } from "./preview.ts";
import { trustView, type TrustSubject } from "./trust-view.ts";
import { followTyping } from "./typing.ts";
import { Watcher } from "./watcher.ts";

const decide = { ...decisions };

export interface Scanning {
  scan(): Promise<void>;
  preview(): Promise<void>;
  pickFile(): Promise<void>;
  decide(decision: keyof typeof decide, subject: TrustSubject): Promise<void>;
}

/** Starts to watch the window's folders, until the extension ends. */
export function startScanning(context: Context): Scanning {
  const watcher = new Watcher(context);
  context.extension.subscriptions.push(
    watcher,
    showMarks(watcher),
    trustView(context, watcher),
    followTyping(context, watcher),
    announceFindings(context, watcher),
  );
  const scanning: Scanning = {
    preview: () => previewFolder(context, watcher),
    async scan() {
      await withProgress("Scanning the workspace", () => watcher.rescan());
      if (watcher.entries().length > 0 || watcher.faults.size > 0)
        return vscode.commands.executeCommand("belay.trust.focus");
      tell("Information", `Nothing is flagged in ${counted(watcher.entries(({ files }) => files).length, "file")}.`);
    },
    async pickFile() {
      const choices = watcher.entries().map(({ folder, name, file }) => ({
        label: inert(name),
        detail: inert(file.findings[0]?.message ?? ""),
        subject: { folder, name },
      }));
      if (choices.length === 0) return tell("Information", "No file is flagged.");
      const picked = await vscode.window.showQuickPick(choices, { title: "Review a Flagged File" });
      if (picked) await scanning.decide("reviewFile", picked.subject);
    },
    async decide(decision, subject) {
      await decide[decision](context, subject);
      await watcher.rescan();
    },
  };
  return scanning;
}
