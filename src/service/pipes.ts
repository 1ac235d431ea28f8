import { execFileSync } from "node:child_process";
import { constants, mkdtempSync, openSync, writeSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import { FREE_LINES, LINES, REQUEST_FIELDS } from "./protocol.ts";

export type Respond = (fields: readonly Buffer[], reply: (text: string) => void) => void;

/** Held open both ways, so that a pipe outlives each launcher, and ends for them the moment this process does. */
const hold = (path: string): number => openSync(path, constants.O_RDWR | constants.O_NONBLOCK);

function listen(folder: string, name: string, respond: Respond): void {
  const replies = new Socket({ fd: hold(join(folder, `${name}.reply`)), readable: false });
  const reply = (text: string): void => void replies.write(text);
  let fields: Buffer[] = [];
  let pieces: Buffer[] = [];
  new Socket({ fd: hold(join(folder, `${name}.request`)), writable: false }).on("data", (chunk: Buffer) => {
    let start = 0;
    for (let end; (end = chunk.indexOf(0, start)) >= 0; start = end + 1) {
      fields.push(Buffer.concat([...pieces, chunk.subarray(start, end)]));
      pieces = [];
      if (fields.length < REQUEST_FIELDS) continue;
      respond(fields, reply);
      fields = [];
    }
    if (start < chunk.length) pieces.push(chunk.subarray(start));
  });
}

/** Makes a new folder of pipes in `parent`, hands each request on them to `respond`, and gives the folder. */
export function openPipes(parent: string, respond: Respond): string {
  const folder = mkdtempSync(join(parent, `${process.pid}-`));
  const names = Array.from(LINES).flatMap((line) => [`${line}.request`, `${line}.reply`]);
  execFileSync("mkfifo", ["-m", "600", FREE_LINES, ...names], { cwd: folder, stdio: "pipe" });
  for (const line of LINES) listen(folder, line, respond);
  writeSync(hold(join(folder, FREE_LINES)), LINES.replace(/./g, "$&\n"));
  return folder;
}
