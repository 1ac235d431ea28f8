import { resolve } from "node:path";
import type { Plugin } from "esbuild";

export const SDK_SOURCE = "src/mcp-server/sdk.ts";
export const SDK_FILE = "mcp-sdk.cjs";

/** Leaves the MCP SDK out of a bundle, which then loads the one shared copy beside it, and only when it serves. */
export const separateSdk: Plugin = {
  name: "separate-sdk",
  setup(build) {
    build.onResolve({ filter: /\/sdk\.ts$/ }, ({ path, resolveDir, kind }) =>
      kind !== "entry-point" && resolve(resolveDir, path) === resolve(SDK_SOURCE)
        ? { path: `./${SDK_FILE}`, external: true }
        : undefined,
    );
  },
};
