import { errorMessage } from "../store/errors.ts";
import { MAX_ARCHIVE_BYTES, tooLarge } from "./limits.ts";
import type { Progress } from "./progress.ts";

const TIME_LIMIT_MS = 120_000;
const MAX_REDIRECTS = 5;

/** Without the parts that may hold a token. */
export const publicAddress = ({ protocol, host, pathname }: URL): string => `${protocol}//${host}${pathname}`;

async function request(address: URL, signal: AbortSignal, redirects = 0): Promise<Response> {
  if (address.protocol !== "https:") throw new Error(`${publicAddress(address)} is not an https address.`);
  if (address.username || address.password) throw new Error("The address holds a password. Download the file first.");
  const response = await fetch(address, { redirect: "manual", signal }).catch((error: Error) => {
    throw new Error(`It could not be downloaded: ${errorMessage(error.cause ?? error)}.`);
  });
  if (response.ok) return response;
  await response.body?.cancel();
  const next = response.status < 400 && response.headers.get("location");
  if (!next) throw new Error(`The server answered ${response.status}.`);
  if (redirects === MAX_REDIRECTS) throw new Error(`It redirects more than ${MAX_REDIRECTS} times.`);
  return request(new URL(next, address), signal, redirects + 1);
}

/** Every redirect must be https too. */
export async function download(address: URL, progress?: Progress): Promise<Buffer> {
  const response = await request(address, AbortSignal.timeout(TIME_LIMIT_MS));
  const declared = Number(response.headers.get("content-length"));
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (Math.max(size, declared) > MAX_ARCHIVE_BYTES) throw tooLarge("The download", MAX_ARCHIVE_BYTES);
    chunks.push(chunk);
    progress?.("Downloading (KiB)", size >> 10, Math.max(size, declared) >> 10);
  }
  return Buffer.concat(chunks);
}
