import { UNKNOWN } from "../../text.ts";
import * as files from "../library/files.ts";
import { COMMON } from "../library/index.ts";
import { filtering, lookUpOr, mapping, toList } from "../library/lists.ts";
import { anyOf, matchesRegExp, not, sizeOf } from "../library/operators.ts";
import { asText, derived, parseJson, replacing, split } from "../library/strings.ts";
import * as disk from "../model/disk.ts";
import { named, namedUnder } from "../../programs/names.ts";
import { argument, first, given, type Language, mayBeOn, type Native, textAt } from "../model/language.ts";
import { childOptions, decode, DOWNLOAD, request, shell, spawn, unpack } from "../model/outside.ts";
import { answer, ANYTHING, fields, itemsOf, joinText, known, list, madeFrom, NOTHING } from "../model/values.ts";
import { symbol, text, toText, truthOf, typed, type Value } from "../model/values.ts";
import { ARGPARSE } from "./arguments.ts";
import { FILE_CALLS, FILE_GETTERS } from "./files.ts";
import { parsePython } from "./syntax.ts";

/** Unless it is captured, a child's output goes where this program's does. */
const subprocess =
  (captures: boolean): Native =>
  async (call) => {
    const { process } = call;
    const command = argument(call, 0, "args");
    const line = toText(command.kind === "list" ? (command.items[0] ?? NOTHING) : command);
    const output = mayBeOn(call, "shell")
      ? await shell(process, line, childOptions(call))
      : await spawn(process, [command], childOptions(call));
    if (!captures && !mayBeOn(call, "capture_output") && !call.named.has("stdout")) process.print(output);
    return captures ? output : typed("Child", output);
  };

const system: Native = async (call) => call.process.print(await shell(call.process, textAt(call, 0)));

const formatBraces: Native = ({ args: [template = NOTHING, ...values], named: byName }) => {
  let next = 0;
  const fill = (key: string): Value => byName.get(key) ?? values[key === "" ? next++ : Number(key)] ?? ANYTHING;
  const parts = toText(template).text.split(/\{(\w*)(?:[:!][^{}]*)?\}/);
  return joinText(parts.map((part, at) => (at % 2 ? fill(part) : text(part, toText(template)))));
};

const importAll: Native = (call) => {
  const prefix = `${textAt(call, 0).text}.`;
  for (const name of Object.keys(python.calls).filter((key) => key.startsWith(prefix))) {
    const [short = ""] = name.slice(prefix.length).split(".");
    call.setVariable(short, symbol(prefix + short));
  }
};

const truths = (items: Value = NOTHING): (boolean | undefined)[] => [...itemsOf(items)].map(truthOf);

/** A connection is worth the command line of the client that would run the same statement. */
const database =
  (client: (target: string) => readonly string[]): Native =>
  (call) =>
    fields([["client", list(client(textAt(call, 0).text).map((word) => text(word)))]], "Database");

const execute: Native = async (call) => {
  await spawn(call.process, [call.member(argument(call, 0), text("client")), argument(call, 1)]);
};

const editLines: Native = (call) => {
  const paths = disk.pathsIn(argument(call, 0, "files"));
  const contents = paths.map((path) => disk.read(call.process, path));
  if (!mayBeOn(call, "inplace")) return typed("File", joinText(contents));
  for (const [at, path] of paths.entries()) disk.write(call.process, path, madeFrom(contents.slice(at, at + 1)));
  return ANYTHING;
};

/** Whatever is taken from the settings afterwards comes from these files. */
const loadSettings: Native = ({ process, args: [settings, ...paths] }) => {
  const content = madeFrom(disk.pathsIn(...paths).map((path) => disk.read(process, path)));
  if (settings?.kind === "fields") settings.fields.set(UNKNOWN, content);
};

const search: Native = ({ args: [pattern, subject = NOTHING] }) =>
  matchesRegExp(pattern, subject) === false ? NOTHING : madeFrom([subject]);

