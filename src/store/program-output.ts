// What a program printed, made fit for a model to read.
import { stripVTControlCharacters } from "node:util";
import { visible } from "./hidden-text.ts";
import type { Redactor } from "./redact/redactor.ts";

/** Keep this much more than is shown: a secret that is cut in half before redaction is no longer recognised. */
export const REDACTION_MARGIN = 64 * 1024;

/** Without colour and secrets, and with hidden characters spelled out. */
export const readableOutput = (output: string, redactor: Redactor): string =>
  visible(redactor.text(stripVTControlCharacters(output).replace(/\r\n?/g, "\n"))).trimEnd();

export const tailOf = (text: string, length: number): string =>
  text.length > length ? `…${text.slice(text.length - length).toWellFormed()}` : text;

export const headOf = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;

/** In a fence that the text cannot close. */
export function fenced(text: string): string {
  const longest = text.matchAll(/`+/g).reduce((most, [run]) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}
