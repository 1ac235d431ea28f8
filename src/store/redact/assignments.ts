// Values that are given a secret's name: `PASSWORD=…`, `"apiKey": "…"`, `--token …`. Every pattern looks a bounded way
// ahead, which keeps the time linear. A mask must never hide a command from the person who is asked to approve it, so
// substitutions and what follows a shell operator stay visible.
import { isSecretName } from "./names.ts";
import type { Range } from "./ranges.ts";

const ASSIGNMENT = /(?<![\w.-])([\w.-]{2,80})(\\?["']\]?)?([ \t]{0,40}(?::=|=>|=(?!=)|:(?![:/]))[ \t]{0,40})/g;
const OPTION = /(?<![\w-])--([\w-]{2,40})[ \t]{1,40}(?!-)/g;
/** An option and its value as two items of a list of arguments. */
const LISTED_OPTION = /["']--?([\w-]{2,40})["']\s{0,80},\s{0,200}(?=["'][^-])/g;
/** Where a program or a statement takes a password without naming it so. */
const PASSWORD_PLACES = [
  /\b(?:mysql|mariadb)[\w-]{0,10} (?:[^\n;|&]{0,200}? )?-p(?=\S)/g,
  /\b(?:sshpass|(?:docker|podman|az) login|mongosh) (?:[^\n;|&]{0,200}? )??-p ?/g,
  /\bredis-cli (?:[^\n;|&]{0,200}? )?-a /g,
  /\bcurl (?:[^\n;|&]{0,200}? )?(?:-u|--user)[ =]?["']?[^\s:"']{0,100}:/g,
  /\b(?:identified by|password) (?=')/gi,
  /\bpassword is (?=[^\s"']{0,40}\d)/gi,
];

const QUOTED = [
  /"((?:[^"\\\n]|\\.){1,8192})"/y,
  /'((?:[^'"\n]|"(?![,:\]}])){1,8192})'/y,
  /\\"((?:[^"\\\n]|\\[^"\n]){1,8192})\\"/y,
];
/** An operator belongs to the value only in front of what is plainly not a command or the next parameter. */
const BARE = /(?:[^\s"'`\\;&|<>]|[;&|](?=\w{0,32}[\d!@#%^*])(?![\w.-]{1,40}=)){1,8192}/y;
const REFERENCE = /^(?:\$\{|\$[A-Za-z_][\w:]*$|\$[A-Z_]{2}|\$\d$|%\w+%$|\{\{|<[^>]*>$|\*+$|\[REDACTED)|\$\(|`/;
const NOT_A_VALUE = /^(?:true|false|null|none|nil|undefined|yes|no|on|off|read|write|required|include|omit|[01])$/i;
const TYPE_OR_SCHEME = /^(?:str|string|number|int|bool|boolean|any|unknown|bearer|basic|token)$/i;
const EXPRESSION = /^(?:[[{(]|[A-Za-z_$][\w$]*(?:\??\.[A-Za-z_$][\w$]*)*[([]|(?:process|this|self|os|config|env)\.)/;

interface Value extends Range {
  readonly text: string;
  readonly quoted: boolean;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function valueAt(text: string, at: number): Value | undefined {
  for (const pattern of QUOTED) {
    const [whole, inner] = matchAt(pattern, text, at) ?? [];
    if (whole === undefined || inner === undefined) continue;
    // The quote closed a string that ended in `name=`.
    if (/^[\s,:;|&)\]}]/.test(inner)) return undefined;
    const start = at + (whole.length - inner.length) / 2;
    const value = /[;|&]/.test(inner) ? (inner.split(/\s/, 1)[0] ?? "") : inner;
    return { start, end: start + value.length, text: value, quoted: true };
  }
  const bare = matchAt(BARE, text, at)?.[0].replace(/[,.)}\]]{1,8}$/, "");
  return bare ? { start: at, end: at + bare.length, text: bare, quoted: false } : undefined;
}

const isLiteral = ({ text }: Value): boolean =>
  !REFERENCE.test(text.replace(/^(?:bearer|basic|token) /i, "")) && !NOT_A_VALUE.test(text);

/** Tells `password: hunter2` and a line of YAML from prose, a type or code. */
function isBareSecret(text: string, { 2: nameQuote, 3: operator, index }: RegExpExecArray, value: Value): boolean {
  if (nameQuote?.includes('"') || EXPRESSION.test(value.text)) return false;
  const following = text.slice(value.end, value.end + 40);
  const isWord = /^[A-Za-z_.-]+$/.test(value.text);
  if (operator === "=") return !(isWord && /^[,)]/.test(following));
  if (!isWord) return value.text.length >= 6;
  const startsLine = /(?:^|\n)[ \t-]*$/.test(text.slice(Math.max(0, index - 40), index));
  return startsLine && /^[ \t]*(?:[\r\n#]|$)/.test(following) && !TYPE_OR_SCHEME.test(value.text);
}

/** The values that follow the pattern's matches. The search goes on after each value, so none is read twice. */
function* valuesAfter(
  text: string,
  pattern: RegExp,
  wanted: (match: RegExpExecArray) => boolean,
  accepted: (match: RegExpExecArray, value: Value) => boolean = () => true,
): Generator<Range> {
  for (let at = 0, match; (match = matchAt(pattern, text, at));) {
    at = match.index + match[0].length;
    const value = wanted(match) ? valueAt(text, at) : undefined;
    if (!value) continue;
    const isSecret = isLiteral(value) && accepted(match, value);
    if (isSecret) yield { start: value.start, end: value.end };
    // A short one may still hold another assignment: `token=$(login password=…)`.
    if (isSecret || value.text.length > 200) at = value.end;
  }
}

export function* findAssignedSecrets(text: string): Generator<Range> {
  const isNamed = (match: RegExpExecArray): boolean => isSecretName(match[1] ?? "");
  yield* valuesAfter(text, ASSIGNMENT, isNamed, (match, value) => value.quoted || isBareSecret(text, match, value));
  yield* valuesAfter(text, OPTION, isNamed);
  yield* valuesAfter(text, LISTED_OPTION, isNamed);
  for (const pattern of PASSWORD_PLACES) yield* valuesAfter(text, pattern, () => true);
}
