import * as files from "../library/files.ts";
import { COMMON } from "../library/index.ts";
import { entries, keys, toList, values } from "../library/lists.ts";
import { sizeOf } from "../library/operators.ts";
import { asText, derived, parseJson, replacing } from "../library/strings.ts";
import * as disk from "../model/disk.ts";
import { named, namedUnder } from "../../programs/names.ts";
import { argument, callbackOf, first, type Language, mayBeOn, type Native, option, textAt } from "../model/language.ts";
import { childOptions, decode, request, send, shell, spawn, unpack } from "../model/outside.ts";
import { ANYTHING, fields, flatten, joinText, known, list, madeFrom, NOTHING, symbol, text } from "../model/values.ts";
import { toText, typed, type Value } from "../model/values.ts";
import { FILE_CALLS, FILE_GETTERS } from "./files.ts";
import { parseJavaScript } from "./syntax.ts";

const child =
  (alwaysShell: boolean): Native =>
  async (call) => {
    const { process } = call;
    const command = option(call, "cmd") ?? argument(call, 0);
    const words = flatten([
      command,
      option(call, "args") ?? NOTHING,
      ...call.args.slice(1).filter((arg) => arg.kind === "list" || arg.kind === "text"),
    ]);
    const output =
      alwaysShell || mayBeOn(call, "shell")
        ? await shell(process, joinText(words, " "), childOptions(call))
        : await spawn(process, words, childOptions(call));
    if (known(option(call, "stdio")) === "inherit") process.print(output);
    const callback = callbackOf(call);
    if (callback) await call.invoke(callback, [ANYTHING, output, ANYTHING]);
    return typed("Child", output);
  };

const load: Native = (call) => {
  const name = textAt(call, 0);
  if (/^https?:/.test(name.text)) return call.evaluate(send(call.process, undefined, []));
  if (!name.text.endsWith(".json")) return symbol(name.text);
  const path = files.joinPaths([disk.scriptFolder(call.process), name]);
  return parseJson({ ...call, args: [disk.read(call.process, path)] });
};

const bufferFrom: Native = ({ args: [data = NOTHING, encoding] }) => {
  const name = known(encoding);
  return name === "base64" || name === "hex" ? decode(data, name) : data;
};

/** Promises are followed as if they were settled at once. */
const then: Native = (call) => call.invoke(argument(call, 1), [argument(call, 0)]);

const listen: Native = async (call) => {
  const [source = NOTHING, event, listener = NOTHING] = call.args;
  const data: Value = known(event) === "data" && source.kind === "text" ? source : ANYTHING;
  await call.process.guess(() => call.invoke(listener, [data, ANYTHING]));
  return source;
};

const httpRequest: Native = async (call) => {
  const response = (await request(call)) ?? ANYTHING;
  const callback = callbackOf(call);
  if (callback) await call.invoke(callback, [response]);
  return typed("Request", textAt(call, 0));
};

export const javascript: Language = {
  parse: parseJavaScript,
  canonical: (name) =>
    name
      .replace(/^(?:node:|npm:|global(?:This)?\.)/, "")
      .replace(/[./](?:promises|default|sync|posix)\b|Sync$/g, "")
      .replace(/^(?:fs-extra|graceful-fs)\b/, "fs")
      .replace(/^(?:bun|zx)\.\$$/, "$$"),
  calls: {
    ...COMMON,
    ...FILE_CALLS,
    ...named("child_process.exec shelljs.exec execa.execaCommand $ Bun.$", child(true)),
    ...named("child_process.spawn child_process.execFile execa execa.execa Bun.spawn Deno.Command", child(false)),
    ...named<Native>("eval vm.runInThisContext vm.runInNewContext", (call) => call.evaluate(textAt(call, 0))),
    ...namedUnder("console.", "log error info warn dir table", files.printing("\n")),
    ...namedUnder("process.", "stdout.write stderr.write", files.printing("")),
    ...named("process.exit Deno.exit", files.exit),
    ...named("fetch axios axios.get axios.post axios.put", request),
    ...named("http.get http.request https.get https.request", httpRequest),
    ...namedUnder<Native>("Request#", "write end", ({ process, args: [address, ...body] }) =>
      send(process, address, body),
    ),
    ...named(
      "util.promisify Promise.resolve Promise.all Promise.allSettled Object.freeze #catch #finally #text",
      first,
    ),
    ...named("JSON.stringify btoa encodeURIComponent URLSearchParams util.inspect dotenv.parse", derived),
    ...namedUnder("zlib.", "gunzip inflate brotliDecompress", unpack),
    ...named("Set Array.from", toList),
    ...namedUnder("#", "on once", listen),
    ...named("require process.getBuiltinModule", load),
    Function: (call) => call.evaluate(textAt(call, call.args.length - 1)),
    String: asText,
    atob: ({ args }) => decode(args[0], "base64"),
    "module.createRequire": () => symbol("require"),
    "dotenv.config": (call) =>
      fields([["parsed", madeFrom([disk.read(call.process, toText(option(call, "path") ?? text(".env")))])]]),
    "Buffer.from": bufferFrom,
    "JSON.parse": parseJson,
    "Object.keys": keys,
    "Object.values": values,
    "Object.entries": entries,
    "Deno.env.get": (call) => call.process.variable(textAt(call, 0).text),
    "#toString": (call) => (/^(?:base64|hex)/.test(textAt(call, 1).text) ? madeFrom(call.args) : asText(call)),
    "#replace": replacing("replace"),
    "#then": then,
  },
  getters: {
    ...FILE_GETTERS,
    ...named("process.env Bun.env", files.ENVIRONMENT),
    "process.stdin": files.STANDARD_INPUT,
    "process.execPath": () => text("node"),
    "process.argv": (process) =>
      list([text("node"), ...(process.file ? [disk.scriptPath(process)] : []), ...files.argumentsOf(process)]),
    "Deno.args": (process) => list(files.argumentsOf(process)),
    "Child#stdout": (_process, self) => self,
    "#length": (_process, self) => sizeOf(self),
    ...namedUnder("#", "status size", () => ANYTHING),
    undefined: () => NOTHING,
  },
};
