// What the person should know about a server before it becomes global. Nothing here starts one.
import { existsSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { quote } from "../engine/tasks/task.ts";
import type { Finding } from "../engine/verdict.ts";
import { judgeIn, openScene, type Scene } from "../guard/scene.ts";
import type { Caller } from "../store/caller.ts";
import { realPath } from "../store/real-path.ts";
import { MASK } from "../store/redact/ranges.ts";
import type { Redactor } from "../store/redact/redactor.ts";
import { readPartStandings, type Standing } from "../trust/parts.ts";
import { standingOf } from "../trust/trust.ts";
import { findWorkspace } from "../workspace/index.ts";
import { maskCredentials } from "./credentials.ts";
import type { ServerFile } from "./documents/file.ts";
import { unpinnedPackage } from "./pinning.ts";
import { referencesIn, replaceReferences } from "./references.ts";
import { type Launch, readServer, type Server, textsOf } from "./server.ts";
import { findPlaceholders } from "./strings.ts";

/** Masked, so that all of it may be shown. */
export interface ServerReview {
  readonly name: string;
  /** The exact command with its environment, or the address with its headers. */
  readonly launch: string;
  readonly warnings: readonly string[];
  readonly placeholders: readonly string[];
  /** What the engine says of the command. */
  readonly findings: readonly Pick<Finding, "rule" | "decision" | "detail" | "reason">[];
  /** Only for a server from a repository. */
  readonly approval?: Standing;
}

/** A host fills references in itself, so they are no shell's business and need no quotes. */
const word = (text: string): string =>
  quote(text.replaceAll(MASK, "x").replace(/\$\{\w+\}|=/g, "x")).startsWith("'") ? quote(text) : text;

function commandLine({ address, args, env }: Launch, spell: (text: string) => string): string {
  const assignments = Object.entries(env).map(([name, value]) => `${quote(name)}=${spell(value)}`);
  return [...assignments, quote(address), ...args.map(spell)].join(" ");
}

function describeLaunch(unmasked: Launch, redactor: Redactor): string {
  const launch = maskCredentials(unmasked, redactor);
  const { transport, address, cwd, headers } = launch;
  if (transport === "stdio") return redactor.text(`${commandLine(launch, word)}${cwd ? `  (in ${cwd})` : ""}`);
  const sent = Object.entries(headers).map(([name, value]) => `  ${JSON.stringify(name)}: ${JSON.stringify(value)}`);
  return redactor.text(`${address} (${transport})${sent.join("")}`);
}

const isPlainHttp = (text: string): boolean => {
  const url = URL.parse(text.replace(/^--?[\w-]+=/, ""));
  return (
    /^(?:http|ws):$/.test(url?.protocol ?? "") &&
    !/^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|\[::1\])$/.test(url?.hostname ?? "")
  );
};

function* warningsAbout(launch: Launch, folder: string): Generator<string> {
  const { transport, address, args, env, cwd } = launch;
  const texts = [address, ...args, ...Object.values(env)].map((text) =>
    replaceReferences(text, ({ fallback }) => fallback ?? "0"),
  );
  for (const url of texts.filter(isPlainHttp))
    yield `${url} is plain http: anyone on the way can read and change what is sent.`;
  if (transport !== "stdio") {
    const sent = new Set(
      textsOf(launch)
        .flatMap(referencesIn)
        .map(({ name }) => name),
    );
    if (sent.size > 0) yield `It sends your ${[...sent].join(", ")} to that address.`;
    return;
  }
  const unpinned = unpinnedPackage(launch);
  if (unpinned) yield `${unpinned} is unpinned: each launch may run a newer release. Name an exact version.`;
  const isRelative = (text: string): boolean =>
    /^\.\.?(?:[\\/]|$)/.test(text) ||
    (!isAbsolute(text) && /^[\w./\\-]*[./\\][\w-]+$/.test(text) && existsSync(join(folder, text)));
  const relative = cwd && isRelative(cwd) ? cwd : cwd ? undefined : [address, ...args].find(isRelative);
  if (relative)
    yield `${relative} is a relative path: it will mean a file in whichever project is open. Write it in full.`;
}

/** Claude Code runs `headersHelper` in a shell, so a remote server can have a command too. */
async function judgeLaunch(scene: Scene, { launch, rest }: Server): Promise<readonly Finding[]> {
  const commands = [launch.transport === "stdio" && commandLine(launch, quote), rest.headersHelper];
  const actions = commands
    .filter((command) => typeof command === "string")
    .map((command) => ({ kind: "run", command, shell: "bash" }) as const);
  return actions.length > 0 ? (await judgeIn(scene, actions)).findings : [];
}

/** What an approval of the server covers. */
export const approvedText = (entry: unknown): string => JSON.stringify(entry);

export async function reviewServers(
  caller: Caller,
  file: ServerFile,
  { names, needsApproval, redactor }: { names: readonly string[]; needsApproval: boolean; redactor: Redactor },
): Promise<ServerReview[]> {
  const { roots } = findWorkspace(caller);
  const scene = await openScene(caller, roots[0] ?? caller.cwd, roots);
  const path = realPath(file.path);
  const partStanding = readPartStandings(caller, path);
  const isWhollyTrusted =
    needsApproval && standingOf(caller, { path, text: (file.text ?? "").replace(/^\uFEFF/, "") }) === "trusted";
  const masked = (text: string): string => redactor.text(text);
  const reviews: ServerReview[] = [];
  for (const name of names) {
    const entry = file.servers.get(name);
    const server = readServer(entry, file.dialect);
    const isServer = typeof server !== "string";
    const findings = isServer ? await judgeLaunch(scene, server) : [];
    reviews.push({
      name,
      launch: isServer ? describeLaunch(server.launch, redactor) : "",
      warnings: isServer ? [...warningsAbout(server.launch, roots[0] ?? dirname(file.path))].map(masked) : [],
      placeholders: findPlaceholders(entry).map(masked),
      findings: findings.map(({ rule, decision, detail, reason }) => ({
        rule,
        decision,
        detail: masked(detail),
        reason,
      })),
      approval: !needsApproval ? undefined : isWhollyTrusted ? "trusted" : partStanding(name, approvedText(entry)),
    });
  }
  return reviews;
}
