// What the person does with memory from the palette.
import { join } from "node:path";
import * as vscode from "vscode";
import * as memory from "../../memory/index.ts";
import { RECORD_TYPES } from "../../memory/record.ts";
import { loadRedactor } from "../../store/redact/redactor.ts";
import { tell, withProgress, type Context } from "../context.ts";
import { confirmInPanel } from "../panel/confirm.ts";
import { inert } from "../visible-text.ts";
import type { MemorySubject } from "./rows.ts";
import { openScopes, pickScope } from "./scopes.ts";

const PERSON = { source: "the person" };

const askFor = (title: string, prompt: string, optional = false): Thenable<string | undefined> =>
  vscode.window.showInputBox({
    title,
    prompt,
    ignoreFocusOut: true,
    validateInput: (text) => (optional || text.trim() ? undefined : "This cannot be empty."),
  });

/** The person has just typed it, so it needs no second look. */
async function keep(scope: memory.MemoryScope, proposed: memory.Proposed): Promise<void> {
  if (proposed.kind !== "waiting") return tell("Information", "That is already in memory.");
  await memory.acceptPending(memory.findPending(scope, proposed.id, await loadRedactor(scope.caller, [scope.root])));
  await vscode.commands.executeCommand("belay.memory.focus");
}

export async function addMemory(context: Context): Promise<void> {
  const title = "Add to Memory";
  const scope = await pickScope(context, title);
  const body = scope && (await askFor(title, "What should agents know in later conversations?"));
  const type = body && (await vscode.window.showQuickPick(RECORD_TYPES, { title: "Kind of Record" }));
  if (type) await keep(scope, await memory.proposeRecord(scope, { body, type }, PERSON));
}

export async function writeHandoff(context: Context): Promise<void> {
  const title = "Write a Handoff";
  const scope = await pickScope(context, title);
  const goal = scope && (await askFor(title, "What is the work for?"));
  const status = goal && (await askFor(title, "Where does it stand?"));
  if (!status) return;
  const next = await askFor(title, "What comes next? (optional)", true);
  if (next === undefined) return;
  await keep(scope, await memory.proposeHandoff(scope, { goal, status, nextSteps: next.trim() ? [next] : [] }, PERSON));
}

async function showText({ panel }: Context, title: string, subtitle: string, text: string): Promise<void> {
  const lines = text
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => [{ text: line }]);
  await confirmInPanel(panel, { title, subtitle, command: { heading: "Text", lines } });
}

export async function showHandoff(context: Context, root?: unknown): Promise<void> {
  const scope = openScopes(context).find((open) => open.root === root) ?? (await pickScope(context, "Show Handoff"));
  if (!scope) return;
  const handoff = await memory.recallHandoff(scope);
  if (handoff) return showText(context, "Handoff", `From ${handoff.source}`, handoff.page);
  tell("Information", "There is no handoff here.", { "Write One": ["belay.writeHandoff"] });
}

export async function showDigest(context: Context): Promise<void> {
  const scope = await pickScope(context, "Show Memory Digest");
  if (!scope) return;
  const digest = await withProgress("Reading memory", () => memory.buildDigest(scope));
  if (digest)
    return showText(context, "Memory digest", "What an agent is told when a conversation starts here", digest);
  tell("Information", "A conversation here is told nothing at its start.", { "Add to Memory": ["belay.addMemory"] });
}

export async function recallMemory(context: Context): Promise<void> {
  const title = "Recall from Memory";
  const scope = await pickScope(context, title);
  if (!scope) return;
  const records = await withProgress("Reading memory", () => memory.approvedRecords(scope));
  const choices = records.map((record) => ({
    label: inert(record.title),
    description: inert([record.status, ...record.tags].join(" · ")),
    detail: inert(memory.statement(record)),
    file: join(scope.root, record.file),
  }));
  const placeHolder = records.length > 0 ? "Search the approved records" : "Nothing is remembered here yet";
  const options = { title, placeHolder, matchOnDescription: true, matchOnDetail: true };
  const picked = await vscode.window.showQuickPick(choices, options);
  if (picked) await vscode.window.showTextDocument(vscode.Uri.file(picked.file));
}

export async function pickMemoryMode(context: Context): Promise<void> {
  const title = "Set Memory Mode";
  const scope = await pickScope(context, title);
  if (!scope) return;
  const present = memory.readMemoryMode(scope);
  const choices = (["longterm", "session", "off"] as const).map((label) => ({
    label,
    description: label === present ? "current" : "",
    detail: memory.MEMORY_MODES[label],
  }));
  const picked = await vscode.window.showQuickPick(choices, { title });
  if (picked) await memory.setMemoryMode(scope, picked.label);
}

export async function keepUp(step: memory.Upkeep, { scope, id }: MemorySubject): Promise<void> {
  await memory.keepUp(scope, step, id);
  if (step !== "promote") return;
  tell("Information", "It reaches agents as a rule once you sync the rules.", { "Sync Rules": ["belay.syncRules"] });
}