export const python: Language = {
  parse: parsePython,
  canonical: (name) => name.replace(/^(?:builtins|__builtins__)\./, "").replace(/^posixpath\b/, "os.path"),
  calls: {
    ...COMMON,
    ...FILE_CALLS,
    ...ARGPARSE,
    ...namedUnder("subprocess.", "run call check_call Popen", subprocess(false)),
    ...named<Native>("os.popen subprocess.getoutput subprocess.getstatusoutput", async (call) =>
      typed("File", await shell(call.process, textAt(call, 0))),
    ),
    ...namedUnder<Native>("os.", "execv execvp execl execlp", ({ process, args }) => spawn(process, args.slice(1))),
    ...named<Native>("exec eval", (call) => call.evaluate(textAt(call, 0))),
    ...named<Native>("__import__ importlib.import_module", (call) => symbol(textAt(call, 0).text)),
    ...named("exit quit sys.exit os._exit", files.exit),
    ...named("pprint.pprint sys.stdout.write sys.stderr.write sys.stdout.buffer.write", files.printing("")),
    ...named("list tuple set frozenset sorted reversed iter", toList),
    ...named("str bytes shlex.quote", asText),
    ...named("compile Database#cursor", first),
    ...named("repr json.dumps yaml.dump yaml.safe_load tomllib.load urllib.parse.urlencode", derived),
    ...named("base64.b64encode re.findall re.sub re.split", derived),
    ...namedUnder("json.", "load loads", parseJson),
    ...namedUnder("re.", "search match fullmatch", search),
    ...namedUnder("requests.", "get post put patch request", request),
    ...namedUnder("httpx.", "get post put patch request", request),
    ...namedUnder("urllib.request.", "urlopen Request", request),
    ...namedUnder<Native>("base64.", "b64decode urlsafe_b64decode decodebytes", ({ args }) =>
      decode(args[0], "base64"),
    ),
    ...named<Native>("bytes.fromhex binascii.unhexlify", ({ args }) => decode(args[0], "hex")),
    ...named("zlib.decompress gzip.decompress lzma.decompress bz2.decompress marshal.loads codecs.decode", unpack),
    ...namedUnder("base64.", "b32decode b85decode a85decode", unpack),
    ...named(
      "psycopg.connect psycopg2.connect",
      database(() => ["psql", "-c"]),
    ),
    ...named(
      "pymysql.connect mysql.connector.connect",
      database(() => ["mysql", "-e"]),
    ),
    ...namedUnder("Database#", "execute executescript", execute),
    ...named<Native>("atexit.register asyncio.to_thread", (call) => call.invoke(argument(call, 0), call.args.slice(1))),
    ...named<Native>("threading.Thread multiprocessing.Process", (call) =>
      call.invoke(argument(call, 1, "target"), [...itemsOf(argument(call, 3, "args"))]),
    ),
    "#submit": (call) => call.invoke(argument(call, 1), call.args.slice(2)),
    "asyncio.create_subprocess_shell": system,
    "asyncio.create_subprocess_exec": ({ process, args }) => spawn(process, args),
    "fileinput.input": editLines,
    "configparser.ConfigParser": () => fields([], "Settings"),
    "Settings#read": loadSettings,
    "sqlite3.connect": database((file) => ["sqlite3", file]),
    "subprocess.check_output": subprocess(true),
    "os.system": system,
    "os.getenv": given(lookUpOr, ({ process, args }) => [files.ENVIRONMENT(process, NOTHING), ...args]),
    "urllib.request.urlretrieve": (call) => disk.write(call.process, textAt(call, 1, "filename"), DOWNLOAD),
    "dotenv.dotenv_values": (call) => madeFrom([disk.read(call.process, text(known(call.args[0]) ?? ".env"))]),
    "json.dump": ({ process, args: [data = NOTHING, file] }) => files.writeTo(process, file, [madeFrom([data])]),
    "shlex.split": split,
    "import *": importAll,
    "#replace": replacing("replaceAll"),
    "#format": formatBraces,
    print: ({ process, args, named: options }) => files.writeTo(process, options.get("file"), args, "\n"),
    getattr: (call) => call.member(argument(call, 0), argument(call, 1)),
    len: ({ args }) => sizeOf(args[0]),
    dict: ({ args: [source], named: entries }) => source ?? fields(entries),
    map: given(mapping, ({ args }) => args.toReversed()),
    filter: given(filtering, ({ args }) => args.toReversed()),
    enumerate: ({ args: [items = NOTHING] }) => list([...itemsOf(items)].map((item) => list([ANYTHING, item]))),
    any: ({ args }) => answer(anyOf(truths(args[0]))),
    all: ({ args }) => answer(not(anyOf(truths(args[0]).map(not)))),
  },
  getters: {
    ...FILE_GETTERS,
    __name__: () => text("__main__"),
    "os.environ": files.ENVIRONMENT,
    "sys.stdin": files.STANDARD_INPUT,
    "sys.executable": () => text("python"),
    "sys.argv": (process) => list([text(process.file ?? "-c"), ...files.argumentsOf(process)]),
    "Child#stdout": (_process, self) => text(toText(self).text, toText(self)),
    ...namedUnder("#", "returncode status_code", () => text(UNKNOWN)),
  },
};
