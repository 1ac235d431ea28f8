import { brotliCompressSync, constants } from "node:zlib";
import type { Plugin } from "esbuild";
import * as files from "../src/engine/languages/ruby/grammar.ts";

const params = { [constants.BROTLI_PARAM_QUALITY]: 6 };

const embedded = Object.entries(files).map(([name, bytes]) => {
  const packed = brotliCompressSync(bytes, { params }).toString("base64");
  return `export const ${name} = brotliDecompressSync(Buffer.from("${packed}", "base64"));`;
});

/** Puts the Ruby parser's WebAssembly into the bundle, so that a copy of that one file works anywhere. */
export const embedGrammar: Plugin = {
  name: "embed-grammar",
  setup(build) {
    const contents = ['import { brotliDecompressSync } from "node:zlib";', ...embedded].join("\n");
    build.onLoad({ filter: /[\\/]ruby[\\/]grammar\.ts$/ }, () => ({ contents }));
  },
};
