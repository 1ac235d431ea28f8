// A server apart from any host's way of writing it.
import * as z from "zod/mini";
import type { Dialect, Transport } from "./dialects.ts";
import { type Entry, isEntry } from "./documents/document.ts";
import { readReferences } from "./references.ts";
import { unwrap } from "./wrapper/entry.ts";

export type Texts = Readonly<Record<string, string>>;

/** How a server is started or reached. `address` is its program or its URL. */
export interface Launch {
  readonly transport: Transport;
  readonly address: string;
  readonly args: readonly string[];
  readonly env: Texts;
  readonly cwd: string | undefined;
  readonly headers: Texts;
}

export interface Server {
  readonly launch: Launch;
  /** The other fields, as the file spells them. */
  readonly rest: Entry;
  readonly dialect: Dialect;
  /** The program that runs Belay's wrapper, where the server is started through that. */
  readonly wrappedBy?: string;
}

const scalar = z.pipe(z.union([z.string(), z.number(), z.boolean()]), z.transform(String));
const text = z.nullish(z.string());
const texts = z.nullish(z.record(z.string(), scalar));

const SHAPE = {
  type: text,
  command: text,
  args: z.nullish(z.array(scalar)),
  env: texts,
  cwd: text,
  url: text,
  serverUrl: text,
  httpUrl: text,
  headers: texts,
  http_headers: texts,
  env_vars: z.nullish(z.array(z.string())),
  env_http_headers: texts,
  bearer_token_env_var: text,
};

const schema = z.object(SHAPE);

export const isLaunchField = (key: string): boolean => Object.hasOwn(SHAPE, key);

export const mapTexts = (values: Texts, change: (text: string) => string): Texts =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, change(value)]));

export const mapLaunch = (launch: Launch, change: (text: string) => string): Launch => ({
  transport: launch.transport,
  address: change(launch.address),
  args: launch.args.map((arg) => change(arg)),
  env: mapTexts(launch.env, change),
  cwd: launch.cwd && change(launch.cwd),
  headers: mapTexts(launch.headers, change),
});

export const textsOf = ({ address, args, env, cwd = "", headers }: Launch): string[] => [
  address,
  cwd,
  ...args,
  ...Object.values(env),
  ...Object.values(headers),
];

function transportOf({ type, command, url, serverUrl, httpUrl }: z.infer<typeof schema>): Transport | undefined {
  const named = type
    ?.toLowerCase()
    .replace(/^streamable[-_]?/, "")
    .replace(/^local$/, "stdio");
  if (named) return (["stdio", "http", "sse", "ws"] as const).find((known) => known === named);
  const address = serverUrl || url;
  if (httpUrl) return "http";
  if (command || !address) return "stdio";
  return /^wss?:/i.test(address) ? "ws" : /\/sse\/?(?:\?|$)/.test(address) ? "sse" : "http";
}

/** The server, or why the entry is not one. It reads every host's spelling, as people paste entries across. */
export function readServer(entry: unknown, dialect: Dialect): Server | string {
  if (!isEntry(entry)) return "it is not an object";
  const parsed = z.safeParse(schema, entry);
  if (!parsed.success) return `its "${parsed.error.issues[0]?.path.join(".")}" has the wrong type`;
  const fields = parsed.data;
  const transport = transportOf(fields);
  if (!transport) return `its type "${fields.type}" is unknown`;
  const address = transport === "stdio" ? fields.command : fields.httpUrl || fields.serverUrl || fields.url;
  if (!address) return transport === "stdio" ? "it has no command" : "it has no address";
  const reference = (name: string): string => `\${${name}}`;
  const written: Launch = {
    transport,
    address,
    args: fields.args ?? [],
    env: { ...Object.fromEntries(fields.env_vars?.map((name) => [name, reference(name)]) ?? []), ...fields.env },
    cwd: fields.cwd || undefined,
    headers: {
      ...fields.headers,
      ...fields.http_headers,
      ...mapTexts(fields.env_http_headers ?? {}, reference),
      ...(fields.bearer_token_env_var && { Authorization: `Bearer ${reference(fields.bearer_token_env_var)}` }),
    },
  };
  const inner = unwrap(written);
  return {
    launch: mapLaunch(inner ?? written, (value) => readReferences(value, dialect)),
    rest: Object.fromEntries(Object.entries(entry).filter(([key]) => !isLaunchField(key))),
    dialect,
    wrappedBy: inner && address,
  };
}
