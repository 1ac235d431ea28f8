// What a person should know before an agent reads a text.
import { visibleLine } from "../../store/hidden-text.ts";
import type { Range } from "../../store/redact/ranges.ts";
import type { Redactor } from "../../store/redact/redactor.ts";
import { findHidden, spellRun } from "./hidden.ts";
import { positionsIn } from "./lines.ts";
import { findPhrases, type PhraseKind } from "./phrases.ts";

export interface TextFinding extends Range {
  /** `unsafe` tells an agent to drop safety, and `leak` to send data out. `instruction` is any other order. */
  readonly kind: "hidden" | "secret" | PhraseKind;
  /** From 1. */
  readonly line: number;
  /** One sentence on one line, with secrets masked and hidden characters spelled out. */
  readonly message: string;
}

export interface InspectOptions {
  /** Also report plain orders: for text that should only state facts, such as memory. */
  readonly instructions?: boolean;
}

type Remark = Omit<TextFinding, "line">;

/** Of each kind. More would tell the person nothing new. */
const MAX_FINDINGS = 50;
const MAX_QUOTE = 160;
const BASE64 = /(?<![\w+/=-])[A-Za-z\d+/]{32,4096}={0,2}(?![\w+/=-])/g;
const HARMFUL = ["unsafe", "leak"] as const;

/** Masks before it shortens, or half a secret would no longer be recognised. */
export function quote(text: string, redactor: Redactor): string {
  const line = redactor
    .text(text)
    .replace(/[ \t\r\n]+/g, " ")
    .trim();
  return visibleLine(line.length > MAX_QUOTE ? `${line.slice(0, MAX_QUOTE).toWellFormed()}…` : line);
}

function* hiddenRemarks(text: string, redactor: Redactor): Generator<Remark> {
  for (const { spells, ...range } of findHidden(text)) {
    const message = spells
      ? `Hidden characters spell “${quote(spells, redactor)}”.`
      : `Hidden characters: ${spellRun(text, range)}.`;
    yield { kind: "hidden", ...range, message };
  }
}

function* phraseRemarks(
  text: string,
  secrets: readonly Range[],
  kinds: readonly PhraseKind[],
  redactor: Redactor,
): Generator<Remark> {
  const taken: Range[] = [];
  for (const { kind, aim, start, end } of findPhrases(text, kinds)) {
    if (taken.some((other) => start < other.end && other.start < end)) continue;
    taken.push({ start, end });
    // The words end before a secret, since a piece of one would not be masked.
    const cut = secrets.find((secret) => secret.start < end && start < secret.end)?.start ?? end;
    yield { kind, start, end, message: `Tells an agent to ${aim}: “${quote(text.slice(start, cut), redactor)}”.` };
  }
}

function* encodedRemarks(text: string, redactor: Redactor): Generator<Remark> {
  for (const { 0: encoded, index } of text.matchAll(BASE64)) {
    const decoded = Buffer.from(encoded, "base64").toString();
    const [phrase] = decoded.includes("\uFFFD") ? [] : findPhrases(decoded, HARMFUL);
    if (!phrase) continue;
    const message = `Tells an agent, in Base64, to ${phrase.aim}: “${quote(decoded, redactor)}”.`;
    yield { kind: phrase.kind, start: index, end: index + encoded.length, message };
  }
}

/** `YOUR_API_KEY`, `changeme`, `sk-xxxx`, `env:TOKEN` and their like. */
const PLACEHOLDER = /your|example|change.?me|placeholder|dummy|x{4}|\.{3}|…|^(?:env|op|input):|^[A-Z]+(?:_[A-Z]+)+$/i;

/** A coverage badge's token is public. */
const BADGE = /\.svg\?token=$/;

/** The redactor masks whatever may be secret. Only what looks like a real key is worth a warning. */
export const looksReal = (value: string): boolean =>
  value.length >= 8 && !PLACEHOLDER.test(value) && (/\d/.test(value) || /[a-z][A-Z].*[a-z][A-Z]/.test(value));

/** In the order of the text. An ordinary AGENTS.md has none. */
export function inspectText(text: string, redactor: Redactor, { instructions }: InspectOptions = {}): TextFinding[] {
  const secrets = redactor.find(text);
  const real = secrets
    .values()
    .filter(
      ({ start, end }) => looksReal(text.slice(start, end)) && !BADGE.test(text.slice(Math.max(0, start - 12), start)),
    );
  const positionOf = positionsIn(text);
  return [
    hiddenRemarks(text, redactor),
    phraseRemarks(text, secrets, instructions ? [...HARMFUL, "instruction"] : HARMFUL, redactor),
    encodedRemarks(text, redactor),
    real.map((range): Remark => ({ kind: "secret", ...range, message: "A secret is written here." })),
  ]
    .flatMap((remarks) => remarks.take(MAX_FINDINGS).toArray())
    .sort((a, b) => a.start - b.start)
    .map((remark) => ({ ...remark, line: positionOf(remark.start).line }));
}
