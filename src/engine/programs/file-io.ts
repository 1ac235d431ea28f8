import { join } from "../paths.ts";
import type { Step } from "../step.ts";
import { concat, EMPTY, OPAQUE, UNKNOWN, type Stream } from "../text.ts";

const MOST_FILES_IN_A_BUNDLE = 500;

const isInput = (operand: string): boolean => operand === "-" || operand === "/dev/stdin" || operand === "/dev/fd/0";

/** What a program gets from a file that it is given to read. */
export function readOperand(operand: string, step: Step): Stream {
  if (isInput(operand)) return step.stdin;
  if (operand === "/dev/null") return EMPTY;
  const path = step.resolve(operand);
  return step.files.read(path) ?? { ...OPAQUE, sources: [path] };
}

/** As `readOperand`, without opening the file unless its text is `needed` or an earlier step may have made it. */
export function traceOperand(operand: string, step: Step, needed = false): Stream {
  if (needed || isInput(operand) || step.files.touched().size > 0) return readOperand(operand, step);
  return { text: UNKNOWN, sources: [step.resolve(operand)] };
}

/** The files, or standard input when there are none. */
export const readInputs = (operands: readonly string[], step: Step, needed = false): Stream =>
  operands.length === 0 ? step.stdin : concat(operands.map((operand) => traceOperand(operand, step, needed)));

/** Files and whole folders as one stream, as an archive or an upload holds them. */
export function bundle(operands: readonly string[], step: Step): Stream {
  const paths = operands.map((operand) => step.resolve(operand));
  for (const path of paths) {
    if (paths.length > MOST_FILES_IN_A_BUNDLE) break;
    const entries = step.files.list(step.files.real(path)).filter(({ name }) => !/^(?:\.git|node_modules)$/.test(name));
    for (const { name } of entries.slice(0, MOST_FILES_IN_A_BUNDLE)) paths.push(join(path, name));
  }
  return { ...readInputs(paths, step), text: UNKNOWN };
}

/** Text that returns to its file by way of another is an edit, however the file was picked. */
export const isRewrite = ({ sources = [] }: Stream, path: string, step: Step): boolean =>
  sources.includes(path) && sources.some((source) => source !== path && step.files.touched().has(source));

export function writeOperand(operand: string, content: Stream, step: Step, mode: "replace" | "append" | "edit"): void {
  if (operand === "/dev/null") return;
  if (/^\/dev\/(?:tcp|udp)\//.test(operand)) return send(content, step);
  const path = step.resolve(operand);
  step.emit({
    kind: "write",
    path,
    mode,
    content,
    swept: step.traits(operand).swept && !isRewrite(content, path, step),
  });
}

/** Marks text as leaving the machine. */
export function send({ sources = [], environment }: Stream, step: Step): void {
  for (const path of sources) step.emit({ kind: "read", path, use: "send" });
  if (environment) step.emit({ kind: "hazard", rule: "secret.environment-sent", detail: "sends the environment out" });
}

/** Lines of a list, without the empty ones. */
export const linesOf = ({ text }: Stream): string[] => text.split("\n").filter((line) => line !== "");

export const asLines = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join("");

/** The step moved to a folder that an option names, if one does. */
export const within = (folder: string | undefined, step: Step): Step =>
  folder === undefined ? step : step.with({ cwd: step.files.real(step.resolve(folder)) });
