// From a manifest to the flags of Node's permission model. Node only allows, and it follows links, so a folder that
// holds something which must stay closed is granted entry by entry.
import { lstatSync, readdirSync, type Dirent, type Stats } from "node:fs";
import { join, sep } from "node:path";
import { switchOf } from "../../manifest/access.ts";
import { classify } from "../../scan/kinds.ts";
import { liesWithin } from "../../scan/place-findings.ts";
import { belayHome } from "../../store/caller.ts";
import { unlessMissing } from "../../store/errors.ts";
import { realPath } from "../../store/real-path.ts";
import { isSecretFile } from "../../store/redact/secret-files.ts";
import type { Site } from "../places.ts";
import type { ProviderManifest } from "./manifest.ts";

const MAX_ENTRIES = 500_000;
/** A command line has only so much room. */
const MAX_GRANTS = 5000;

/** Git's settings may hold a token, and Anima keeps every provider's key in `Settings`. */
const NEVER_READ = /(?:^|\/)(?:\.git|\.npmrc)(?:\/|$)|^Settings(?:\/|$)/i;
/** What runs later or steers an agent. A provider changes that through a tool call, which the guard sees. */
const NEVER_WRITTEN =
  /(?:^|\/)(?:\.[^/]*|node_modules|package\.json)(?:\/|$)|^(?:Plugins|Skills|Memory|Personality|_agents)(?:\/|$)/i;

/** True when all of a path is open, and otherwise its open parts. */
type Parts = true | string[];

const cannotEnforce = (cause: string): Error =>
  new Error(`Its manifest cannot be enforced, so it was not run: ${cause}.`);

function openPaths(site: Site, entries: readonly string[], use: "read" | "write"): string[] {
  const { root, caller } = site;
  const home = realPath(belayHome(caller));
  const names = entries.map((entry) => (entry === "*" ? "" : entry.replace(/^\.$|\/$/, "")));
  const isClosed = (name: string): boolean =>
    name.includes("*") ||
    NEVER_READ.test(name) ||
    (isSecretFile(name) && !/(?:^|\/)node_modules\//.test(name)) ||
    liesWithin(join(root, name), home) ||
    (use === "write" && (NEVER_WRITTEN.test(name) || classify(name, caller.platform) !== undefined));
  /** A link does no harm when all that it leads to is open anyway. `node_modules` is full of such. */
  function isHarmless(path: string): boolean {
    const real = realPath(path);
    const stats = unlessMissing(() => lstatSync(real));
    const isGranted = names.some((granted) => liesWithin(real, join(root, granted)));
    const name = real.slice(root.length + 1).replaceAll(sep, "/");
    return use === "read" && isGranted && stats !== undefined && partsOf(name, stats) === true;
  }

  const known = new Map<string, Parts>();
  function partsOf(name: string, type: Dirent | Stats): Parts {
    if (known.size > MAX_ENTRIES) throw cannotEnforce(`it grants more than ${MAX_ENTRIES} files`);
    if (!known.has(name)) {
      // While a folder is being searched, a link back to it counts as closed.
      known.set(name, []);
      known.set(name, search(name, type));
    }
    return known.get(name) ?? [];
  }

  function search(name: string, type: Dirent | Stats): Parts {
    const path = join(root, name);
    if (isClosed(name)) return [];
    if (type.isSymbolicLink()) return isHarmless(path) || [];
    if (!type.isDirectory()) return true;
    const children = readdirSync(path, { withFileTypes: true }).map((entry) => {
      const child = name ? `${name}/${entry.name}` : entry.name;
      return [child, partsOf(child, entry)] as const;
    });
    // The root is never opened for writing, where a new file could be one that steers agents.
    if (children.every(([, parts]) => parts === true) && (name !== "" || use === "read")) return true;
    return children.flatMap(([child, parts]) => (parts === true ? join(root, child) : parts));
  }

  return names.flatMap((name) => {
    const path = join(root, name);
    if (!liesWithin(realPath(path), root) || realPath(path).toLowerCase() !== path.toLowerCase()) {
      throw cannotEnforce(`it grants ${name}, which is a link`);
    }
    const stats = unlessMissing(() => lstatSync(path));
    if (!stats) return isClosed(name) ? [] : [path, join(path, "*")];
    const parts = partsOf(name, stats);
    return parts === true ? path : parts;
  });
}

/** Throws where this runtime cannot hold the provider to its manifest. */
export function permissionFlags(site: Site, name: string, { manifest, network }: ProviderManifest): string[] {
  const knows = (flag: string): boolean => process.allowedNodeEnvironmentFlags.has(flag);
  if (!knows("--permission")) throw cannotEnforce(`Node ${process.version} has no permission model`);
  if (network === "some") throw cannotEnforce("Node can grant all of the network or none, and not single hosts");
  if (network === "none" && !knows("--allow-net")) {
    throw cannotEnforce(`Node ${process.version} cannot close the network. Run "belay plugin run" on Node 26`);
  }
  if (site.root.includes("*")) throw cannotEnforce("Node would read the * in the workspace's path as a wildcard");
  const settings = join(site.root, "Settings", `${name}.json`);
  const ownSettings = manifest.read.length > 0 && realPath(settings) === settings ? [settings] : [];
  const flags = [
    ...[...openPaths(site, manifest.read, "read"), ...ownSettings].map((path) => `--allow-fs-read=${path}`),
    ...openPaths(site, switchOf(site.caller) ? [] : manifest.write, "write").map((path) => `--allow-fs-write=${path}`),
  ];
  if (flags.length > MAX_GRANTS) throw cannotEnforce(`it needs more than ${MAX_GRANTS} grants. Name narrower folders`);
  // SQLite opens files without asking the permission model.
  return [
    "--permission",
    "--no-experimental-sqlite",
    ...(network === "all" && knows("--allow-net") ? ["--allow-net"] : []),
    ...flags,
  ];
}
