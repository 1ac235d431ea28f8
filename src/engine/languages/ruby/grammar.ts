// A bundle holds these files itself: scripts/embed-grammar.ts replaces this module.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const read = (name: string): Uint8Array =>
  readFileSync(createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/${name}.wasm`));

export const runtime = read("tree-sitter");
export const grammar = read("tree-sitter-ruby");
