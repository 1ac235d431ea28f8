// A server's entry when it starts through the wrapper. Hosts use a copy of it in Belay's home, since an extension's or
// a package's folder moves with each update.
import { existsSync, readFileSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import type { Owner } from "../../setup/index.ts";
import { belayHome, type Caller } from "../../store/caller.ts";
import { writePrivate } from "../../store/private-files.ts";
import { referencesIn } from "../references.ts";
import type { Launch } from "../server.ts";
import { readArguments } from "./run.ts";

const SCRIPT = "belay-mcp-run.cjs";

export interface Wrapper {
  readonly runtime: string;
  readonly electron: boolean;
  readonly script: string;
  /** What `script` is copied from. */
  readonly original: string;
}

/** Node on PATH comes first: a package manager's link to it outlives the versioned file behind it. */
export function wrapperOf(caller: Caller, { runtime, electron, bundle }: Owner): Wrapper {
  const node = (caller.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, caller.platform === "win32" ? "node.exe" : "node"))
    .find((path) => isAbsolute(path) && !path.includes("node_modules") && existsSync(path));
  const script = join(belayHome(caller), "bin", SCRIPT);
  return { runtime: node ?? runtime, electron: electron && !node, script, original: join(bundle, SCRIPT) };
}

export const installWrapper = ({ script, original }: Wrapper): void => writePrivate(script, readFileSync(original));

/** References go into arguments: in `env`, the host would put their text in place of the real variable. */
export function wrap(launch: Launch, { runtime, electron, script }: Wrapper): Launch {
  const { filled = [], plain = [] } = Object.groupBy(Object.entries(launch.env), ([, value]) =>
    referencesIn(value).length > 0 ? "filled" : "plain",
  );
  const options = filled.flatMap(([key, value]) => ["--env", `${key}=${value}`]);
  return {
    ...launch,
    address: runtime,
    args: [script, ...options, "--", launch.address, ...launch.args],
    env: { ...Object.fromEntries(plain), ...(electron && { ELECTRON_RUN_AS_NODE: "1" }) },
  };
}

/** What a wrapped launch really starts. Undefined for any other. */
export function unwrap(launch: Launch): Launch | undefined {
  const [script, ...rest] = launch.args;
  const inner = script?.endsWith(SCRIPT) ? readArguments(rest) : undefined;
  if (!inner) return undefined;
  const isOwn = ([key, value]: [string, string]): boolean => key === "ELECTRON_RUN_AS_NODE" || value === `\${${key}}`;
  const plain = Object.fromEntries(Object.entries(launch.env).filter((field) => !isOwn(field)));
  return { ...launch, address: inner.command, args: inner.args, env: { ...plain, ...inner.env } };
}
