import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import type { Owner } from "../setup/index.ts";

/** This editor as one of the owners of the hooks. The folder that holds its extensions outlasts their updates. */
export const editorAsOwner = (extensionPath: string): Owner => ({
  id: `editor:${realpathSync(dirname(extensionPath))}`,
  version: manifest.version,
  bundle: join(extensionPath, "dist"),
  runtime: process.execPath,
  electron: "electron" in process.versions,
});
