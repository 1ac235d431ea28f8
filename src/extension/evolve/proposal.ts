import { relative, sep } from "node:path";
import * as vscode from "vscode";
import { findTestFiles, readProposal, tryProposal } from "../../evolve/index.ts";
import { loadRedactor } from "../../store/redact/redactor.ts";
import { tell, type Context } from "../context.ts";
import { sheetFinding } from "../findings.ts";
import { confirmInPanel, plannedFiles } from "../panel/confirm.ts";
import { pickRoot } from "../pick-root.ts";
import { requireRegression, resultContent, testFileSections, testWithProgress } from "./testing.ts";

export async function testProposal({ caller, panel }: Context): Promise<void> {
  const root = await pickRoot();
  if (!root) return;
  const dialog = {
    title: "Shadow-Test a Proposal",
    defaultUri: vscode.Uri.file(root),
    filters: { Proposals: ["json"] },
  };
  const [file] = (await vscode.window.showOpenDialog(dialog)) ?? [];
  if (!file) return;
  const proposal = await readProposal(caller, root, file.fsPath);
  const regression = await requireRegression(caller, root);
  const files = plannedFiles(caller, proposal.changes).map((planned) => ({
    ...planned,
    name: relative(root, planned.path).replaceAll(sep, "/"),
  }));
  const shown = { quote: { heading: "Its author's reason", text: proposal.summary }, files };
  const agreed = await confirmInPanel(panel, {
    ...shown,
    title: "Test this proposal in a copy?",
    subtitle: `Runs ${(await loadRedactor(caller, [root])).text(regression.command)}`,
    findings: proposal.findings.map((finding) => sheetFinding(finding, [root])),
    sections: testFileSections(
      findTestFiles(
        files.map(({ name }) => name),
        regression.command,
      ),
    ),
    assurance: { tone: "neutral", text: "The copy is no sandbox: code in this change runs with your rights." },
    action: "Run Shadow Test",
  });
  if (!agreed) return;

  const { land, ...result } = await testWithProgress((signal) => tryProposal(caller, proposal, regression, signal));
  const wanted = await confirmInPanel(panel, {
    ...shown,
    ...resultContent(result),
    title: land ? "Land this proposal?" : "The proposal did not pass",
    subtitle: "Your files are as they were",
    assurance: land && { tone: "safe", text: "Can be undone: Belay takes a snapshot first." },
    action: land && "Land",
  });
  if (land && wanted)
    tell("Information", "The proposal has landed.", { Undo: ["belay.undo", { subject: { snapshot: await land() } }] });
}
