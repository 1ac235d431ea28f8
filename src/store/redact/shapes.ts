// Secrets that are known by their shape, wherever they stand.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { matchRanges, type Range } from "./ranges.ts";

/**
 * These mask more than the secret, miss it, or are slow on hostile text, so the patterns below stand in for them.
 * `filter-comments` would let a text switch the rest off.
 */
const UNSUITABLE_RULES = /-(?:aws|gcp|github|basicauth|privatekey|database-connection-string|filter-comments)$/;
/** Some of secretlint's patterns overflow the stack on one very long match, so it sees overlapping windows. */
const WINDOW = 2 ** 18;
const OVERLAP = 2 ** 14;

/** Not inside a word, though an escaped line break may come first. */
const START = String.raw`(?<=^|[^\w-]|\\[nrt])`;
const KEY_SHAPES = [
  String.raw`sk-(?=[\w-]{0,60}[A-Z\d])(?:(?:proj|ant|or|svcacct|admin)-[\w-]{16}|[A-Za-z\d]{20})[\w-]*`,
  String.raw`ghs_\d+_eyJ[\w.-]+`,
  String.raw`(?:gh[pousr]_|github_pat_|glpat-|[sr]k_(?:live|test)_|whsec_|xox[abeprs]-|GOCSPX-|ya29\.|pypi-AgE)[\w-]{16}[\w-]*`,
  String.raw`AIza[\w-]{30}[\w-]*`,
  String.raw`(?:AKIA|ASIA)[A-Z\d]{16}\b`,
  String.raw`AGE-SECRET-KEY-1[A-Z\d]+`,
  String.raw`eyJ[\w-]{8}[\w-]*\.[\w-]{2}[\w.-]*(?<!\.)`,
];

export const URL_PASSWORD = /:\/\/[^\s/:"'\\]{0,256}:(?!\$[{(A-Z_])([^\s/"'`\\]{1,512})@/dg;

const PATTERNS = [
  new RegExp(`${START}(?:${KEY_SHAPES.join("|")})`, "dg"),
  URL_PASSWORD,
  /:\/\/([\w-]{24,256})(?::|:x-oauth-basic)?@/dg,
  /\bBearer[ \t]{1,8}(?=[a-z-]{0,20}[A-Z\d._])([\w.~+/-]{10}[\w.~+/=-]*)/dg,
  /\bauthorization\\?["']?[ \t]{0,8}[:=][ \t]{0,8}\\?["']?(?:bearer|basic|token)[ \t]{1,8}([\w.~+/=-]+)/dgi,
  /\b(?:set-)?cookie(?:: |["']? ?[:=] ?["'])([\w.-]{1,80}=[^\s"'`\\;$]+(?:; [\w.-]{1,80}=[^\s"'`\\;$]+){0,50})/dgi,
  /[?&](?:key|sig|signature|X-Amz-Signature)=([\w%.+/-]{16}[\w%.+/=-]*)/dg,
  // The option also takes a file or an object's name, so only a UUID or an unbroken run with a digit counts.
  /--key["']?[\s,:=]{1,200}["']?([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=[a-z]{0,60}\d)[a-z\d]{16,256})(?![\w./-])/dgi,
  /\/\/mcp\.zapier\.com\/api\/mcp\/s\/([\w%+=-]{16,512})/dg,
];

const KEY_HEADER = /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
/** One line of a key's body, also where the key is quoted in JSON or source code. */
const KEY_LINE =
  /(?:\\{1,2}[nr]|[\s"'`,]|\+\s){0,200}(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\"]{0,100}|([A-Za-z\d+/=]+))/dy;

/** The body alone, even of a key that is cut off. It ends at ordinary words, so a header cannot hide what follows. */
function* findPrivateKeys(text: string): Generator<Range> {
  for (const { 0: header, index } of text.matchAll(KEY_HEADER)) {
    let shortLines = 0;
    KEY_LINE.lastIndex = index + header.length;
    for (let match; shortLines < 2 && (match = KEY_LINE.exec(text));) {
      const [start, end] = match.indices?.[1] ?? [];
      if (start === undefined || end === undefined) continue;
      const isShort = end - start < 16;
      if (isShort && /^ (?!--)/.test(text.slice(end, end + 3))) break;
      if (isShort) shortLines++;
      yield { start, end };
    }
  }
}

type Rule = (typeof rules)[number];
type Context = Parameters<Rule["create"]>[0];
type Source = Parameters<NonNullable<ReturnType<Rule["create"]>["file"]>>[0];

/**
 * Calls secretlint's rules directly. Its own runner is asynchronous and keeps a performance mark for each rule and
 * text, which a long-lived process would never get back.
 */
function findProviderKeys(text: string): Range[] {
  const found: Range[] = [];
  let offset = 0;
  const context = {
    createTranslator: () => () => undefined,
    report: ({ range }: Parameters<Context["report"]>[0]) =>
      void found.push({ start: offset + range[0], end: offset + range[1] }),
  } as unknown as Context;
  const scanners = rules.filter(({ meta }) => !UNSUITABLE_RULES.test(meta.id)).map((rule) => rule.create(context, {}));
  for (; offset < text.length; offset += WINDOW) {
    const source = { content: text.slice(offset, offset + WINDOW + OVERLAP), filePath: "text", ext: "" } as Source;
    for (const scanner of scanners) void scanner.file?.(source);
  }
  return found;
}

export function* findShapedSecrets(text: string): Generator<Range> {
  for (const pattern of PATTERNS) yield* matchRanges(text, pattern);
  yield* findPrivateKeys(text);
  yield* findProviderKeys(text);
}
