// In a file that exists to hold secrets, every value is one. Names and layout stay, so that a diff still says something.
import { createScanner } from "jsonc-parser";
import type { Range } from "./ranges.ts";

const SECRET_FILE =
  /(?:^|[\\/])(?:\.env(?:\.[^\\/]*)?|\.dev\.vars|id_(?:rsa|dsa|ecdsa|ed25519)[^\\/]*|[._]netrc|\.(?:pgpass|pypirc|git-credentials|htpasswd)|\.?credentials(?:\.json)?)$|\.(?:env|pem|key|ppk)$/i;
const SHAREABLE_FILE = /\.(?:example|sample|template|dist|pub)$/i;

export const isSecretFile = (path: string): boolean => SECRET_FILE.test(path) && !SHAREABLE_FILE.test(path);

const NAMED_LINE = /^[\s#-]{0,80}(?:export )?([\w./:@-]{1,120}?)[ \t]{0,40}(?:=|:(?=\s|$))[ \t]*/;
const LAYOUT_LINE = /^\s*(?:#|\[[\w .-]+\]\s*$|-{3,5}(?:(?:BEGIN|END) [A-Z\d ]+-----)?["']?\s*$|$)/;

function valueIn(line: string): Range | undefined {
  const named = NAMED_LINE.exec(line);
  const end = line.trimEnd().length;
  const rest = line.slice(named?.[0].length, end);
  // The last line of base64 ends in `=`, and would pass for a name with no value.
  const isPadding = /^=?["']?$/.test(rest) && named?.[0].endsWith("=") && /[a-z]/.test(named[1] ?? "");
  if (!named || isPadding) return LAYOUT_LINE.test(line) ? undefined : { start: line.search(/\S/), end };
  const quotes = /^(["']).*\1$/.test(rest) ? 1 : 0;
  return { start: named[0].length + quotes, end: end - quotes };
}

function* jsonValues(text: string): Generator<Range> {
  const scanner = createScanner(text, true);
  let pending: Range | undefined;
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const [start, end] = [scanner.getTokenOffset(), scanner.getPosition()];
    const token = text.slice(start, end);
    if (pending && token !== ":") yield pending;
    const quotes = /^".*"$/.test(token) ? 1 : 0;
    pending = /^(?:[{}[\],:]|true|false|null|\d+)$/.test(token)
      ? undefined
      : { start: start + quotes, end: end - quotes };
  }
  if (pending) yield pending;
}

export function* findEveryValue(text: string): Generator<Range> {
  if (/^\s*\{/.test(text)) return yield* jsonValues(text);
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    const value = valueIn(line);
    if (value && value.start < value.end) yield { start: index + value.start, end: index + value.end };
  }
}
