import { UNKNOWN } from "../text.ts";
import { anyOf, checkDeadline, fills, GAP, wildcard, type Sequence } from "./wildcards.ts";

interface Flag {
  /** As it was typed. */
  readonly text: string;
  /** Lower-cased, without dashes or value. */
  readonly name: string;
  /** What follows `=`, lower-cased. */
  readonly value: string | undefined;
  /** The argument after it, lower-cased. */
  readonly next: string | undefined;
}

/** A program's arguments, read without knowing which of its options take a value. */
export interface Invocation {
  /** Lower-cased. */
  readonly words: readonly string[];
  /** Indexes of the words that may be no operand: an option's value, or text that cannot be known. */
  readonly doubtful: ReadonlySet<number>;
  readonly flags: readonly Flag[];
  /** On the `performance.now()` clock. Matching throws past it, however many patterns are left. */
  readonly deadline: number;
  readonly variable: (name: string) => string | undefined;
}

export type InvocationTest = (invocation: Invocation) => boolean;

const isFlag = (arg: string): boolean => arg.length > 1 && arg.startsWith("-");

/** `--name=value`, and PowerShell's `-Name:value`. */
function splitFlag(text: string): { name: string; value: string | undefined } {
  const body = text.slice(text.startsWith("--") ? 2 : 1).toLowerCase();
  const mark = body.search(/[=:]/);
  return mark < 0 ? { name: body, value: undefined } : { name: body.slice(0, mark), value: body.slice(mark + 1) };
}

export function readInvocation(args: readonly string[], around: Pick<Invocation, "deadline" | "variable">): Invocation {
  const words: string[] = [];
  const doubtful = new Set<number>();
  const flags: Flag[] = [];
  let afterSeparator = false;
  let mayBeValue = false;
  for (const [at, text] of args.entries()) {
    if (text === "--" && !afterSeparator) {
      afterSeparator = true;
      mayBeValue = false;
    } else if (isFlag(text) && !afterSeparator) {
      const flag = { text, ...splitFlag(text), next: args[at + 1]?.toLowerCase() };
      flags.push(flag);
      mayBeValue = flag.value === undefined;
    } else {
      // `+nightly` picks a toolchain.
      if (mayBeValue || text === "" || text === UNKNOWN || text.startsWith("+")) doubtful.add(words.length);
      words.push(text.toLowerCase());
      mayBeValue = false;
    }
  }
  return { words, doubtful, flags, ...around };
}

const SWITCHED_OFF = new Set(["false", "$false", "0", "no", "none", UNKNOWN]);

/** For `-x`: what follows the letter in a cluster such as `-fx` or `-sXDELETE`. Undefined when it is not there. */
function afterLetter(text: string, letter: string): string | undefined {
  const at = text.indexOf(letter, 1);
  return at > 0 && /^-[A-Za-z]{0,5}$/.test(text.slice(0, at)) ? text.slice(at + 1) : undefined;
}

function shortFlagTest(letter: string, value: string | undefined): (flag: Flag) => boolean {
  const fits = wildcard(value ?? "*");
  return (flag) => {
    const rest = afterLetter(flag.text, letter);
    if (rest === undefined) return false;
    if (value === undefined) return /^[A-Za-z]{0,4}$/.test(rest);
    return fits(rest === "" ? (flag.next ?? "") : rest.replace(/^=/, "").toLowerCase());
  };
}

function flagTest(pattern: string): (flag: Flag) => boolean {
  const { name, value } = splitFlag(pattern);
  if (/^-[A-Za-z](?:=|$)/.test(pattern)) return shortFlagTest(pattern.charAt(1), value);
  const isNamed = wildcard(name);
  if (value === undefined) return (flag) => isNamed(flag.name) && !SWITCHED_OFF.has(flag.value ?? "");
  const fits = wildcard(value);
  return (flag) => isNamed(flag.name) && fits(flag.value ?? flag.next ?? "");
}

const wordTest = (part: string): ((word: string) => boolean) => anyOf(part.toLowerCase().split("|"));

const isVariable = (part: string): boolean => /^\$\w+=/.test(part);

/** `$RAILS_ENV=test`. */
function variableTest(pattern: string): InvocationTest {
  const equals = pattern.indexOf("=");
  const fits = wildcard(pattern.slice(equals + 1).toLowerCase());
  return ({ variable }) => {
    const value = variable(pattern.slice(1, equals));
    return value !== undefined && fits(value.toLowerCase());
  };
}

/** One of the part's alternatives is somewhere among the arguments. */
function presence(part: string): InvocationTest {
  const alternatives = part.split("|");
  const variableTests = alternatives.filter(isVariable).map(variableTest);
  const flagTests = alternatives.filter(isFlag).map(flagTest);
  const isWord = anyOf(
    alternatives.filter((text) => !isFlag(text) && !isVariable(text)).map((text) => text.toLowerCase()),
  );
  return (invocation) =>
    flagTests.some((test) => invocation.flags.some(test)) ||
    variableTests.some((test) => test(invocation)) ||
    invocation.words.some(isWord);
}

export const partsOf = (pattern: string): string[] => pattern.trim().split(/\s+/);

/** Compiles the parts of a pattern that follow the program. docs/policy.md describes the language. */
export function argumentsTest(parts: readonly string[]): InvocationTest {
  const conditions: InvocationTest[] = [];
  const words: Sequence[number][] = [];
  for (const part of parts) {
    if (part.startsWith("!")) {
      const isPresent = presence(part.slice(1));
      conditions.push((invocation) => !isPresent(invocation));
    } else if (isFlag(part) || isVariable(part)) {
      conditions.push(presence(part));
    } else {
      words.push(part === "..." ? GAP : wordTest(part));
    }
  }
  const sequence: Sequence = [...words, GAP];
  return (invocation) => {
    checkDeadline(invocation.deadline);
    return fills(sequence, invocation.words, invocation.doubtful) && conditions.every((holds) => holds(invocation));
  };
}

const HELP_FLAGS = new Set(["help", "?", "whatif"]);

/** The program only explains itself. `-h` counts only at the end, since before a word it often names a host. */
export const onlyExplains = ({ words, flags }: Invocation): boolean =>
  words[0] === "help" ||
  words.includes("/?") ||
  flags.some(
    ({ text, name, value, next }) =>
      (HELP_FLAGS.has(name) && !SWITCHED_OFF.has(value ?? "")) || (text === "-h" && next === undefined),
  );
