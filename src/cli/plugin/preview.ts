import { textSides, type Preview, type Site } from "../../plugins/index.ts";
import { describeVerdict } from "../../scan/part-findings.ts";
import { diffChange, formatDiff } from "../../store/diff/diff.ts";
import { loadRedactor } from "../../store/redact/redactor.ts";
import { findingData } from "../findings.ts";
import { oneLine, print, printDiff, styled } from "../output.ts";

/** Prose past this many files is named only. What can run is always shown in full. */
const MAX_PROSE_SHOWN = 200;
const PROSE = /\.(?:md|txt)$/i;
const COLOURS = { allow: "green", ask: "yellow", deny: "red" } as const;

type Command = Omit<Preview["runs"][number], "findings"> & { verdict: string; findings: readonly object[] };

interface Shown extends Pick<Preview, "title" | "sections" | "warnings" | "assurance"> {
  readonly commands: readonly Command[];
  readonly files: { name: string; note: string; diff?: string }[];
}

/** The preview as redacted data, with each file's diff. */
export async function previewData({ caller, root }: Site, preview: Preview, inFull: boolean): Promise<Shown> {
  const redactor = await loadRedactor(caller, [root]);
  const files: Shown["files"] = [];
  let prose = 0;
  for (const file of preview.files) {
    const isShown = inFull || !PROSE.test(file.name) || prose++ < MAX_PROSE_SHOWN;
    const sides = isShown ? textSides(file) : undefined;
    const limits = { maxLines: Infinity, maxLineLength: Infinity };
    const diff = typeof sides === "object" ? formatDiff(await diffChange(sides, redactor, limits)).join("\n") : sides;
    files.push({ name: file.name, note: file.note, diff });
  }
  const { title, sections, runs, warnings, assurance } = preview;
  const commands = runs.map((run) => ({
    ...run,
    verdict: describeVerdict(run),
    findings: run.findings.map(findingData),
  }));
  return { title, sections: redactor.data(sections), commands, warnings, files, assurance };
}

/** The files come first, so that the summary stands next to the question. */
export function printPreview({ title, sections, commands, warnings, files, assurance }: Shown): void {
  const heading = (text: string): void => print("\n", styled("bold", oneLine(text)));
  for (const { name, note, diff } of files) {
    print(styled("bold", oneLine(name)), styled("dim", `  ${note}`));
    if (diff) printDiff(`${diff}\n\n`);
  }
  if (files.some(({ diff }) => diff === undefined)) print("Some pages are only named. --dry-run shows them all.");
  heading(title);
  for (const section of sections) {
    heading(section.heading);
    for (const { name, note } of section.items) print(styled("dim", `  ${oneLine(name)}: `), oneLine(note));
  }
  if (commands.length > 0) heading("Commands");
  for (const { file, trigger, command, decision, verdict, findings } of commands) {
    print(oneLine(`  ${trigger} in ${file}: ${command}`));
    print(
      "    ",
      styled(COLOURS[decision], decision),
      oneLine(`  ${verdict}${findings.length > 1 ? `, and ${findings.length - 1} more` : ""}`),
    );
  }
  if (warnings.length > 0) heading("Warnings");
  for (const warning of warnings) print("  ", styled("yellow", oneLine(warning)));
  print("\n", assurance);
}
