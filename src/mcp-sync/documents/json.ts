// ~/.claude.json can hold megabytes of other state, so only the section of servers is ever made into a tree.
import { isDeepStrictEqual } from "node:util";
import { getNodeValue, type Node, visit } from "jsonc-parser";
import * as jsonc from "../../setup/jsonc.ts";
import { type Document, edited, type Entry, fieldOf, isEntry, plainData } from "./document.ts";

interface Span {
  readonly offset: number;
  readonly length: number;
}

interface Outline {
  root?: Span;
  /** The value that holds the servers. */
  section?: Span;
  /** The root's last value, which is all of it that appending looks at. */
  last?: Span;
}

/** Checks the whole text on the way. */
function locate(text: string, key: string): Outline {
  const found: Outline = {};
  const starts: number[] = [];
  let isWanted = false;
  const take = (offset: number, end: number): void => {
    if (starts.length > 1) return;
    found[starts.length === 0 ? "root" : "last"] = { offset, length: end - offset };
    if (starts.length > 0 && isWanted) found.section = found.last;
  };
  // Returning false would skip what is inside, but also hide its errors.
  const begin = (offset: number): void => void starts.push(offset);
  const end = (offset: number): void => take(starts.pop() ?? 0, offset + 1);
  const visitor = {
    onObjectBegin: begin,
    onArrayBegin: begin,
    onObjectEnd: end,
    onArrayEnd: end,
    onObjectProperty(name: string): void {
      if (starts.length === 1) isWanted = name === key;
    },
    onLiteralValue: (_value: unknown, offset: number, length: number) => take(offset, offset + length),
    onError(error: number, offset: number): never {
      throw jsonc.syntaxError(text, { error, offset });
    },
  };
  visit(text.replace(/^\uFEFF/, " "), visitor, { allowTrailingComma: true, allowEmptyContent: true });
  return found;
}

const parse = (piece: string): Node => jsonc.parseJsonc(piece) as Node;
const slice = (text: string, { offset, length }: Span): string => text.slice(offset, offset + length);

/** `piece` is one value after the indentation of its line, so an edit costs what that value's size does. */
function patch(piece: string, old: unknown, wanted: unknown, layout: jsonc.Layout): string {
  if (isDeepStrictEqual(old, wanted)) return piece;
  const indent = piece.slice(0, piece.length - piece.trimStart().length);
  const areLists = Array.isArray(old) && Array.isArray(wanted);
  if (!areLists && !(isEntry(old) && isEntry(wanted))) {
    return indent + JSON.stringify(wanted, undefined, layout.unit).replaceAll("\n", layout.lineEnd + indent);
  }
  const [before, after] = [old as Entry, wanted as Entry];
  const valuesOf = (node: Node): [string, Node][] =>
    (node.children ?? []).map((child, index) =>
      areLists ? [String(index), child] : [String(child.children?.[0]?.value), child.children?.[1] as Node],
    );
  const kept = [...new Map(valuesOf(parse(piece)))].filter(([key]) => Object.hasOwn(after, key));
  let text = patchValues(piece, kept, before, after, layout);
  const isStale = ([key]: [string, Node]): boolean => !Object.hasOwn(after, key);
  for (let stale; (stale = valuesOf(parse(text)).findLast(isStale));) text = jsonc.removeNode(text, stale[1]);
  const added = Object.entries(after)
    .filter(([key]) => !Object.hasOwn(before, key))
    .map(([key, value]) => [areLists ? undefined : key, value] as const);
  if (added.length > 0) return jsonc.appendAll(text, parse(text), added, layout);
  return text.replace(/^([ \t]*[[{])\s+([\]}])$/, "$1$2");
}

function patchSpan(text: string, span: Span, old: unknown, wanted: unknown, layout: jsonc.Layout): string {
  const indent = jsonc.indentAt(text, span.offset);
  return patch(indent + slice(text, span), old, wanted, layout).slice(indent.length);
}

function patchValues(text: string, values: [string, Node][], old: Entry, wanted: Entry, layout: jsonc.Layout): string {
  let [result, at] = ["", 0];
  for (const [key, node] of values.toSorted(([, one], [, other]) => one.offset - other.offset)) {
    result += text.slice(at, node.offset) + patchSpan(text, node, fieldOf(old, key), fieldOf(wanted, key), layout);
    at = node.offset + node.length;
  }
  return result + text.slice(at);
}

export function openJson(text: string, key: string): Document {
  const { root, section, last } = locate(text, key);
  const refuse = (span: Span, what: string): never => {
    throw new Error(`line ${jsonc.lineAt(text, span.offset)} should start ${what}`);
  };
  if (root && text[root.offset] !== "{") refuse(root, "an object");
  const value = section ? plainData(getNodeValue(parse(slice(text, section)))) : null;
  if (section && value !== null && !isEntry(value)) refuse(section, `an object of servers by name, for "${key}"`);
  const servers = new Map(Object.entries(value ?? {}));
  const sectionEnd = section ? section.offset + section.length : text.length;
  return {
    servers,
    hasSection: section !== undefined,
    span: { start: section?.offset ?? (last ? last.offset + last.length : 0), end: sectionEnd },
    edit(edits, { dropEmptySection } = {}) {
      const wanted = edited(servers, edits);
      const layout = jsonc.layoutOf(text);
      if (section) {
        const patched = patchSpan(text, section, value, wanted, layout);
        const result = text.slice(0, section.offset) + patched + text.slice(sectionEnd);
        if (!dropEmptySection || patched !== "{}") return result;
        return jsonc.removeNode(result, jsonc.childOf(parse(result), key) as Node);
      }
      if (Object.keys(wanted).length === 0) return text;
      const children: Node[] = last ? [{ type: "property", ...last }] : [];
      if (root) return jsonc.appendAll(text, { type: "object", ...root, children }, [[key, wanted]], layout);
      const gap = /(?:^\uFEFF?|\n)$/.test(text) ? "" : layout.lineEnd;
      return text + gap + `${JSON.stringify({ [key]: wanted }, undefined, 2)}\n`.replaceAll("\n", layout.lineEnd);
    },
  };
}
