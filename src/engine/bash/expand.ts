import { expand as expandBraceText } from "brace-expansion";
import { forEachChild, parse, type ParsedScript, type SyntaxNode, type Word, type WordPart } from "unbash";
import { LimitError } from "../limits.ts";
import { parentOf, join } from "../paths.ts";
import { EMPTY, OPAQUE, type Stream } from "../text.ts";
import { Fields } from "./fields.ts";
import { expandName, expandParameter, isList } from "./parameters.ts";
import type { Value } from "./scope.ts";
import type { Shell } from "./shell.ts";
import { inSubshell, runParsed } from "./subshell.ts";

const MAX_BRACE_WORDS = 10_000;
const MAX_VALUE_LENGTH = 2 ** 24;

/** `split` is an unquoted word; `whole` is unquoted where the shell does not split, as in an assignment. */
type Mode = "split" | "whole" | "quoted";

async function substitute(script: ParsedScript | undefined, shell: Shell): Promise<Stream> {
  if (!script) return OPAQUE;
  return (await shell.capture(() => inSubshell(shell, () => runParsed(script, shell)))).output;
}

let descriptors = 0;

/** `<(…)` becomes a file that holds the output. */
async function substituteProcess(script: ParsedScript | undefined, shell: Shell): Promise<Stream> {
  const content = await substitute(script, shell);
  const path = `/dev/fd/${64 + (descriptors++ % 1024)}`;
  shell.step.emit({ kind: "write", path, mode: "replace", content });
  await shell.step.settle();
  return { text: path };
}

/** Arithmetic is not computed: its substitutions run, and what it assigns is no longer known. */
export async function visitArithmetic(root: SyntaxNode, shell: Shell): Promise<void> {
  for (const nodes = [root]; nodes.length > 0;) {
    const node = nodes.pop() ?? root;
    if (node.type === "Script") {
      await substitute(node, shell);
      continue;
    }
    const changed = node.type === "ArithmeticBinary" ? node.left : node.type === "ArithmeticUnary" && node.operand;
    const assigns = "operator" in node && /^(?:\+\+|--|[^=!<>]?=|<<=|>>=)$/.test(node.operator);
    if (assigns && changed && changed.type === "ArithmeticWord") shell.set(changed.value, [OPAQUE]);
    forEachChild(node, (child) => void nodes.push(child));
  }
}

function addValue(value: Value, mode: Mode, separate: boolean, fields: Fields, shell: Shell): void {
  for (const [index, item] of value.entries()) {
    if (item.text.length > MAX_VALUE_LENGTH) throw new LimitError("builds a value longer than the limit of 16 MiB");
    if (index > 0 && (separate || mode === "split")) fields.close();
    else if (index > 0) fields.add({ text: " " });
    if (mode === "split") fields.addSplit(item, shell.get("IFS")[0]?.text ?? " \t\n");
    else fields.add(item, mode === "whole");
  }
}

const listsArguments = (part: WordPart): boolean =>
  part.text === "$@" || (part.type === "ParameterExpansion" && isList(part) && !part.text.includes("*"));

async function addPart(part: WordPart, mode: Mode, fields: Fields, shell: Shell): Promise<void> {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return fields.add({ text: part.value });
    case "Glob":
    case "ExtendedGlob":
      return fields.add({ text: part.text }, mode !== "quoted");
    case "BraceExpansion":
      await addParts(part.parts ?? [], mode, new Fields(), shell);
      return fields.add({ text: part.text });
    case "DoubleQuoted":
    case "LocaleString":
      if (!part.parts.some(listsArguments)) fields.add(EMPTY);
      return addParts(part.parts, "quoted", fields, shell);
    case "SimpleExpansion":
      return addValue(expandName(part.text.slice(1), shell), mode, listsArguments(part), fields, shell);
    case "ParameterExpansion": {
      const inner = shell.step.with({ nested: true });
      return shell.using({ step: inner }, async () => {
        const value = await expandParameter(part, shell, (word, as) => expandWhole(word, shell, as));
        if ("type" in value) await addWord(value, mode, fields, shell);
        else addValue(value, mode, listsArguments(part), fields, shell);
      });
    }
    case "CommandExpansion": {
      const output = await substitute(part.script, shell);
      let end = output.text.length;
      while (output.text[end - 1] === "\n") end--;
      return addValue([{ ...output, text: output.text.slice(0, end) }], mode, false, fields, shell);
    }
    case "ProcessSubstitution":
      return fields.add(await substituteProcess(part.script, shell));
    case "ArithmeticExpansion":
      await visitArithmetic(part, shell);
      return fields.add(OPAQUE);
  }
}

