// Registers the Jobs view and the access switch. The rest is loaded on use.
import * as vscode from "vscode";
import type { Job } from "../../bridge/record.ts";
import { watchedFolders, type Context } from "../context.ts";
import { Tree } from "../views/tree.ts";
import { accessItem } from "./access-item.ts";

/** A runner that died logs nothing, so a visible view also looks by itself. */
const POLL_MS = 2000;

export function jobs(context: Context): vscode.Disposable {
  const tree = new Tree<Job>("belay.jobs", async () =>
    (await import("./rows.ts")).jobRows(context.caller, watchedFolders()),
  );
  const timer = setInterval(() => tree.view.visible && tree.refresh(), POLL_MS);
  return vscode.Disposable.from(
    tree,
    accessItem(context),
    context.monitor.onLog(() => tree.refresh()),
    { dispose: () => clearInterval(timer) },
  );
}
