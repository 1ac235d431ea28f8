import * as disk from "../../languages/model/disk.ts";
import type { Process } from "../../languages/model/process.ts";
import { nameOf, parentOf } from "../../paths.ts";
import { EMPTY, isKnown, type Stream, UNKNOWN } from "../../text.ts";
import { windowsVariable } from "../paths.ts";

const MAX_VALUE = 8191;

/** `%~dp0` and its like. */
export function modified(process: Process, value: string, modifiers: string | undefined): string {
  const plain = value.replaceAll('"', "");
  if (!modifiers) return modifiers === undefined ? value : plain;
  const path = disk.locate(process, { text: plain });
  const [, stem = "", extension = ""] = /^(.*?)(\.[^.]*)?$/s.exec(nameOf(path)) ?? [];
  const parts = { p: `${parentOf(path).replace(/\/$/, "")}\\`, n: stem, x: extension };
  const picked = Object.entries(parts).filter(([letter]) => modifiers.toLowerCase().includes(letter));
  return picked.length > 0
    ? picked.map(([, part]) => part).join("")
    : /^d$/i.test(modifiers)
      ? (/^[A-Z]:/.exec(path)?.[0] ?? "")
      : path;
}

/** A variable, with `:old=new` or `:~from,length` after its name. */
export function valueOf(process: Process, reference: string): string | undefined {
  const [, name = "", edit] = /^([^:]*)(?::(.*))?$/s.exec(reference) ?? [];
  const value = /^cd$/i.test(name) ? process.cwd : windowsVariable(process, name);
  if (value === undefined || edit === undefined) return value;
  const [, old, fresh = ""] = /^([^~=][^=]*)=(.*)$/s.exec(edit) ?? [];
  const [, from, length] = /^~(-?\d+)(?:,(-?\d+))?$/.exec(edit) ?? [];
  if (!isKnown(value) || value.length > MAX_VALUE) return UNKNOWN;
  if (old) return value.replaceAll(old, () => fresh);
  return from ? value.slice(Number(from)).slice(0, length ? Number(length) : undefined) : UNKNOWN;
}

/** `set`. Without a value it prints the environment. */
export function assign(process: Process, rest: string): Stream {
  const [, option, assignment = ""] = /^(\/[ap]\s+)?(.*)$/is.exec(rest) ?? [];
  const [, name, value = ""] = /^([^=]+)=(.*)$/s.exec(/^"(.*)"/s.exec(assignment)?.[1] ?? assignment) ?? [];
  if (name === undefined) return { text: UNKNOWN, environment: true };
  process.setVariable(name.toUpperCase(), option || value.length > MAX_VALUE ? UNKNOWN : value);
  return EMPTY;
}

const IN_BATCH = /%%|%(?:~([fdpnxs]*))?(\d)|%\*|%([^%\r\n]{1,255})%/gi;
const TYPED = /%([a-z_][\w()]{0,99}(?::[^%\r\n]{0,99})?)%/gi;

/** A batch file drops a variable that is not set. At the prompt it may be set where Belay cannot see. */
export function fillPercents(process: Process, line: string, args: readonly string[]): string {
  if (process.file === undefined)
    return line.replace(TYPED, (_whole, name: string) => valueOf(process, name) ?? UNKNOWN);
  return line.replace(IN_BATCH, (whole, modifiers?: string, digit?: string, name?: string) => {
    if (name) return valueOf(process, name) ?? "";
    if (!digit) return whole === "%%" ? "%" : args.join(" ");
    const value = digit === "0" ? disk.scriptPath(process).text : args[Number(digit) - 1];
    return value ? modified(process, value, modifiers) : "";
  });
}
