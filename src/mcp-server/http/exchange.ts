import type { IncomingMessage, ServerResponse } from "node:http";

/** Thrown to end a request. Its message is for the client. */
export class Refusal extends Error {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;

  constructor(status: number, message: string, headers: Readonly<Record<string, string>> = {}) {
    super(message);
    this.status = status;
    this.headers = headers;
  }
}

export function reply(response: ServerResponse, status: number, body: object, headers = {}): void {
  response.writeHead(status, { "content-type": "application/json", "cache-control": "no-store", ...headers });
  response.end(JSON.stringify(body));
}

export async function readJson(request: IncomingMessage, mostKib: number): Promise<unknown> {
  // A web page cannot send this type to another origin without asking first.
  if (!/^application\/json\s*(?:;|$)/i.test(request.headers["content-type"] ?? "")) {
    throw new Refusal(415, "Send Content-Type: application/json.");
  }
  const tooLarge = new Refusal(413, `The body is larger than the limit of ${mostKib} KiB.`);
  if (Number(request.headers["content-length"]) > mostKib * 1024) throw tooLarge;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > mostKib * 1024) throw tooLarge;
    chunks.push(chunk);
  }
  try {
    return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
  } catch {
    throw new Refusal(400, "The body is not valid JSON.");
  }
}
