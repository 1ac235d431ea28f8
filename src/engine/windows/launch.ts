import type { Dialect } from "../action.ts";
import * as disk from "../languages/model/disk.ts";
import { spawn } from "../languages/model/outside.ts";
import type { Process } from "../languages/model/process.ts";
import { fromStream, text, type Text } from "../languages/model/values.ts";
import type { StepChanges } from "../step.ts";
import { withSlashes } from "./paths.ts";

const DIALECTS: Readonly<Record<string, Dialect>> = { ".ps1": "powershell", ".bat": "cmd", ".cmd": "cmd" };

/** Starts a program, or a script file of either Windows shell, whose extension may be left out. */
export async function launch(process: Process, words: readonly Text[], changes: StepChanges = {}): Promise<Text> {
  const [first = text(""), ...rest] = words;
  const program = withSlashes(first);
  for (const [extension, dialect] of Object.entries(DIALECTS)) {
    const file = text(program.text.toLowerCase().endsWith(extension) ? program.text : program.text + extension);
    // Only cmd looks in the present folder without being told to.
    const isSought =
      file.text === program.text || file.text.includes("/") || (dialect === "cmd" && process.start.dialect === "cmd");
    process.close();
    await process.start.settle();
    if (!isSought || disk.typeAt(process, file) !== "file") continue;
    const step = process.step.with({ captured: true, nested: true, ...changes });
    const options = { file: file.text, args: rest.map((word) => word.text) };
    return fromStream(await step.script(disk.read(process, file), dialect, options));
  }
  return spawn(process, [text(program.text.replace(/\.(?:cmd|bat|ps1)$/i, ""), program), ...rest], changes);
}
