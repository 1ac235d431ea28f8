// TOML can spell one table as headers, dotted keys or inline, in any mix. Each edit is a splice at the place where the
// file itself keeps that value.
import { isDeepStrictEqual } from "node:util";
import { type AST, getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { indentAt, lineEndOf } from "../../setup/jsonc.ts";
import { type Entry, fieldOf, isEntry } from "./document.ts";
import { dottedKey, inline, pairs } from "./toml-text.ts";

type Path = readonly string[];

/** A header or a `key = value`, with the path of the table that it stands in. */
export interface Statement {
  readonly node: AST.TOMLTable | AST.TOMLKeyValue;
  readonly path: Path;
  readonly table: Path;
}

const keysOf = ({ key }: Statement["node"]): Path => getStaticTOMLValue(key);
const pairsIn = (body: readonly AST.TOMLKeyValue[], table: Path): Statement[] =>
  body.map((node) => ({ node, table, path: [...table, ...keysOf(node)] }));

export function statementsOf(text: string): Statement[] {
  const [top] = parseTOML(text.replace(/^\uFEFF/, " "), { tomlVersion: "1.1" }).body;
  return top.body.flatMap((node) => {
    if (node.type === "TOMLKeyValue") return pairsIn([node], []);
    const path = keysOf(node);
    return [{ node, path, table: path }, ...pairsIn(node.body, path)];
  });
}

export class Splicer {
  readonly #text: string;
  readonly #lineEnd: string;
  readonly #splices: { from: number; to: number; put: string }[] = [];
  readonly #newTables: string[][] = [];

  constructor(text: string) {
    this.#text = text;
    this.#lineEnd = lineEndOf(text);
  }

  /** `own` holds the statements at or below the path. */
  patch(path: Path, own: readonly Statement[], old: unknown, wanted: unknown): void {
    if (isDeepStrictEqual(old, wanted)) return;
    const exact = own.find((statement) => statement.path.length === path.length)?.node;
    if (exact?.type === "TOMLKeyValue") return this.#patchValue(exact.value, old, wanted);
    const [before, after] = [old as Entry, wanted as Entry];
    const groups = Map.groupBy(own, (statement) => statement.path[path.length]);
    const added: [string, unknown][] = [];
    for (const key of Object.keys({ ...before, ...after })) {
      const [was, now, statements = []] = [fieldOf(before, key), fieldOf(after, key), groups.get(key)];
      const hasValue = statements.some((it) => it.node.type === "TOMLKeyValue" && it.path.length === path.length + 1);
      const staysTable = isEntry(was) && isEntry(now) && Object.keys(now).length > 0;
      if (isDeepStrictEqual(was, now)) continue;
      if (now !== undefined && (hasValue || staysTable)) {
        this.patch([...path, key], statements, was, now);
        continue;
      }
      for (const { node } of statements) this.#cut(node);
      if (now !== undefined) added.push([key, now]);
    }
    if (added.length > 0) this.#add(path, own, Object.fromEntries(added));
  }

  result(): string {
    let [result, at] = ["", 0];
    for (const { from, to, put } of this.#splices.toSorted(
      (one, other) => one.from - other.from || one.to - other.to,
    )) {
      result += this.#text.slice(at, from) + put;
      at = to;
    }
    result += this.#text.slice(at);
    if (this.#newTables.length === 0) return result;
    const tables = this.#newTables.map((lines) => lines.join(this.#lineEnd)).join(this.#lineEnd.repeat(2));
    if (/^\uFEFF?$/.test(result)) return result + tables + this.#lineEnd;
    return result.endsWith("\n")
      ? result + this.#lineEnd + tables + this.#lineEnd
      : result + this.#lineEnd.repeat(2) + tables;
  }

  #patchValue(node: AST.TOMLContentNode, old: unknown, wanted: unknown): void {
    if (isDeepStrictEqual(old, wanted)) return;
    if (node.type === "TOMLInlineTable" && isEntry(old) && isEntry(wanted)) return this.#patchInline(node, old, wanted);
    if (node.type === "TOMLArray" && Array.isArray(old) && Array.isArray(wanted)) {
      const kept = node.elements.slice(0, wanted.length);
      kept.forEach((element, index) => this.#patchValue(element, old[index], wanted[index]));
      return this.#resize(node, node.elements, kept, wanted.slice(old.length).map(inline));
    }
    this.#put(...node.range, inline(wanted));
  }

  #patchInline(node: AST.TOMLInlineTable, old: Entry, wanted: Entry): void {
    const keyOf = (item: AST.TOMLKeyValue): string => keysOf(item)[0] ?? "";
    // A changed table of dotted keys is written anew.
    const kept = node.body.filter((item) => {
      const now = fieldOf(wanted, keyOf(item));
      return now !== undefined && (keysOf(item).length === 1 || isDeepStrictEqual(fieldOf(old, keyOf(item)), now));
    });
    for (const item of kept) this.#patchValue(item.value, fieldOf(old, keyOf(item)), fieldOf(wanted, keyOf(item)));
    const present = new Set(kept.map(keyOf));
    this.#resize(
      node,
      node.body,
      kept,
      pairs(Object.fromEntries(Object.entries(wanted).filter(([key]) => !present.has(key)))),
    );
  }

  /** Cuts items of an array or inline table with their commas, and adds others after the last one kept. */
  #resize(
    container: AST.TOMLNode,
    items: readonly AST.TOMLNode[],
    kept: readonly AST.TOMLNode[],
    added: string[],
  ): void {
    const commaAfter = ({ range: [, end] }: AST.TOMLNode): number | undefined => {
      const gap = /^(?:\s|#[^\n]*\n)*,/.exec(this.#text.slice(end, container.range[1]));
      return gap ? end + gap[0].length - 1 : undefined;
    };
    const last = kept.at(-1);
    const hasTrailingComma = items.length > 0 && commaAfter(items.at(-1) ?? container) !== undefined;
    for (const item of items) {
      const isKept = kept.includes(item);
      const comma = !isKept || (item === last && !hasTrailingComma) ? commaAfter(item) : undefined;
      if (!isKept) this.#put(this.#beforeBlanks(item.range[0]), item.range[1]);
      if (comma !== undefined) this.#put(comma, comma + 1);
    }
    const at = last?.range[1] ?? container.range[0] + 1;
    if (added.length > 0) this.#put(at, at, (last ? ", " : "") + added.join(", "));
  }

  #add(path: Path, own: readonly Statement[], entry: Entry): void {
    if (path.length === 1) {
      for (const [name, server] of Object.entries(entry)) this.#addTable([...path, name], server as Entry);
      return;
    }
    const anchor = own.findLast(({ table }) => table.length <= path.length);
    if (!anchor) return this.#addTable(path, entry);
    const start = anchor.node.range[0];
    const end = this.#endOfLine(this.#endOf(anchor.node));
    const lead = this.#lineEnd + indentAt(this.#text, start);
    this.#put(
      end,
      end,
      pairs(entry, path.slice(anchor.table.length))
        .map((line) => lead + line)
        .join(""),
    );
  }

  #addTable(path: Path, entry: Entry): void {
    this.#newTables.push([`[${dottedKey(path)}]`, ...pairs(entry)]);
  }

  /** A statement goes with its line, and a header with the empty line above it. A comment on its line stays. */
  #cut(node: Statement["node"]): void {
    const [start, end] = [node.range[0], this.#endOf(node)];
    if (this.#text.slice(end, this.#endOfLine(end)).trim() !== "") return this.#put(start, end);
    const lineStart = this.#beforeBlanks(start);
    const breaks = node.type === "TOMLTable" ? /(?:\r?\n){0,2}$/ : /(?:\r?\n)?$/;
    const above = breaks.exec(this.#text.slice(Math.max(0, lineStart - 4), lineStart))?.[0] ?? "";
    this.#put(lineStart - above.length, this.#endOfLine(end));
  }

  /** A table's own range takes in its body. */
  #endOf(node: Statement["node"]): number {
    if (node.type === "TOMLKeyValue") return node.range[1];
    return this.#text.indexOf("]", node.key.range[1]) + (node.kind === "array" ? 2 : 1);
  }

  #endOfLine(offset: number): number {
    const end = this.#text.indexOf("\n", offset);
    return end < 0 ? this.#text.length : end - Number(this.#text[end - 1] === "\r");
  }

  #beforeBlanks(offset: number): number {
    while (/[ \t]/.test(this.#text.charAt(offset - 1))) offset--;
    return offset;
  }

  #put(from: number, to: number, put = ""): void {
    this.#splices.push({ from, to, put });
  }
}
