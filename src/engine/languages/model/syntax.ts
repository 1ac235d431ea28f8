// One plain shape for the trees of both parser families, and the helpers that front ends share.
import type { parser } from "@lezer/python";
import { block, constant, literal, lookUp, type Node, template, UNREADABLE } from "./form.ts";
import { scalar, text, typed } from "./values.ts";

export interface Syntax {
  readonly type: string;
  readonly text: string;
  readonly from: number;
  readonly children: Syntax[];
  /** Its role in its parent, where the grammar names one. */
  readonly field?: string;
}

export type Rules = Readonly<Record<string, (node: Syntax) => Node>>;

export function fromLezer(tree: ReturnType<typeof parser.parse>, source: string): Syntax {
  const root: Syntax = { type: "", text: source, from: 0, children: [] };
  const open = [root];
  tree.iterate({
    enter({ name, from, to }) {
      const node = { type: name, text: source.slice(from, to), from, children: [] };
      if (!name.endsWith("Comment")) open.at(-1)?.children.push(node);
      open.push(node);
    },
    leave: () => void open.pop(),
  });
  return root.children[0] ?? root;
}

/** Syntax without a rule, or with an error in it, is worth nothing known, but the calls within it still count. */
export function applyRules(rules: Rules, node: Syntax | undefined): Node {
  if (!node) return UNREADABLE;
  const rule = lookUp(rules, node.type);
  if (rule) return rule(node);
  return node.children.length === 0
    ? UNREADABLE
    : block([...node.children.map((part) => applyRules(rules, part)), UNREADABLE]);
}

export const child = (node: Syntax | undefined, ...types: string[]): Syntax | undefined =>
  node?.children.find((part) => types.includes(part.type));

export const field = (node: Syntax | undefined, name: string): Syntax | undefined =>
  node?.children.find((part) => part.field === name);

export const without = (parts: readonly Syntax[], ...types: string[]): Syntax[] =>
  parts.filter((part) => !types.includes(part.type));

/** The runs of parts between separators. */
export function split(parts: readonly Syntax[], separator: string): Syntax[][] {
  const runs: Syntax[][] = [[]];
  for (const part of parts) {
    if (part.type === separator) runs.push([]);
    else runs.at(-1)?.push(part);
  }
  return runs.at(-1)?.length === 0 ? runs.slice(0, -1) : runs;
}

/** What stands between a node's brackets. */
export const inside = (node: Syntax | undefined): Syntax[] =>
  without(node?.children ?? [], "(", ")", "[", "]", "{", "}");

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", "\n": "" };

/** Backslash escapes as these languages share them. Python keeps the backslash of one that means nothing. */
export const unescape = (raw: string, keepsOthers = false): string =>
  raw.replace(/\\(?:x(\p{AHex}{2})|u(\p{AHex}{4})|([0-3][0-7]{2})|(.))/gsu, (whole, ...groups: string[]) => {
    const [byte, unit, octal, char] = groups;
    if (char === undefined) return String.fromCharCode(octal ? parseInt(octal, 8) : parseInt(byte ?? unit ?? "", 16));
    return lookUp(ESCAPES, char) ?? (keepsOthers && !`\\'"`.includes(char) ? whole : char);
  });

/** A string with holes in it. `skip` counts the characters of its opening and closing quotes. */
export function interpolate(
  node: Syntax,
  holes: readonly (readonly [Syntax, Node])[],
  skip: readonly [number, number],
  decode: (raw: string) => string,
): Node {
  let at = skip[0];
  const parts = holes.flatMap(([hole, value]) => {
    const before = node.text.slice(at, hole.from - node.from);
    at = hole.from - node.from + hole.text.length;
    return [literal(decode(before)), value];
  });
  const last = literal(decode(node.text.slice(at, node.text.length - skip[1])));
  return parts.length === 0 ? last : template([...parts, last]);
}

export const number = (node: { readonly text: string }): Node => constant(scalar(Number(node.text)));

export const boolean = (value: boolean): Node => constant(scalar(value));

/** A regular expression. Flags are kept in its text as `(?i)`. */
export const pattern = (source: string, flags = ""): Node =>
  constant(typed("Pattern", text(flags.includes("i") ? `(?i)${source}` : source)));
