import type { IncomingMessage, ServerResponse } from "node:http";
import * as z from "zod/mini";
import * as pairing from "../../peers/pairing.ts";
import { createMcpHandler, toNodeHandler } from "../sdk.ts";
import { createServer } from "../server.ts";
import type { Site } from "../tool.ts";
import { readJson, Refusal, reply } from "./exchange.ts";
import { rateLimit } from "./rate.ts";

const CALL_KIB = 1024;
const PAIRING_KIB = 4;
const PEER_REQUESTS_A_MINUTE = 600;
const STRANGER_REQUESTS_A_MINUTE = 60;

const pairingSchema = z.union([z.object({ claim: z.string() }), z.object({ name: z.string() })]);

const tokenReply = ({ token, peer }: pairing.Issued): object => ({
  status: "trusted",
  token,
  tier: peer.tier,
  expiresAt: new Date(peer.expiresAt).toISOString(),
});

const unauthorised = (): Refusal =>
  new Refusal(401, "Send a valid token as Authorization: Bearer. Ask for one at /v1/pair.", {
    "www-authenticate": "Bearer",
  });

async function pair({ caller, root }: Site, request: IncomingMessage): Promise<[status: number, body: object]> {
  const { data } = pairingSchema.safeParse(await readJson(request, PAIRING_KIB));
  if (!data) throw new Refusal(400, 'Send {"name": …} to ask, and then {"claim": …} to collect the token.');
  if ("name" in data) {
    if (!pairing.isPeerName(data.name)) throw new Refusal(400, pairing.NAME_RULE);
    const asked = await pairing.requestPairing(caller, root, data.name, request.socket.remoteAddress ?? "unknown");
    if (!asked) throw new Refusal(429, "Too many requests already wait for the person.");
    return [202, { status: "pending", ...asked }];
  }
  const answer = await pairing.collectToken(caller, root, data.claim);
  if (answer === undefined) throw new Refusal(404, "The claim is unknown, expired or used.");
  if (typeof answer === "string") return [answer === "pending" ? 202 : 403, { status: answer }];
  return [200, tokenReply(answer)];
}

/** Answers a request whose Host and Origin have been checked. Throws a `Refusal` to refuse it. */
export function routes(site: Site): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  const { caller, root } = site;
  const peerWait = rateLimit(PEER_REQUESTS_A_MINUTE);
  const strangerWait = rateLimit(STRANGER_REQUESTS_A_MINUTE);
  // Each request stands alone, so no session or stream outlasts its token.
  const serveMcp = toNodeHandler(
    createMcpHandler(({ authInfo }) => createServer({ ...site, token: authInfo?.token ?? "" }), {
      maxSubscriptions: 0,
    }),
  );

  return async (request, response) => {
    const token = /^Bearer +([0-9a-f]{64})$/i.exec(request.headers.authorization ?? "")?.[1] ?? "";
    const peer = token ? pairing.authenticate(caller, root, token) : undefined;
    // Counted apart, so that a stranger at the same address cannot use up a peer's share.
    const wait = peer ? peerWait(peer.id) : strangerWait(request.socket.remoteAddress ?? "");
    if (wait > 0) throw new Refusal(429, "Too many requests.", { "retry-after": String(wait) });

    const path = request.url?.split("?")[0];
    if (path !== "/v1/pair" && !peer) throw unauthorised();
    if (request.method !== "POST") throw new Refusal(405, "Use POST.", { allow: "POST" });
    if (path === "/v1/pair") return reply(response, ...(await pair(site, request)));
    if (path === "/v1/rotate") {
      const issued = await pairing.rotateOwnToken(caller, root, token);
      if (!issued) throw unauthorised();
      return reply(response, 200, tokenReply(issued));
    }
    if (path !== "/mcp") throw new Refusal(404, "The tools are at /mcp.");
    const body = await readJson(request, CALL_KIB);
    if (Array.isArray(body)) throw new Refusal(400, "Send one message at a time.");
    await serveMcp(Object.assign(request, { auth: { token, clientId: peer?.id ?? "", scopes: [] } }), response, body);
  };
}
