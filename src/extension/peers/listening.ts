import * as vscode from "vscode";
import { inBackground, tell, type Context } from "../context.ts";

/** By workspace root. Nothing is remembered: a new window listens only when the person says so again. */
export const listeners = new Map<string, { readonly url: string } & vscode.Disposable>();

export async function startListening({ caller, extension, log }: Context, root: string): Promise<void> {
  if (!vscode.workspace.isTrusted) throw new Error("Peers cannot be served in Restricted Mode.");
  const { listenForPeers } = await import("../../mcp-server/http/listen.ts");
  const port = vscode.workspace.getConfiguration("belay").get<number>("peerPort");
  const listener = await listenForPeers(
    { caller, root, hookProgram: extension.asAbsolutePath("dist/hook.js") },
    { port, onError: (message) => log.error(message) },
  );
  const { url } = listener;
  const item = vscode.window.createStatusBarItem("peers", vscode.StatusBarAlignment.Left);
  Object.assign(item, {
    name: "Belay Peers",
    text: "$(broadcast) Peers",
    tooltip: `Belay listens at ${url}`,
    command: "belay.managePeers",
  });
  item.show();
  const running = {
    url,
    dispose() {
      if (listeners.get(root) !== running) return;
      listeners.delete(root);
      item.dispose();
      inBackground(log, listener.close());
    },
  };
  listeners.set(root, running);
  extension.subscriptions.push(running);
  tell("Information", `Peers can ask to pair at ${url}/v1/pair`);
}
