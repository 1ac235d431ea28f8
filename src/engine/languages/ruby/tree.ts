import treeSitter from "@vscode/tree-sitter-wasm";
import type { Syntax } from "../model/syntax.ts";
import { grammar, runtime } from "./grammar.ts";

const { Language, Parser } = treeSitter;

async function load(): Promise<treeSitter.Parser> {
  const options = { wasmBinary: runtime, locateFile: (name: string): string => name };
  await Parser.init(options);
  const language = await Language.load(grammar);
  return new Parser().setLanguage(language);
}

const parser = load();

/** The tree as plain objects, without comments. Punctuation has a type that starts with a quote. */
export async function treeOf(source: string): Promise<Syntax> {
  const root: Syntax = { type: "", text: source, from: 0, children: [] };
  const tree = (await parser).parse(source);
  if (!tree) return root;
  const cursor = tree.walk();
  const open = [root];
  do {
    const { nodeType, nodeIsNamed, startIndex: from, endIndex: to, currentFieldName } = cursor;
    const type = nodeIsNamed ? nodeType : `'${nodeType}`;
    const node = { type, text: source.slice(from, to), from, children: [], field: currentFieldName ?? undefined };
    if (type !== "comment") open.at(-1)?.children.push(node);
    if (cursor.gotoFirstChild()) open.push(node);
    else while (!cursor.gotoNextSibling() && open.pop()) cursor.gotoParent();
  } while (open.length > 0);
  cursor.delete();
  tree.delete();
  return root.children[0] ?? root;
}

/** A node's children other than punctuation and keywords. */
export const namedIn = (node: Syntax | undefined): Syntax[] =>
  node?.children.filter((part) => part.type[0] !== "'") ?? [];
