// What a program does beyond its own process: other programs and the network.
import { send as sendOut } from "../../programs/file-io.ts";
import type { StepChanges } from "../../step.ts";
import { hasTraits, isKnown, type Stream, UNKNOWN } from "../../text.ts";
import { locate } from "./disk.ts";
import { type Call, type Native, option } from "./language.ts";
import type { Process } from "./process.ts";
import { flatten, fromStream, isAbsent, known, list, madeFrom, text, type Text, toText, traitsOf } from "./values.ts";
import type { Value } from "./values.ts";

export const DOWNLOAD: Text = text(UNKNOWN, { origin: "network" });

/** The folder, input and environment that the options of a call give to a child. */
export function childOptions(call: Call, folderOption = "cwd"): StepChanges {
  const [cwd, input, env] = [option(call, folderOption), option(call, "input"), option(call, "env")];
  const { process } = call;
  const variables = env?.kind === "fields" ? [...env.fields] : [];
  return {
    cwd: cwd && !isAbsent(cwd) ? process.start.files.real(locate(process, toText(cwd))) : undefined,
    stdin: input && toText(input),
    env: Object.fromEntries(variables.map(([name, value]) => [name, toText(value).text])),
  };
}

export async function spawn(process: Process, values: readonly Value[], changes: StepChanges = {}): Promise<Text> {
  const words = flatten(values).map(toText);
  const argv = words.map((word) => word.text);
  if (argv.length === 0 || (process.isGuessing && !argv.every(isKnown))) return text(UNKNOWN);
  process.close();
  const traits = new Map(words.filter(hasTraits).map((word) => [word.text, word]));
  return fromStream(await process.step.with({ captured: true, traits, ...changes }).run(argv));
}

/** Hands a line to the system's shell. */
export async function shell(process: Process, line: Stream, changes: StepChanges = {}): Promise<Text> {
  if (process.isGuessing && !isKnown(line.text) && !line.origin) return text(UNKNOWN);
  process.close();
  const step = process.step.with({ captured: true, nested: true, ...changes });
  const isWindows = step.situation.platform === "win32" && step.remote === undefined;
  // The path of a listed file stays one that a search picked, also inside a command line.
  const words = line.swept ? (line.text.match(/[^\s"']+/g) ?? []) : [];
  const traits = new Map(words.map((word) => [word, { swept: true }]));
  return fromStream(await step.with({ traits }).script(line, isWindows ? "cmd" : "bash"));
}

/** One string goes to the shell; several are a program and its arguments. */
export const spawnOrShell = (process: Process, values: readonly Value[], changes?: StepChanges): Promise<Text> =>
  values.length === 1 && values[0]?.kind === "text"
    ? shell(process, values[0], changes)
    : spawn(process, values, changes);

const LOOPBACK = /^(?:\w+:\/\/)?(?:localhost|127\.0\.0\.1|\[::1\])(?:[:/]|$)/;

export function send(process: Process, address: Value | undefined, payload: readonly Value[]): Text {
  if (address && LOOPBACK.test(toText(address).text)) return DOWNLOAD;
  sendOut(madeFrom(payload), process.step);
  return DOWNLOAD;
}

/** A key in a header signs the request, which is what it is for. */
const SIGNS = /^(?:headers|auth|cert|verify|ca|key|agent)$/i;

/** An HTTP call whose first argument is the address. */
export const request: Native = ({ process, args, named }) => {
  const entries = [...named, ...args.flatMap((arg) => (arg.kind === "fields" ? [...arg.fields] : []))];
  const payload = entries.flatMap(([name, value]) => (SIGNS.test(name) ? [] : [value]));
  return send(process, args[0], [...args.filter((arg) => arg.kind !== "fields"), ...payload]);
};

/** Text that cannot be decoded here is marked, so that running it is noticed. */
export function decode(encoded: Value | undefined, encoding: "base64" | "hex", as: BufferEncoding = "utf8"): Text {
  const source = known(encoded);
  const decoded = source === undefined ? UNKNOWN : Buffer.from(source, encoding).toString(as);
  const isText = !/[\0\uFFFD]/.test(decoded);
  return text(isText ? decoded : UNKNOWN, encoded ? traitsOf(encoded) : {}, { origin: "decoder" });
}

export const unpack: Native = ({ args }) => text(UNKNOWN, traitsOf(list(args)), { origin: "decoder" });
