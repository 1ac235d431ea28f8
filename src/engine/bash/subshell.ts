import { parse, type ParsedScript } from "unbash";
import type { Stream } from "../text.ts";
import { Scope } from "./scope.ts";
import { EITHER_WAY, type Result, type Shell, type Source } from "./shell.ts";

export function runParsed(script: ParsedScript, shell: Shell): Promise<Result> {
  if (script.source === undefined) return shell.execute(script.commands, shell);
  const source = { text: script.source, derived: true };
  return shell.using({ source }, () => shell.execute(script.commands, shell));
}

/**
 * Runs text in this shell. Where bash's grammar gives up (the agent's shell may be zsh), the lines from there on are
 * also read one by one, so that odd syntax hides no plain command.
 */
export async function runSource(given: Source, shell: Shell): Promise<Result> {
  // Git Bash and a checkout on Windows give scripts these line ends.
  const source = given.file === undefined ? given : { ...given, text: given.text.replaceAll("\r\n", "\n") };
  const script = parse(source.text);
  const result = await shell.using({ source }, () => shell.execute(script.commands, shell));
  const stuck = script.errors?.[0]?.pos;
  if (stuck === undefined || result.jump) return result;
  for (const text of source.text.slice(stuck + 1).split("\n")) {
    const line = text.replace(/^[\s;&|)}]*(?:(?:then|do|else)\s)?/, "");
    await shell.using({ source: { text: line, derived: true } }, () => shell.execute(parse(line).commands, shell));
  }
  return EITHER_WAY;
}

export async function evaluate(code: Stream, shell: Shell, step = shell.step, file?: string): Promise<Result> {
  if (!step.admit(code)) return EITHER_WAY;
  return runSource({ text: code.text, file, derived: true }, shell);
}

/** Runs `body` as a whole shell's life, which ends with its traps. */
export async function withTraps(shell: Shell, body: () => Promise<Result>): Promise<Result> {
  return shell.using({ traps: [] }, async () => {
    const { ok } = await body();
    for (const code of shell.traps.splice(0)) await evaluate(code, shell);
    return { ok };
  });
}

export function inSubshell(shell: Shell, body: () => Promise<Result>): Promise<Result> {
  const fields = { scope: new Scope(shell.scope), options: shell.options, step: shell.step.with({ nested: true }) };
  return shell.using(fields, () => withTraps(shell, body));
}
