import { join } from "node:path";
import * as z from "zod/mini";
import { isRestricted } from "../../guard/windows.ts";
import { unwrapJson } from "../../hosts/tool-arguments.ts";
import { isFields } from "../../scan/parts/part.ts";
import { loadRedactor } from "../../store/redact/redactor.ts";
import { runProgram, type RunResult } from "../../store/run.ts";
import { providerChanges, providerFiles, readProvider } from "../installed.ts";
import { checkedName, PROVIDERS, type Site } from "../places.ts";
import { readRecord } from "../records.ts";
import { decode } from "../tree.ts";
import { permissionFlags } from "./grants.ts";
import { HOST_PROGRAM } from "./host-program.ts";
import { readProviderManifest } from "./manifest.ts";
import { judgeCalls, type JudgedCall, type ToolCall } from "./tool-calls.ts";

const DEFAULT_TIMEOUT_SECONDS = 60;
const MAX_OUTPUT = 2 ** 20;
const MAX_CALLS = 100;
const MAX_HEAP_MIB = 512;

export const requestSchema = z.object({ messages: z.array(z.unknown()), tools: z.optional(z.array(z.unknown())) });

const callSchema = z.object({
  id: z.optional(z.string()),
  type: z.optional(z.literal("function")),
  function: z.object({
    name: z.string().check(z.regex(/^[\w.-]{1,128}$/)),
    arguments: z.optional(z.unknown().check(z.refine((given) => given === "" || isFields(unwrapJson(given))))),
  }),
});

const messageSchema = z
  .object({ content: z.nullish(z.string()), tool_calls: z.nullish(z.array(callSchema).check(z.maxLength(MAX_CALLS))) })
  .check(z.refine(({ content, tool_calls }) => typeof content === "string" || Boolean(tool_calls?.length)));

const resultSchema = z.object({
  choices: z.tuple([z.object({ message: messageSchema })], z.unknown()),
  usage: z.nullish(z.record(z.string(), z.unknown())),
});

const failureSchema = z.object({
  message: z.string(),
  denied: z.optional(z.object({ permission: z.string(), resource: z.string() })),
});

export interface Completion {
  /** The first choice alone, with the tool calls that the guard allows. Secrets in its text are masked. */
  readonly choices: readonly [
    { readonly message: { readonly content: string | null; readonly tool_calls: readonly ToolCall[] } },
  ];
  readonly usage?: unknown;
  /** The calls that are held back, redacted. */
  readonly withheld: readonly JudgedCall[];
}

function describeFailure({ message, denied }: z.infer<typeof failureSchema>): string {
  if (!denied) return `failed: ${message}`;
  const { permission, resource } = denied;
  const deeds: Readonly<Record<string, string>> = {
    FileSystemRead: `read ${resource}`,
    FileSystemWrite: `write ${resource}`,
    ChildProcess: "start a program",
  };
  const isNetwork = permission === "Net" || /allow-net|connect|listen|getaddrinfo|bind/.test(message);
  const deed = deeds[permission] ?? (isNetwork ? "use the network" : `use ${permission || "a closed part of Node"}`);
  return `was stopped: it tried to ${deed}, which its manifest does not grant.`;
}

/** Gives the result, or throws what went wrong as the end of a sentence. */
function resultOf({ ending, exitCode, stdout, stderr }: RunResult, seconds: number, isFlooded: boolean) {
  if (isFlooded) throw new Error(`was stopped: it printed more than the limit of ${MAX_OUTPUT / 2 ** 20} MiB.`);
  if (ending === "timed-out") throw new Error(`was stopped: it gave no answer within the time limit of ${seconds} s.`);
  if (ending === "aborted") throw new Error("was stopped.");
  const answer = unwrapJson(stdout.trimEnd().split("\n").at(-1));
  if (exitCode !== 0 || !isFields(answer)) throw new Error(`ended without an answer. ${stderr}`.trim());
  const failure = failureSchema.safeParse(answer.error).data;
  if (failure) throw new Error(describeFailure(failure));
  const { data, error } = resultSchema.safeParse(answer.result);
  if (data) return data;
  throw new Error(
    `gave a result of the wrong shape: "${error.issues[0]?.path.join(".") || "choices"}" is missing or not valid.`,
  );
}

function loadProvider(site: Site, given: string) {
  if (isRestricted(site.caller, site.root))
    throw new Error("No provider runs while the folder is open in Restricted Mode.");
  const record = readRecord(site, checkedName(given));
  if (record?.kind !== "provider")
    throw new Error(`No provider named ${given} is installed here. Review it with "belay plugin install".`);
  const { name } = record;
  const [names, files] = [providerFiles(name), readProvider(site.root, name)];
  const [change] = providerChanges(record, files);
  const script = files.get(names.script);
  if (change || !script) {
    throw new Error(
      `${PROVIDERS}/${change?.path} does not have the hash that you approved (${change?.state}), so ${name} was not run. Install it again.`,
    );
  }
  const filename = join(site.root, PROVIDERS, names.script);
  return {
    name,
    filename,
    code: decode(script),
    granted: readProviderManifest(names.manifest, files.get(names.manifest)),
  };
}

export async function runProvider(
  site: Site,
  given: string,
  { messages, tools = [] }: z.infer<typeof requestSchema>,
  { timeout = DEFAULT_TIMEOUT_SECONDS, signal }: { timeout?: number; signal?: AbortSignal } = {},
): Promise<Completion> {
  const { caller, root } = site;
  const { name, filename, code, granted } = loadProvider(site, given);
  const flags = [...permissionFlags(site, name, granted), `--max-old-space-size=${MAX_HEAP_MIB}`, "--no-warnings"];
  const flood = new AbortController();
  let printed = 0;
  const run = await runProgram(process.execPath, [...flags, "--input-type=commonjs", "-e", HOST_PROGRAM], {
    cwd: root,
    // The first makes an editor's own program act as Node, and Windows cannot start Node without the second.
    env: { ELECTRON_RUN_AS_NODE: process.versions.electron && "1", SystemRoot: caller.env.SystemRoot },
    timeoutMs: timeout * 1000,
    input: JSON.stringify({ code, filename, messages, tools }),
    signal: AbortSignal.any([flood.signal, ...(signal ? [signal] : [])]),
    maxOutput: MAX_OUTPUT,
    onOutput: (chunk) => (printed += chunk.length) > MAX_OUTPUT && flood.abort(),
  });
  const redactor = await loadRedactor(caller, [root]);
  const { choices, usage } = await Promise.resolve()
    .then(() => resultOf(run, timeout, flood.signal.aborted))
    .catch((error: Error) =>
      Promise.reject(new Error(`The provider ${name} ${redactor.text(error.message).slice(0, 2000)}`)),
    );
  const { content, tool_calls: calls } = choices[0].message;
  const judged = await judgeCalls(site, name, granted.manifest, calls ?? [], redactor);
  const allowed = judged.filter(({ decision }) => decision === "allow").map(({ call }) => call);
  return {
    choices: [
      { message: { content: typeof content === "string" ? redactor.text(content) : null, tool_calls: allowed } },
    ],
    usage: redactor.data(usage),
    withheld: judged
      .filter(({ decision }) => decision !== "allow")
      .map((one) => ({ ...one, call: redactor.data(one.call) })),
  };
}
