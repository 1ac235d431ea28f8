import { existsSync } from "node:fs";
import { registryPath } from "../../peers/registry.ts";
import { inBackground, type Context } from "../context.ts";
import { offerMcpServer } from "./provider.ts";

/** Until someone has asked to pair, this costs one `stat` for each change to the log. */
export function startPeers(context: Context): void {
  const { extension, caller, monitor, log } = context;
  const shown = new Set<string>();
  const look = (): void => {
    if (!existsSync(registryPath(caller))) return;
    inBackground(
      log,
      import("./pairing.ts").then(({ presentPairings }) => presentPairings(context, shown)),
    );
  };
  extension.subscriptions.push(offerMcpServer(context), monitor.onLog(look));
  look();
}
