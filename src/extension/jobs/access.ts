import { basename } from "node:path";
import * as vscode from "vscode";
import { HOST_IDS, HOST_NAMES } from "../../hosts/protocol.ts";
import { readAccess, setAccess } from "../../manifest/access.ts";
import { describeManifest, parseManifest } from "../../manifest/parse.ts";
import { approve, readSubject } from "../../trust/trust.ts";
import type { Context } from "../context.ts";
import { confirmInPanel } from "../panel/confirm.ts";
import { inert } from "../visible-text.ts";
import { homePath } from "../wording.ts";

const LEVELS = [
  { label: "Full access", detail: "Belay's policy decides.", source: undefined },
  { label: "Safe", detail: "Reads the project, fetches pages and calls MCP tools. Changes no file.", source: "safe" },
  { label: "Read-only", detail: "Only reads the project and searches the web.", source: "read-only" },
] as const;

const levels = (current: string | undefined) =>
  LEVELS.map((level) => ({ ...level, description: level.source === current ? "current" : "" }));

async function approveFile({ caller, panel }: Context, file: string, agent: string): Promise<string | undefined> {
  if (!vscode.workspace.isTrusted)
    throw new Error("A manifest file cannot be approved in Restricted Mode. Trust the folder first.");
  const subject = readSubject(file);
  const { manifest, problem } = parseManifest(subject.text, basename(file));
  if (problem) throw new Error(problem.replace("Read-only applies instead.", "Nothing was changed."));
  const agreed = await confirmInPanel(panel, {
    title: `Put ${agent} under this manifest?`,
    subtitle: homePath(caller, file),
    sections: [{ heading: "All that it allows", items: describeManifest(manifest) }],
    assurance: { tone: "neutral", text: "If the file changes, read-only applies until you approve it again." },
    action: "Use Manifest",
  });
  return agreed && (await approve(caller, subject)).path;
}

async function chooseForHost(context: Context): Promise<void> {
  const { hosts } = readAccess(context.caller);
  const agents = HOST_IDS.map((host) => ({ label: HOST_NAMES[host], description: inert(hosts[host] ?? ""), host }));
  const agent = await vscode.window.showQuickPick(agents, { title: "Put an Agent under a Manifest" });
  if (!agent) return;
  const found = await vscode.workspace.findFiles("**/{.manifest.json,*.manifest.json}", "**/node_modules/**", 50);
  const files = found.map((uri) => ({ label: inert(vscode.workspace.asRelativePath(uri)), file: uri.fsPath }));
  const picked = await vscode.window.showQuickPick([...levels(hosts[agent.host]), ...files], {
    title: `Access for ${agent.label}`,
    placeHolder: "The workspace's .manifest.json files are listed too",
  });
  if (!picked) return;
  const source = "file" in picked ? await approveFile(context, picked.file, agent.label) : picked.source;
  if (source !== undefined || !("file" in picked)) await setAccess(context.caller, { host: agent.host, source });
}

export async function chooseAccess(context: Context): Promise<void> {
  const one = { label: "One agent…", detail: "Put a single host under a manifest.", source: "one" } as const;
  const picked = await vscode.window.showQuickPick([...levels(readAccess(context.caller).all), one], {
    title: "Access for All Agents",
    placeHolder: "Holds in every workspace, from the agents' next step",
  });
  if (picked)
    await (picked.source === "one" ? chooseForHost(context) : setAccess(context.caller, { all: picked.source }));
}
