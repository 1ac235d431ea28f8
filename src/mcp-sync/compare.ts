// How one server of the source stands at one target.
import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { type Entry, fieldOf, isEntry } from "./documents/document.ts";
import type { ServerFile } from "./documents/file.ts";
import { grantsApproval, isDefault, isSwitchedOff } from "./fields.ts";
import { isLaunchField, readServer, type Server } from "./server.ts";
import { type Destination, translate } from "./translate.ts";
import type { Wrapper } from "./wrapper/entry.ts";

export type Status = "new" | "same" | "conflict" | "not-portable";

export interface Comparison {
  readonly name: string;
  readonly status: Status;
  readonly notes: readonly string[];
  /** What would be written. Not masked. */
  readonly entry?: Entry;
  /** Not portable, but the wrapper would make it so. */
  readonly wrappable?: boolean;
  readonly wrapped?: boolean;
}

export interface CompareOptions extends Omit<Destination, "dialect" | "wrapper"> {
  readonly wrapper?: Wrapper;
  /** The person asked for the wrapper. A server that already starts through it needs no asking. */
  readonly wrap?: boolean;
}

/** Fields that only the target's entry has are the person's own settings there, and make no difference. */
function differences(present: Server, wanted: Server): string[] {
  const launch = Object.entries(wanted.launch)
    .filter(([key, value]) => !isDeepStrictEqual(fieldOf({ ...present.launch }, key), value))
    .map(([key]) => (key !== "address" ? key : wanted.launch.transport === "stdio" ? "command" : "address"));
  const rest = Object.entries(wanted.rest)
    .filter(([key, value]) => !isDefault(key, value) && !isDeepStrictEqual(fieldOf(present.rest, key), value))
    .map(([key]) => key);
  const isStarted = present.wrappedBy === undefined ? !wanted.wrappedBy : existsSync(present.wrappedBy);
  return [...launch, ...rest, ...(isStarted ? [] : ["wrapper"])];
}

function replacement(present: unknown, entry: Entry): Entry {
  if (!isEntry(present)) return entry;
  const own = Object.entries(present).filter(([key]) => !isLaunchField(key));
  const keepsType = present.type === "local" && entry.type === "stdio";
  return { ...entry, ...Object.fromEntries(own), ...entry, ...(keepsType && { type: "local" }) };
}

export function compareServer(
  name: string,
  server: Server | string,
  file: ServerFile,
  options: CompareOptions,
): Comparison {
  if (typeof server === "string") return { name, status: "not-portable", notes: [`It is not a server: ${server}.`] };
  const { dialect, servers } = file;
  const present = servers.has(name) ? readServer(servers.get(name), dialect) : undefined;
  const wraps = options.wrap || (typeof present === "object" && present.wrappedBy);
  const translation = translate(name, server, { ...options, dialect, wrapper: wraps ? options.wrapper : undefined });
  if (!translation.entry) {
    return { name, status: "not-portable", notes: [translation.reason], wrappable: translation.wrappable };
  }
  const { entry, notes, wrapped } = translation;
  if (present === undefined) {
    // Copilot CLI offers the model only the tools that the entry lists.
    const tools = dialect.family === "copilot" && !entry.tools && { tools: ["*"] };
    return { name, status: "new", notes, wrapped, entry: { ...entry, ...tools } };
  }
  const conflict = { name, status: "conflict", wrapped, entry: replacement(servers.get(name), entry) } as const;
  if (typeof present === "string") return { ...conflict, notes: [`The one there is broken: ${present}.`, ...notes] };
  const differing = differences(present, readServer(entry, dialect) as Server);
  const off = isSwitchedOff(present) && !isSwitchedOff(server) ? ["It is switched off there."] : [];
  if (differing.length === 0) return { name, status: "same", notes: [...off, ...notes], wrapped };
  const approvals = Object.entries(present.rest).filter((field) => grantsApproval(...field));
  const kept = approvals.map(([key]) => `Its own "${key}" stays, and would cover the replacement.`);
  return { ...conflict, notes: [`Differs in ${differing.join(", ")}.`, ...off, ...kept, ...notes] };
}
