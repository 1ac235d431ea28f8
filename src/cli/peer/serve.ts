import { readFileSync } from "node:fs";
import { join } from "node:path";
import { listenForPeers } from "../../mcp-server/http/listen.ts";
import { listPeers } from "../../peers/registry.ts";
import { watchLog } from "../../store/audit/read.ts";
import { thisProcess } from "../../store/caller.ts";
import { errorMessage } from "../../store/errors.ts";
import { realPath } from "../../store/real-path.ts";
import { jsonLine, oneLine, print, printError } from "../output.ts";
import { requireWorkspace } from "../workspace.ts";

export interface ServeOptions {
  readonly host?: string;
  readonly port?: number;
  readonly allowHost?: readonly string[];
  readonly cert?: string;
  readonly key?: string;
  readonly json?: boolean;
}

export async function serve({ host, port, allowHost, cert, key, json }: ServeOptions): Promise<void> {
  const caller = thisProcess();
  const root = realPath(requireWorkspace(caller));
  const tls = cert && key ? { cert: readFileSync(cert), key: readFileSync(key) } : undefined;
  const { url } = await listenForPeers(
    { caller, root, hookProgram: join(__dirname, "hook.js") },
    { host, port, allowedHosts: allowHost, tls, onError: printError },
  );
  if (json) process.stdout.write(jsonLine({ url, pair: `${url}/v1/pair`, mcp: `${url}/mcp`, root }));
  else print(`Serving ${oneLine(root)}. Peers ask at ${url}/v1/pair, and find the tools at ${url}/mcp.`);

  const announced = new Set<string>();
  watchLog(caller, () => {
    try {
      for (const { id, name, address, state } of listPeers(caller, root)) {
        if (state !== "pending" || announced.size === announced.add(id).size) continue;
        printError(`"${name}" at ${address} asks to pair. If it shows you the code ${id}: belay peer approve ${id}`);
      }
    } catch (error) {
      printError(errorMessage(error));
    }
  });
}
