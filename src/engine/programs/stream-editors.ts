import type { Program, Programs, Step } from "../step.ts";
import { isKnown, OPAQUE, UNKNOWN, type Stream } from "../text.ts";
import { asLines, linesOf, readInputs, writeOperand } from "./file-io.ts";
import { isTextNeeded } from "./filters.ts";
import { linePattern, LONGEST_LINE } from "./line-pattern.ts";
import { named } from "./names.ts";
import { parseOptions, type Options } from "./options.ts";
import { runLine } from "./scripts.ts";

/** A script that cuts off everything after the `=` shows a file's settings without their values. */
const HIDES_VALUES = /^s(.)(?:\\?\(?[^=]*)=(?:\\?\))?\s*\.[*+]\$?\1|^s(.)\.\*=\.\*\2/;
const PRINTS_FIELDS = /^\{\s*print\b((?:"[^"\\]*"|\$(?:\d|NF)|[,\s])+);?\}$/;
const SUBSTITUTION = /^s(\W)((?:\\.|(?!\1)[^\\])*)\1((?:\\.|(?!\1)[^\\])*)\1(g?)$/s;

/** The text after a single plain substitution. Anything more is unknown. */
function substitute({ text }: Stream, scripts: readonly string[], options: Options): string {
  const [, , pattern, replacement = "", flags] =
    (scripts.length === 1 && SUBSTITUTION.exec(scripts.join("").slice(0, 999))) || [];
  const syntax = options.has("E", "r", "regexp-extended") ? "extended" : "basic";
  const expression = pattern === undefined || options.has("n") ? undefined : linePattern(pattern, syntax, flags);
  if (!expression || !isKnown(text)) return UNKNOWN;
  const template = replacement.replace(/\\(.)|[&$]/gs, (token, escaped?: string) => {
    if (escaped === undefined) return `$${token}`;
    return /\d/.test(escaped) ? `$${escaped}` : escaped === "n" ? "\n" : escaped;
  });
  const lines = text.split("\n");
  const isEnd = (line: string, at: number): boolean => line === "" && at === lines.length - 1;
  return lines
    .map((line, at) =>
      isEnd(line, at) ? line : line.length > LONGEST_LINE ? UNKNOWN : line.replace(expression, template),
    )
    .join("\n");
}

function editInPlace(files: readonly string[], edit: (before: Stream) => string, step: Step): void {
  for (const file of files) {
    // The new text matters only when something asks about this file.
    const before = step.wantsDetail() ? step.files.read(step.resolve(file)) : undefined;
    if (!isKnown(file) || step.files.type(step.resolve(file)) || step.remote !== undefined) {
      writeOperand(file, { text: edit(before ?? OPAQUE) }, step, "edit");
    }
  }
}

const sed: Program = (args, step) => {
  // BSD's `-i ''` names an empty suffix.
  const words = args.filter((arg, at) => !(arg === "" && args[at - 1] === "-i"));
  const options = parseOptions(words, {
    valued: ["e", "f", "expression", "file"],
    attached: ["i"],
    flags: ["in-place"],
  });
  const hasOwnScript = options.has("e", "f", "expression", "file");
  const scripts = hasOwnScript ? options.values("e", "expression") : options.operands.slice(0, 1);
  const files = options.operands.slice(hasOwnScript ? 0 : 1);
  if (options.has("i", "in-place")) return editInPlace(files, (before) => substitute(before, scripts, options), step);
  if (scripts.some((script) => HIDES_VALUES.test(script.slice(0, LONGEST_LINE)))) return OPAQUE;
  const isNeeded = isTextNeeded(step);
  const input = readInputs(files, step, isNeeded);
  return { ...input, text: isNeeded ? substitute(input, scripts, options) : UNKNOWN };
};

const awk: Program = async (args, step) => {
  const options = parseOptions(args, { valued: ["F", "v", "f", "i"], stopAtOperand: true });
  const [script = "", ...files] = options.has("f") ? ["", ...options.operands] : options.operands;
  if (options.value("i") === "inplace") return editInPlace(files, () => UNKNOWN, step);
  for (const [, line = "", end] of script.matchAll(/\bsystem\(\s*"((?:\\.|[^"\\])*)"\s*(\)?)/g)) {
    await step.maybe(() => runLine(line.replace(/\\(.)/g, "$1") + (end ? "" : UNKNOWN), step));
  }
  const separator = options.value("F");
  if (separator === "=" && !/\$(?:[02-9]|NF)|print\s*[;}]/.test(script) && script.includes("$1")) return OPAQUE;
  const terms = PRINTS_FIELDS.exec(script.slice(0, LONGEST_LINE))?.[1];
  const isNeeded = terms !== undefined && isTextNeeded(step);
  const input = readInputs(files, step, isNeeded);
  if (!isNeeded || !isKnown(input.text)) return { ...input, text: UNKNOWN };
  const print = (line: string): string => {
    const fields = [line, ...line.trim().split(separator ?? /\s+/)];
    return terms.replace(/"([^"]*)"|\$(\d|NF)|,|\s/g, (term, literal?: string, field?: string) => {
      if (field !== undefined) return fields.at(field === "NF" ? -1 : Number(field)) ?? "";
      return literal ?? (term === "," ? " " : "");
    });
  };
  return { ...input, text: asLines(linesOf(input).map(print)) };
};

export const streamEditors: Programs = { ...named("sed gsed", sed), ...named("awk gawk mawk nawk", awk) };
