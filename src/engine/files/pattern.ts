// Shell patterns. Unlike a path matcher's, their `*` crosses `/` (as in `case`), and matching never backtracks.

const CLASSES: Readonly<Record<string, string>> = {
  alnum: "a-zA-Z0-9",
  alpha: "a-zA-Z",
  blank: " \\t",
  digit: "0-9",
  lower: "a-z",
  space: "\\s",
  upper: "A-Z",
  xdigit: "0-9a-fA-F",
};

const TOKEN = /\\.|[?*+@!]\([^()]{0,999}\)|\[[!^]?\]?(?:\[:\w+:\]|[^\]]){0,255}\]|\*+|./gs;

export const escapePattern = (text: string): string => text.replace(/[\\*?[\]()|]/g, "\\$&");

export const unescapePattern = (pattern: string): string => pattern.replace(/\\(.)/gs, "$1");

export const hasWildcard = (pattern: string): boolean => /[*?]|\[.|[+@!]\(/.test(pattern.replace(/\\./gs, "_"));

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

function bracketSource(token: string): string {
  const members = token
    .slice(1, -1)
    .replace(/^!/, "^")
    .replace(/\[:(\w+):\]|[[\]\\]/g, (char, name?: string) => (name ? (CLASSES[name] ?? "\\S") : `\\${char}`))
    // A range that runs backwards matches nothing in a shell, and is an error in a regular expression.
    .replace(/(.)-(.)/gs, (range, from: string, to: string) => (from > to ? "" : range));
  return `[${members}]`;
}

const isGroup = (token: string): boolean => token.length > 2 && token[1] === "(";

function tokenSource(token: string): string {
  if (token === "?") return ".";
  if (token[0] === "[" && token.length > 2) return bracketSource(token);
  return escapeRegExp(token[0] === "\\" && token.length > 1 ? token.slice(1) : token);
}

/** The fixed-width stretches between stars, as regular expression source. A group counts as a star. */
function stretchesOf(tokens: readonly string[]): string[] {
  const stretches = [""];
  for (const token of tokens) {
    if (token[0] === "*" || isGroup(token)) stretches.push("");
    else stretches[stretches.length - 1] += tokenSource(token);
  }
  return stretches;
}

const tokensOf = (pattern: string): string[] => pattern.match(TOKEN) ?? [];

export function patternMatcher(pattern: string, ignoreCase = false): (text: string) => boolean {
  const tokens = tokensOf(pattern);
  const at = tokens.findIndex(isGroup);
  const group = tokens[at];
  const [first = "", ...rest] = stretchesOf(tokens);
  const last = rest.pop();
  // Taking the first place at which each middle stretch fits is always right, so a lookahead commits to it.
  const middle = rest.map((stretch, index) => `(?=(.*?${stretch}))(?:\\${index + 1})`).join("");
  const whole = new RegExp(`^${first}${middle}${last === undefined ? "" : `.*${last}`}$`, ignoreCase ? "si" : "s");
  if (!group || !"@!".includes(group.charAt(0)) || tokens.findLastIndex(isGroup) !== at) {
    return (text) => whole.test(text);
  }
  const choices = group
    .slice(2, -1)
    .split("|")
    .map((choice) => patternMatcher(tokens.with(at, choice).join(""), ignoreCase));
  return (text) => whole.test(text) && choices.some((matches) => matches(text)) === (group[0] === "@");
}
