import { once } from "node:events";
import { createServer as createHttpServer, type IncomingMessage, type RequestListener } from "node:http";
import { createServer as createHttpsServer } from "node:https";
import { isIPv6, type AddressInfo } from "node:net";
import { log } from "../../guard/log.ts";
import { isRestricted } from "../../guard/windows.ts";
import { errorCode, errorMessage } from "../../store/errors.ts";
import { validateHostHeader } from "../sdk.ts";
import type { Site } from "../tool.ts";
import { Refusal, reply } from "./exchange.ts";
import { routes } from "./routes.ts";

const DEFAULT_PORT = 18770;
const LOOPBACK = /^(?:localhost|127(?:\.\d{1,3}){3}|::1)$/i;
const MOST_CONNECTIONS = 128;
const TIME_LIMITS = { headersTimeout: 10_000, requestTimeout: 30_000, connectionsCheckingInterval: 5000 };

export interface ListenOptions {
  /** By default 127.0.0.1. Any address but a loopback one needs `tls`. */
  readonly host?: string;
  /** 0 takes any free port. */
  readonly port?: number;
  /** Further names by which peers reach this machine. */
  readonly allowedHosts?: readonly string[];
  readonly tls?: { readonly cert: Buffer; readonly key: Buffer };
  /** Hears of failures that a peer is told nothing about. */
  readonly onError: (message: string) => void;
}

export interface Listener {
  /** Without a path. */
  readonly url: string;
  close(): Promise<void>;
}

const inUrl = (host: string): string => (isIPv6(host) ? `[${host}]` : host.toLowerCase());

/** A web page can reach loopback too: under a name that it points there, or by a plain cross-origin request. */
function checkSender({ headers }: IncomingMessage, scheme: string, names: string[]): void {
  if (!validateHostHeader(headers.host, names).ok) throw new Refusal(403, "The Host header is not allowed.");
  if (headers.origin !== undefined && headers.origin !== `${scheme}://${headers.host}`) {
    throw new Refusal(403, "The Origin header is not allowed.");
  }
}

/** Serves one workspace's tools to its paired peers. Nothing listens until the person calls for this. */
export async function listenForPeers(site: Site, options: ListenOptions): Promise<Listener> {
  const { caller, root } = site;
  const { host = "127.0.0.1", port = DEFAULT_PORT, allowedHosts = [], tls, onError } = options;
  if (!LOOPBACK.test(host) && !tls) {
    throw new Error(`Tokens would cross the network in clear. To listen on "${host}", give --cert and --key.`);
  }
  if (isRestricted(caller, root)) throw new Error("Peers cannot be served while the folder is in Restricted Mode.");
  const scheme = tls ? "https" : "http";
  const names = ["localhost", "127.0.0.1", "::1", host, ...allowedHosts].map(inUrl);
  const route = routes(site);

  const answer: RequestListener = (request, response) => {
    Promise.resolve()
      .then(() => checkSender(request, scheme, names))
      .then(() => route(request, response))
      .catch((error: unknown) => {
        if (!(error instanceof Refusal)) onError(errorMessage(error));
        const { status, message, headers } =
          error instanceof Refusal ? error : new Refusal(500, "Belay could not answer.");
        if (response.headersSent) return response.destroy();
        // What is left of the body is dropped as it comes. Closing on it instead would cost the client our answer.
        request.resume();
        return reply(response, status, { error: message }, headers);
      });
  };

  const server = tls ? createHttpsServer({ ...TIME_LIMITS, ...tls }, answer) : createHttpServer(TIME_LIMITS, answer);
  server.maxConnections = MOST_CONNECTIONS;
  await once(server.listen(port, host), "listening").catch((cause: unknown) => {
    const why = errorCode(cause) === "EADDRINUSE" ? "the port is in use. Choose another" : errorMessage(cause);
    throw new Error(`Belay cannot listen on ${inUrl(host)}:${port}: ${why}.`, { cause });
  });
  server.on("error", (error) => onError(error.message));
  const url = `${scheme}://${inUrl(host)}:${(server.address() as AddressInfo).port}`;
  await log(caller, { kind: "peer", outcome: "done", summary: `Listening for peers at ${url}`, workspace: root });
  return {
    url,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}
