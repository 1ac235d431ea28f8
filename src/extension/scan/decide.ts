// The person's decisions on a flagged file.
import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { listQuarantined, quarantine, restoreQuarantined } from "../../scan/quarantine.ts";
import { approveReviewed, planRevert, revert, reviewFiles, sinceAccepted, type FileReview } from "../../scan/review.ts";
import { planUntrack, untrack } from "../../scan/untrack.ts";
import { realPath } from "../../store/real-path.ts";
import { revoke } from "../../trust/trust.ts";
import type { SheetContent } from "../../webview/protocol.ts";
import { tell, withProgress, type Context } from "../context.ts";
import { sheetFinding } from "../findings.ts";
import { confirmInPanel, plannedFiles } from "../panel/confirm.ts";
import type { ReviewFile } from "../panel/review.ts";
import { DECISIONS, decisionsFor } from "./offers.ts";
import { runItem } from "./preview.ts";
import type { TrustSubject } from "./trust-view.ts";
import { uriOf, type Target } from "./watcher.ts";

async function open({ caller }: Context, { folder, name }: Target): Promise<FileReview> {
  const [review] = await withProgress("Examining the file", () => reviewFiles(caller, folder, [name]));
  return review as FileReview;
}

function sheetOf({ root, file, subject, accepted }: FileReview): Omit<SheetContent, "accept" | "reject"> {
  const isDiff = accepted !== undefined && accepted !== subject?.text;
  const unchanged = file.approved
    ? "You approved this text."
    : "You have approved no version of it, so all of it is shown.";
  return {
    title: `Review ${file.name}`,
    subtitle: isDiff ? "Compared with the last text that you approved or that raised nothing." : unchanged,
    findings: file.runs.flatMap(({ trigger, findings }) =>
      findings.map((finding) =>
        sheetFinding({ ...finding, instead: undefined, route: [trigger, ...finding.route] }, [root]),
      ),
    ),
    sections: [
      { heading: "Commands", items: file.runs.map((run) => runItem(run)) },
      {
        heading: "Flagged",
        items: file.findings
          .filter(({ rule }) => rule !== "runs")
          .map(({ message, start }) => ({ name: message, note: `line ${start.line}` })),
      },
    ].filter(({ items }) => items.length > 0),
    assurance: {
      tone: "neutral",
      text: vscode.workspace.isTrusted
        ? "An approval covers this text, on this machine. Revert and quarantine can be undone."
        : "Nothing can be approved in Restricted Mode.",
    },
  };
}

const shownFile = (review: FileReview): ReviewFile[] =>
  review.subject ? [{ name: review.file.name, note: "", load: () => sinceAccepted(review) }] : [];

export async function reviewFile(context: Context, target: Target): Promise<void> {
  const review = await open(context, target);
  const decisions = review.file.findings.length > 0 ? decisionsFor(review.file, vscode.workspace.isTrusted) : [];
  const id = randomUUID();
  const chosen = Promise.withResolvers<number | undefined>();
  const accept = decisions.map((decision) => ({ label: DECISIONS[decision], button: DECISIONS[decision] }));
  context.panel.offer({
    id,
    label: `Review ${target.name}`,
    content: () => ({
      ...sheetOf(review),
      accept: accept.length > 0 ? accept : undefined,
      reject: { button: "Close" },
    }),
    files: shownFile(review),
    accept: (option) => chosen.resolve(option),
    reject: () => chosen.resolve(undefined),
    dismiss: () => chosen.resolve(undefined),
  });
  context.panel.open(id);
  const decision = decisions[(await chosen.promise) ?? -1];
  if (decision === "approveFile") await approveReviewed(context.caller, review);
  else if (decision) await vscode.commands.executeCommand(`belay.${decision}`, { subject: target });
}

export async function approveFile(context: Context, target: Target): Promise<void> {
  if (!vscode.workspace.isTrusted) {
    return tell("Warning", "Nothing can be approved in Restricted Mode.", {
      "See What Would Run": ["belay.previewFolder"],
    });
  }
  const review = await open(context, target);
  const agreed = await confirmInPanel(context.panel, {
    ...sheetOf(review),
    files: shownFile(review),
    action: "Approve",
  });
  if (agreed) await approveReviewed(context.caller, review);
}

export async function revertFile(context: Context, target: Target): Promise<void> {
  const review = await open(context, target);
  const change = planRevert(review);
  const agreed = await confirmInPanel(context.panel, {
    title: `Revert ${target.name}?`,
    subtitle:
      review.earlier?.source === "committed"
        ? "To the text of the last commit."
        : "To the last text that you approved or that raised nothing.",
    files: plannedFiles(context.caller, [change]),
    assurance: { tone: "safe", text: "The present text goes into quarantine, from where you can restore it." },
    action: "Revert",
  });
  if (agreed) await revert(context.caller, review.root, [change]);
}

export async function quarantineFile({ caller }: Context, { folder, name }: Target): Promise<void> {
  const item = await quarantine(caller, realPath(folder), name);
  const subject: TrustSubject = { folder, name: item.name, id: item.id };
  tell("Information", `Quarantined ${item.name}.`, { Restore: ["belay.restoreFile", { subject }] });
}

export async function restoreFile({ caller }: Context, { folder, name, id }: TrustSubject): Promise<void> {
  const item = listQuarantined(caller, realPath(folder)).find((one) => one.id === id);
  if (!item) throw new Error(`${name} is no longer in quarantine.`);
  await restoreQuarantined(caller, item);
}

export async function untrackFile({ caller, panel }: Context, { folder, name }: Target): Promise<void> {
  const plan = await planUntrack(caller, realPath(folder), [name]);
  const agreed = await confirmInPanel(panel, {
    title: `Untrack and ignore ${name}?`,
    subtitle: "Commit the change afterwards. Others lose their copy when they pull it.",
    sections: [
      { heading: "Taken out of git's index", items: plan.entries.map(({ entry }) => ({ name: entry, note: "" })) },
    ],
    files: plannedFiles(caller, plan.changes),
    assurance: { tone: "safe", text: "It stays on your disk, and this approves nothing." },
    action: "Untrack and Ignore",
  });
  if (agreed) await untrack(caller, plan);
}

export async function withdrawApproval({ caller }: Context, target: Target): Promise<void> {
  await revoke(caller, uriOf(target).fsPath);
}
