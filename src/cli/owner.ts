import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import type { Owner } from "../setup/index.ts";

export const thisPackage = (): Owner => ({
  id: "npm",
  version: manifest.version,
  bundle: dirname(realpathSync(process.argv[1] ?? "")),
  runtime: process.execPath,
  electron: "electron" in process.versions,
});
