// Edits that only add or cut text, so that removing what was added gives back the same bytes.
// Editing libraries lay one-line objects out anew, or move a neighbour's comment.
import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

export type JsonPath = readonly (string | number)[];

/** Undefined for a text of blanks and comments. Throws, naming the line, for one that does not parse. */
export function parseJsonc(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first) throw syntaxError(text, first);
  return root;
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

export function syntaxError(text: string, { error, offset }: Pick<ParseError, "error" | "offset">): Error {
  const cause = printParseErrorCode(error).replace(/\B[A-Z]/g, " $&");
  return new Error(`line ${lineAt(text, offset)} is not valid JSON (${cause.toLowerCase()})`);
}

/** Of two equal keys the last counts, as it does for the hosts. */
export function childOf(node: Node | undefined, key: string | number): Node | undefined {
  if (typeof key === "number") return node?.type === "array" ? node.children?.[key] : undefined;
  if (node?.type !== "object") return undefined;
  return node.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
}

export const nodeAt = (root: Node | undefined, path: JsonPath): Node | undefined => path.reduce(childOf, root);

const endOf = (node: Node): number => node.offset + node.length;
const splice = (text: string, from: number, to: number, put = ""): string => text.slice(0, from) + put + text.slice(to);
export const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";

/** Blanks at the end of an earlier line belong to that line. */
function beforeBlanks(text: string, offset: number): number {
  const start = text.slice(0, offset).trimEnd().length;
  return start + Math.max(0, text.slice(start, offset).search(/[\r\n]/));
}

export const lineEndOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");
export const textOf = (text: string, node: Node): string => text.slice(node.offset, endOf(node));
export const replaceNode = (text: string, node: Node, put: string): string =>
  splice(text, node.offset, endOf(node), put);

/** An object or list with nothing in it, not even a comment. */
export const isBare = (text: string, node: Node): boolean => /^[[{]\s*[\]}]$/.test(textOf(text, node));

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

export interface Layout {
  /** One level of indentation. */
  readonly unit: string;
  readonly lineEnd: string;
}

export const layoutOf = (text: string): Layout => ({
  unit: /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ",
  lineEnd: lineEndOf(text),
});

/** Adds last items to a list or, with keys, to an object, in the layout of its surroundings. */
export function appendAll(
  text: string,
  container: Node,
  entries: readonly (readonly [key: string | undefined, value: unknown])[],
  { unit, lineEnd }: Layout,
): string {
  const spell = (lead: string, gap?: string): string =>
    entries
      .map(
        ([key, value]) =>
          lead + (key === undefined ? "" : `${JSON.stringify(key)}: `) + JSON.stringify(value, null, gap),
      )
      .join(",");
  const close = endOf(container) - 1;
  const last = container.children?.at(-1);
  const outer = indentAt(text, container.offset);
  const lastHasOwnLine = last && text.slice(container.offset, last.offset).includes("\n");
  const indent = lastHasOwnLine ? indentAt(text, last.offset) : outer + unit;
  const block = spell("\n", unit).replaceAll("\n", lineEnd + indent);
  if (isBare(text, container)) return splice(text, container.offset + 1, close, block + lineEnd + outer);

  const at = beforeBlanks(text, close);
  const items = text.slice(at, close).includes("\n") ? block : spell(" ");
  if (!last) return splice(text, at, at, items);
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${items},`);
  return splice(splice(text, at, at, items), endOf(last), endOf(last), ",");
}

export const appendTo = (text: string, container: Node, value: unknown, key?: string): string =>
  appendAll(text, container, [[key, value]], layoutOf(text));

/** Cuts a value with its key, its comma and the blanks before it. Comments beside it stay. */
export function removeNode(text: string, value: Node): string {
  const item = value.parent?.type === "property" ? value.parent : value;
  const siblings = item.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(item) - 1];
  const ownComma = commaAfter(text, item);
  const rest = ownComma === undefined ? text : splice(text, ownComma, ownComma + 1);
  const start = beforeBlanks(text, item.offset);
  // What follows on the item's line must not move up into a line comment.
  const keepsBreak = text.slice(start, item.offset).includes("\n") && /^[ \t]*\S/.test(rest.slice(endOf(item)));
  const cut = splice(rest, keepsBreak ? item.offset : start, endOf(item));
  const comma = ownComma === undefined && previous ? commaAfter(text, previous) : undefined;
  return comma === undefined ? cut : splice(cut, comma, comma + 1);
}
