import * as vscode from "vscode";
import { once } from "../engine/remember.ts";
import { thisProcess } from "../store/caller.ts";
import { registerCommands } from "./commands.ts";
import { inBackground, openFolders, type Context } from "./context.ts";
import { jobs } from "./jobs/index.ts";
import { lossNotice } from "./loss-notice.ts";
import { mcpSync } from "./mcp/index.ts";
import { memoryView } from "./memory/view.ts";
import { followModes } from "./modes.ts";
import { Monitor } from "./monitor.ts";
import { ReviewPanel } from "./panel/review-panel.ts";
import { recoverPlugins } from "./plugins/index.ts";
import { presentRequests } from "./requests.ts";
import { statusBar } from "./status-bar.ts";
import { ActivityView } from "./views/activity.ts";
import { agentsView } from "./views/agents.ts";
import { permissionsView } from "./views/permissions.ts";

export function activate(extension: vscode.ExtensionContext): void {
  const caller = thisProcess();
  const log = vscode.window.createOutputChannel("Belay", { log: true });
  const redactor = async () => (await import("../store/redact/redactor.ts")).loadRedactor(caller, openFolders());
  const panel = new ReviewPanel(extension.extensionUri, log, redactor);
  const monitor = new Monitor(caller, log);
  const context: Context = { extension, caller, log, panel, monitor };
  const activity = new ActivityView(context);
  const scanning = once(async () => (await import("./scan/index.ts")).startScanning(context));

  // Whatever touches the disk waits until activation is over.
  const starting = setTimeout(() => {
    monitor.start();
    inBackground(log, recoverPlugins(context));
    inBackground(
      log,
      import("./loop/progress.ts").then(({ followLoops }) => followLoops(context)),
    );
    inBackground(
      log,
      import("./peers/index.ts").then(({ startPeers }) => startPeers(context)),
    );
    inBackground(log, scanning());
    inBackground(
      log,
      import("./hooks.ts").then(({ keepRuntimeCurrent }) => keepRuntimeCurrent(context)),
    );
  });

  extension.subscriptions.push(
    { dispose: () => clearTimeout(starting) },
    monitor,
    panel,
    activity,
    agentsView(context),
    permissionsView(context),
    memoryView(context),
    statusBar(context),
    jobs(context),
    mcpSync(context),
    lossNotice(context),
    presentRequests(context),
    followModes(context),
    registerCommands(context, activity, scanning),
    log,
  );
}
