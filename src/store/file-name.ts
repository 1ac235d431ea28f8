import { sha256 } from "./hash.ts";

const LONGEST_SPELLED_OUT = 64;

/** A name that is safe on every system, for an id that a host chose. Hashing would load `node:crypto`, which is slow. */
export const fileNameFor = (id: string): string =>
  Buffer.byteLength(id) <= LONGEST_SPELLED_OUT ? Buffer.from(id).toString("hex") : `x${sha256(id)}`;
