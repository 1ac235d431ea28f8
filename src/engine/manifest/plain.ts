import { parse, type Word } from "unbash";
import type { Dialect } from "../action.ts";

/** Programs and builtins that take a script, and so are a shell by another name. */
export const SHELLS = new Set(
  `sh bash zsh dash ash ksh mksh fish csh tcsh busybox pwsh powershell cmd eval source . exec command builtin trap
  alias invoke-expression iex invoke-command icm`.split(/\s+/),
);

const FIXED_PARTS = new Set(["Literal", "Glob", "SingleQuoted", "AnsiCQuoted", "BraceExpansion"]);

const isFixed = ({ parts = [] }: Word): boolean =>
  parts.every((part) =>
    part.type === "DoubleQuoted"
      ? part.parts.every(({ type }) => type === "Literal")
      : FIXED_PARTS.has(part.type) && !(part.type === "BraceExpansion" && /[$`(]/.test(part.text)),
  );

function inBash(line: string): string | undefined {
  const { commands, errors } = parse(line);
  const [first] = commands;
  if (errors?.length) return "a command that does not parse";
  if (!first) return undefined;
  const { command } = first;
  if (command.type === "Pipeline") return "a pipe";
  if (commands.length > 1 || first.background || command.type !== "Command") return "more than one plain command";
  if (command.redirects.length > 0) return "a redirect";
  if (command.prefix.length > 0 || !command.name) return "a variable";
  if (SHELLS.has(command.name.value)) return command.name.value;
  const isPlain = [command.name, ...command.args].every((word) => word.type === "Word" && isFixed(word));
  return isPlain ? undefined : "a variable or a substitution";
}

/** Any character that is special outside quotes counts, escaped or not. */
const WINDOWS_PLAIN = {
  powershell: /^(?:[^|;&<>$(){}@`'"#\r\n\u2018-\u201E]|'[^'\u2018-\u201B]*'|"[^"$`\u201C-\u201E]*")*$/,
  cmd: /^(?:[^|&<>()%!^"\r\n]|"[^"%!\r\n]*")*$/,
};

/** What makes the line more than one program with fixed arguments, if anything does. */
export function shellFeatureOf(line: string, dialect: Dialect): string | undefined {
  if (dialect === "bash") return inBash(line);
  const [name = ""] = line.trim().toLowerCase().split(/\s/, 1);
  if (SHELLS.has(name)) return name;
  return WINDOWS_PLAIN[dialect].test(line.trim()) ? undefined : "a pipe, a redirect, a variable or several commands";
}
