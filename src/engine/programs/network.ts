import { join, nameOf } from "../paths.ts";
import type { Program, Programs, Step } from "../step.ts";
import { derive, EMPTY, UNKNOWN, type Stream } from "../text.ts";
import { readOperand, send, traceOperand, writeOperand } from "./file-io.ts";
import { named, namesIn } from "./names.ts";
import { parseOptions } from "./options.ts";

const DOWNLOAD: Stream = { text: UNKNOWN, origin: "network" };
const CURL_BODY = namesIn("d F data data-raw data-binary data-ascii data-urlencode form json");
const CURL = {
  valued: [
    ...CURL_BODY,
    ...namesIn("o T H X u A b c e m w x K E D r output output-dir upload-file header request user url"),
  ],
};

const fileNameOf = (url: string): string => nameOf(url.replace(/[?#].*/s, ""));

/** A key in a header is handed to the service that it is for. Text in a body or an address is sent. */
const sendArguments = (args: readonly string[], step: Step): void =>
  send(
    derive(
      "",
      args.map((arg) => step.traits(arg)),
    ),
    step,
  );

const curl: Program = (args, step) => {
  const options = parseOptions(args, CURL);
  const bodies = options.values(...CURL_BODY);
  const urls = [...options.operands, ...options.values("url")];
  const attached = bodies.flatMap((body) => /^(?:[\w.-]*=?@|[\w.-]+=<)"?([^;"]+)/.exec(body)?.[1] ?? []);
  for (const file of [...attached, ...options.values("T", "upload-file")]) send(traceOperand(file, step), step);
  sendArguments([...bodies, ...urls], step);
  const local = urls.flatMap((url) => /^file:(?:\/\/(?:localhost)?)?(.*)/is.exec(url)?.[1] ?? [])[0];
  const content = local === undefined ? DOWNLOAD : readOperand(local, step);
  const files = options.has("O", "remote-name") ? urls.map(fileNameOf) : options.values("o", "output");
  const folder = options.value("output-dir");
  for (const file of files.filter((name) => name !== "-" && name !== "")) {
    writeOperand(folder === undefined ? file : join(folder, file), content, step, "replace");
  }
  return files.length === 0 || files.includes("-") ? content : undefined;
};

const wget: Program = (args, step) => {
  const options = parseOptions(args, {
    valued: namesIn("O P o t T U output-document directory-prefix header post-file body-file post-data body-data"),
  });
  for (const file of options.values("post-file", "body-file")) send(traceOperand(file, step), step);
  sendArguments([...options.values("post-data", "body-data"), ...options.operands], step);
  const output = options.value("O", "output-document");
  if (output === "-" || output === "/dev/stdout") return DOWNLOAD;
  if (output !== undefined) writeOperand(output, DOWNLOAD, step, "replace");
  for (const url of output === undefined ? options.operands : []) {
    const file = join(options.value("P", "directory-prefix") ?? ".", fileNameOf(url) || "index.html");
    // It picks another name rather than overwrite.
    if (!step.files.type(step.resolve(file))) writeOperand(file, DOWNLOAD, step, "replace");
  }
  return EMPTY;
};

const httpie: Program = (args, step) => {
  for (const arg of args) {
    const file = /^[\w.-]*(?::?=)?@(.+)/s.exec(arg)?.[1];
    if (file !== undefined) send(traceOperand(file, step), step);
  }
  send(step.stdin, step);
  return DOWNLOAD;
};

const socket: Program = (args, step) => {
  send(step.stdin, step);
  sendArguments(args, step);
  const runs = args.some(
    (arg, at) => /^(?:exec|system):/i.test(arg) || (/^-[ec]$/.test(arg) && args[at + 1]?.endsWith("sh")),
  );
  if (runs) step.admit(DOWNLOAD);
  return DOWNLOAD;
};

const mail: Program = (args, step) => {
  for (const file of parseOptions(args, { valued: ["a", "A", "s"] }).values("a", "A"))
    send(traceOperand(file, step), step);
  send(step.stdin, step);
};

export const networkPrograms: Programs = {
  ...named("curl curlie", curl),
  wget,
  ...named("http https xh xhs", httpie),
  ...named("nc ncat netcat socat telnet", socket),
  // Every program can read the clipboard, and many systems pass it to other devices.
  ...named<Program>("pbcopy wl-copy xclip xsel clip", (_, step) => send(step.stdin, step)),
  ...named("mail mailx sendmail mutt", mail),
};