async function addParts(parts: readonly WordPart[], mode: Mode, fields: Fields, shell: Shell): Promise<void> {
  for (const part of parts) await addPart(part, mode, fields, shell);
}

function homeOf(user: string, shell: Shell): string {
  const variable = { "": "HOME", "+": "PWD", "-": "OLDPWD" }[user];
  if (variable) return expandName(variable, shell)[0]?.text ?? shell.step.situation.places.home;
  const { home } = shell.step.situation.places;
  if (user === "root") return "/root";
  return join(parentOf(home) === "/" ? "/home" : parentOf(home), user);
}

/** Also after `name=`, as in `dd of=~/disk.img`. */
const TILDE = /^(\w+=)?~([\w.+-]*)(?=\/|$)/;

async function addWord(word: Word, mode: Mode, fields: Fields, shell: Shell): Promise<void> {
  const [first, ...rest] = word.parts ?? [{ ...word, type: "Literal", text: word.text, value: word.value }];
  if (!first) return;
  const tilde = first.type === "Literal" && mode !== "quoted" ? TILDE.exec(word.text) : null;
  if (tilde && first.type === "Literal") {
    fields.add({ text: (tilde[1] ?? "") + homeOf(tilde[2] ?? "", shell) + first.value.slice(tilde[0].length) });
  } else if (first.text !== "") {
    await addPart(first, mode, fields, shell);
  }
  await addParts(rest, mode, fields, shell);
}

/** Braces are expanded on the text, before anything else, so each result is read as a word anew. */
function expandBraces(word: Word): readonly Word[] | undefined {
  if (!word.parts?.some(({ type }) => type === "BraceExpansion")) return undefined;
  let texts = [""];
  for (const { type, text } of word.parts) {
    const choices = type === "BraceExpansion" ? expandBraceText(text, { max: MAX_BRACE_WORDS + 1 }) : [text];
    // The library leaves out an empty choice, which `name{,.bak}` needs.
    if (type === "BraceExpansion" && /^\{,|,,|,\}$/.test(text)) choices.unshift("");
    const tooMany = texts.length * choices.length > MAX_BRACE_WORDS;
    texts = texts.flatMap((head) => (tooMany ? [`${head}$?`] : choices.map((choice) => head + choice)));
  }
  const command = parse(`: ${texts.join(" ")}`).commands[0]?.command;
  return command?.type === "Command" ? command.args.filter((arg) => arg.type === "Word") : undefined;
}

async function expandFields(word: Word, shell: Shell): Promise<Stream[]> {
  const fields = new Fields();
  await addWord(word, "split", fields, shell);
  return fields.matched(shell);
}

/** The arguments that the words become. */
export async function expandWords(words: readonly Word[], shell: Shell): Promise<Stream[]> {
  const results: Stream[][] = [];
  for (const word of words) {
    if (!word.parts && !word.text.includes("~")) {
      results.push([{ text: word.value }]);
      continue;
    }
    const braced = expandBraces(word);
    if (!braced) results.push(await expandFields(word, shell));
    for (const each of braced ?? []) {
      results.push(await shell.using({ source: { ...shell.source, derived: true } }, () => expandFields(each, shell)));
    }
  }
  return results.flat();
}

/** One text, with no splitting or matching. */
export async function expandWhole(word: Word, shell: Shell, as: "text" | "pattern" = "text"): Promise<Stream> {
  const fields = new Fields();
  await addWord(word, "whole", fields, shell);
  return fields.joined(as);
}

export async function expandQuoted(parts: readonly WordPart[], shell: Shell): Promise<Stream> {
  const fields = new Fields();
  await addParts(parts, "quoted", fields, shell);
  return fields.joined("text");
}
