// Credentials in a file that git tracks or would track, and the fix for them.
import { dirname } from "node:path";
import { statusCovering } from "../engine/git/repository.ts";
import { lineAt } from "../setup/jsonc.ts";
import { type Caller, userHome } from "../store/caller.ts";
import type { Redactor } from "../store/redact/redactor.ts";
import { diskFacts, realPath } from "../workspace/index.ts";
import { trackingOf } from "../workspace/tracking.ts";
import { type Credential, CredentialFinder } from "./credentials.ts";
import { planEdits, type FileChange, type ServerFile } from "./documents/file.ts";
import { readServer } from "./server.ts";
import { placeholderIn } from "./strings.ts";
import { translate } from "./translate.ts";

/** Never holds the secret itself. One outside any server, as in a comment, has no `variable`. */
export interface Leak {
  readonly line: number;
  readonly start: number;
  readonly end: number;
  readonly variable?: string;
  readonly message: string;
}

/** A query that fails counts as yes. */
export async function reachesGit(caller: Caller, file: string): Promise<boolean> {
  if ((await trackingOf(caller, file)).state !== "untracked") return true;
  const path = realPath(caller, file);
  const repository = diskFacts(caller).repository(dirname(path));
  const status = await repository?.status([path], true).catch(() => undefined);
  return repository !== undefined && (!status || statusCovering(status, path)?.working !== "ignored");
}

function credentialsIn(file: ServerFile, redactor: Redactor): { found: Credential[]; entries: Map<string, unknown> } {
  const finder = new CredentialFinder(redactor);
  const entries = new Map([...file.servers].map(([name, entry]) => [name, finder.replace(name, entry, file.dialect)]));
  return { found: finder.found, entries };
}

export async function findLeaks(caller: Caller, file: ServerFile, redactor: Redactor): Promise<Leak[]> {
  const { text = "", span } = file;
  const { found } = credentialsIn(file, redactor);
  const leaks: Leak[] = [];
  const searchedTo = new Map<string, number>();
  for (const { server, field, variable, secret } of found) {
    const spelled = JSON.stringify(secret).slice(1, -1);
    const at = text.indexOf(spelled, searchedTo.get(secret) ?? span.start);
    const [start, end] = at < 0 ? [span.start, span.start] : [at, at + spelled.length];
    searchedTo.set(secret, end);
    const message = `${server} holds a credential in ${field}, and git tracks this file or would. Use \${${variable}} in its place.`;
    leaks.push({ line: lineAt(text, start), start, end, variable, message: redactor.text(message) });
  }
  for (const { 0: comment, index } of text
    .slice(0, 2 ** 20)
    .matchAll(/(?<=^|[\s,{[])(?:(?:\/\/|#).*|\/\*[^]*?(?:\*\/|$(?![^])))/gm)) {
    for (const range of redactor.find(comment)) {
      const [start, end] = [index + range.start, index + range.end];
      if (placeholderIn(text.slice(start, end)) || leaks.some((leak) => leak.start < end && start < leak.end)) continue;
      leaks.push({
        line: lineAt(text, start),
        start,
        end,
        message: "A comment holds a credential, and git tracks this file or would. Delete it.",
      });
    }
  }
  return leaks.length > 0 && (await reachesGit(caller, file.path)) ? leaks.sort((a, b) => a.start - b.start) : [];
}

export interface Fix {
  readonly change: FileChange | undefined;
  /** To be set by the person. */
  readonly variables: readonly string[];
  /** Servers whose credential this file has no way to refer to. */
  readonly unfixable: readonly string[];
}

/** Codex's file names variables in fields of their own, so there the launch is written anew. */
function respell(caller: Caller, { dialect }: ServerFile, name: string, entry: unknown): unknown {
  if (dialect.references) return entry;
  const server = readServer(entry, dialect);
  if (typeof server === "string") return undefined;
  const written = translate(name, server, { name: "", dialect, home: userHome(caller) }).entry;
  return written && { ...written, ...server.rest };
}

export function planFix(caller: Caller, file: ServerFile, redactor: Redactor): Fix {
  const { found, entries } = credentialsIn(file, redactor);
  const names = [...new Set(found.map(({ server }) => server))];
  const edits = new Map(
    names.map((name) => [name, respell(caller, file, name, entries.get(name))] as const).filter(([, entry]) => entry),
  );
  return {
    change: planEdits(file, edits),
    variables: [...new Set(found.filter(({ server }) => edits.has(server)).map(({ variable }) => variable))],
    unfixable: names.filter((name) => !edits.has(name)),
  };
}
