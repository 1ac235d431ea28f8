import type { Program, Programs, Step } from "../step.ts";
import { OPAQUE } from "../text.ts";
import { writeOperand } from "./file-io.ts";
import { asksForHelp, parseOptions } from "./options.ts";

/** Named and swept operands are judged apart, so that a wildcard beside a name does not make the name swept. */
export function deleteOperands(operands: readonly string[], recursive: boolean, step: Step): void {
  const groups = Map.groupBy(
    operands.filter((operand) => operand !== ""),
    (operand) => step.traits(operand).swept === true,
  );
  for (const [swept, group] of groups) {
    step.emit({ kind: "delete", paths: group.map((operand) => step.resolve(operand)), recursive, swept });
  }
}

const rm: Program = (args, step) => {
  const options = parseOptions(args, { flags: ["recursive", "force", "help", "version"] });
  if (!asksForHelp(options)) deleteOperands(options.operands, options.has("r", "R", "recursive"), step);
};

const shred: Program = (args, step) => {
  const options = parseOptions(args, { valued: ["n", "s", "iterations", "size", "random-source"], flags: ["remove"] });
  if (asksForHelp(options)) return;
  for (const operand of options.operands) writeOperand(operand, OPAQUE, step, "replace");
  if (options.has("u", "remove")) deleteOperands(options.operands, false, step);
};

const truncate: Program = (args, step) => {
  const options = parseOptions(args, { valued: ["s", "r", "size", "reference"] });
  const size = options.value("s", "size") ?? "";
  const content = size === "0" ? { text: "" } : OPAQUE;
  for (const operand of options.operands)
    writeOperand(operand, content, step, /^[+>]/.test(size) ? "append" : "replace");
};

const gio: Program = ([command, ...args], step, name) => (command === "remove" ? rm(args, step, name) : undefined);

export const removePrograms: Programs = { rm, grm: rm, srm: rm, unlink: rm, gio, shred, truncate };
