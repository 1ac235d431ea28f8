// No kept Perl parser runs without native code, so this splits the everyday part of the language into tokens.

export interface Token {
  /** `plain` and `string` differ in whether variables are filled in; `words` is `qw`; `read` is `<…>`. */
  readonly type: "word" | "variable" | "number" | "operator" | Quoted;
  readonly text: string;
  readonly at: number;
}

type Quoted = "plain" | "string" | "command" | "words" | "pattern" | "substitution" | "read";

const QUOTES = new Map<string, Quoted>([
  ["'", "plain"],
  ['"', "string"],
  ["`", "command"],
  ["/", "pattern"],
  ["q", "plain"],
  ["qq", "string"],
  ["qx", "command"],
  ["qw", "words"],
  ["m", "pattern"],
  ["qr", "pattern"],
  ["s", "substitution"],
  ["y", "substitution"],
  ["tr", "substitution"],
]);

const BLANK = /(?:[ \t\r]+|#.*)+/y;
const POD = /(?<=^|\n)(?:=[a-z][^]*?(?:\n=cut.*|$)|__(?:END|DATA)__[^]*)/y;
const HEREDOC = /<<~?(?:(["'`])(.{0,99}?)\1|([A-Za-z_]\w*))/y;
const QUOTE = /(?:(q[qxwr]?|[msy]|tr)(?:(?=#)|\s*(?![=,;)}#]))(?=[^\w\s])|(?=['"`]))/y;
const READ = /<[^<>\s=][^<>\n]{0,255}>|<>/y;
const VARIABLE = /[$@]\$*#?(?:\w+(?:::\w+)*|\{\w+\})|\$[&!@/\\,.;?|]/y;
const OPERATOR = /<=>|->|=>|[=!]~|[=!<>]=|\+\+|--|\.\.|(?:&&|\|\||\/\/|[-+*/.])=?|[^]/y;
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}", "<": ">" };

export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  let heredocs: { readonly end: string; readonly token: { text: string } }[] = [];
  let at = 0;

  function take(expression: RegExp): RegExpExecArray | null {
    expression.lastIndex = at;
    const match = expression.exec(source);
    if (match) at = expression.lastIndex;
    return match;
  }

  function delimited(): string {
    const open = source.charAt(at);
    const close = CLOSERS[open] ?? open;
    const start = ++at;
    for (let depth = 1; at < source.length; at++) {
      if (source[at] === "\\") at++;
      else if (source[at] === close && --depth === 0) break;
      else if (source[at] === open) depth++;
    }
    return source.slice(start, at++);
  }

  function quoted(type: Quoted): Omit<Token, "at"> {
    const isPaired = source.charAt(at) in CLOSERS;
    const text = delimited();
    if (type === "substitution") {
      if (isPaired) take(/\s*/y);
      else at--;
      delimited();
    }
    const flags = type === "pattern" || type === "substitution" ? take(/[a-z]*/y)?.[0] : "";
    return { type, text: flags?.includes("i") ? `(?i)${text}` : text };
  }

  function heredoc([, quote, quotedEnd, bareEnd]: RegExpExecArray, start: number): Token {
    const token = { type: QUOTES.get(quote ?? '"') ?? "string", text: "", at: start };
    heredocs.push({ end: quotedEnd ?? bareEnd ?? "", token });
    return token;
  }

  function readHeredocs(): void {
    for (const { end, token } of heredocs) {
      for (let line = take(/[^\n]+\n?|\n/y); line && line[0].trim() !== end; line = take(/[^\n]+\n?|\n/y)) {
        token.text += line[0];
      }
    }
    heredocs = [];
  }

  /** Whether `/`, `<` and `%` start a value here, rather than stand between two. */
  function expectsValue(): boolean {
    const last = tokens.at(-1);
    return !last || last.type === "word" || (last.type === "operator" && !")]}".includes(last.text));
  }

  function next(): Omit<Token, "at"> {
    const quote = tokens.at(-1)?.text === "->" || /^-s\b/.test(source.slice(at - 1, at + 2)) ? null : take(QUOTE);
    if (quote) return quoted(QUOTES.get(quote[1] ?? source.charAt(at)) ?? "plain");
    if (source[at] === "/" && expectsValue()) return quoted("pattern");
    const read = expectsValue() && take(READ);
    if (read) return { type: "read", text: read[0].slice(1, -1) };
    const variable = take(VARIABLE) ?? (expectsValue() && take(/%\w+/y));
    if (variable) return { type: "variable", text: variable[0].replace(/[{}]|(?<=.)\$/g, "") };
    const word = take(/[A-Za-z_]\w*(?:::\w+)*|-[a-zA-Z](?!\w)/y);
    if (word) return { type: "word", text: word[0] };
    const number = take(/\d+(?:\.\d+)?/y);
    return number ? { type: "number", text: number[0] } : { type: "operator", text: take(OPERATOR)?.[0] ?? "" };
  }

  while (at < source.length) {
    const start = at;
    if (take(POD) ?? take(BLANK)) continue;
    if (take(/\n/y)) {
      readHeredocs();
      continue;
    }
    const opening = take(HEREDOC);
    tokens.push(opening ? heredoc(opening, start) : { ...next(), at: start });
  }
  return tokens;
}
