import * as vscode from "vscode";
import * as plugins from "../../plugins/index.ts";
import { loadRedactor } from "../../store/redact/redactor.ts";
import { tell, type Context } from "../context.ts";
import { sheetFinding } from "../findings.ts";
import { confirmInPanel } from "../panel/confirm.ts";
import { visibleLine } from "../visible-text.ts";
import { counted, when } from "../wording.ts";
import { askForSource, carryOut, pickSite, Work } from "./steps.ts";

const MAX_LISTED = 500;

export async function build(context: Context): Promise<void> {
  const site = await pickSite(context);
  const forms = [
    { label: "Folder", description: plugins.DEFAULT_OUTPUT, zip: false },
    { label: "Folder and zip", description: "with its SHA-256, for sharing", zip: true },
  ];
  const form = site && (await vscode.window.showQuickPick(forms, { title: "Build Plugin" }));
  if (!site || !form) return;
  const { name, version, files, notes } = await new Work(site).run("Building the plugin", (at) =>
    plugins.buildPlugin(at, form),
  );
  const message = [`Built ${name} ${version}: ${counted(files, "file")} in ${plugins.DEFAULT_OUTPUT}.`, ...notes].join(
    " ",
  );
  tell("Information", message, { Verify: ["belay.verifyPlugin"] });
}

export async function verify(context: Context): Promise<void> {
  const site = await pickSite(context, { changes: false });
  if (!site) return;
  const { ok, source, sha256, files, problems, notes } = await new Work(site).run("Verifying the plugin", (at) =>
    plugins.verifyPlugin(at),
  );
  const rebuild = await confirmInPanel(context.panel, {
    title: ok ? "The plugin is verified" : "The plugin fails verification",
    subtitle: source,
    sections: [
      {
        heading: counted(problems.length, "problem"),
        items: problems.slice(0, MAX_LISTED).map((name) => ({ name, note: "", status: "failed" as const })),
      },
      { heading: "Build", items: [{ name: "SHA-256", note: counted(files, "file"), code: sha256 }] },
      { heading: "Notes", items: notes.map((name) => ({ name, note: "" })) },
    ].filter(({ items }) => items.length > 0),
    action: ok ? undefined : "Build Again",
  });
  if (rebuild) await build(context);
}

export async function install(context: Context): Promise<void> {
  const site = await pickSite(context);
  const asked = site && (await askForSource(site, "Install Plugin"));
  if (!site || !asked) return;
  const work = new Work(site);
  const plan = await work.run("Reading the plugin", (at) => plugins.planInstall(at, asked.source, asked.hash));
  const done = await carryOut(context, work, plan);
  if (done) tell("Information", `Installed ${done.result.name}.`, { "Roll Back": ["belay.rollBackPlugin"] });
}

async function pickInstalled(
  site: plugins.Site,
  title: string,
  kind?: "provider",
): Promise<plugins.Installed | undefined> {
  const items = (await plugins.listInstalled(site))
    .filter((plugin) => kind === undefined || plugin.kind === kind)
    .map((plugin) => ({
      plugin,
      label: visibleLine(`${plugin.name} ${plugin.release ?? ""}`),
      description:
        plugin.changes.length > 0 ? `${counted(plugin.changes.length, "file")} changed since` : "as approved",
      detail: visibleLine(plugin.source),
    }));
  if (items.length > 0) return (await vscode.window.showQuickPick(items, { title }))?.plugin;
  tell("Information", `No ${kind ?? "plugin"} is installed here.`, { Install: ["belay.installPlugin"] });
  return undefined;
}

export async function list(context: Context): Promise<void> {
  const site = await pickSite(context, { changes: false });
  const plugin = site && (await pickInstalled(site, "Installed Plugins"));
  if (!site || !plugin) return;
  const { name, folder, source, date, sha256, changes } = plugin;
  const wantsRemoval = await confirmInPanel(context.panel, {
    title: `${name} ${plugin.release ?? ""}`,
    subtitle: folder,
    sections: [
      { heading: "Provenance", items: [{ name: source, note: when(date), code: sha256 }] },
      {
        heading: "Changed since",
        items: changes.slice(0, MAX_LISTED).map(({ path, state }) => ({ name: path, note: state })),
      },
    ].filter(({ items }) => items.length > 0),
    action: vscode.workspace.isTrusted ? "Remove…" : undefined,
  });
  const work = new Work(site);
  if (wantsRemoval && (await carryOut(context, work, await plugins.planRemoval(work.site, name))))
    tell("Information", `Removed ${name}.`);
}

export async function run(context: Context): Promise<void> {
  const site = await pickSite(context);
  const provider = site && (await pickInstalled(site, "Run Provider", "provider"));
  const content = provider && (await vscode.window.showInputBox({ title: `Ask ${provider.name}` }));
  if (!site || !provider || !content) return;
  const request = { messages: [{ role: "user", content }] };
  const { choices, withheld } = await new Work(site).run(
    `Asking ${provider.name}`,
    (at, signal) => plugins.runProvider(at, provider.name, request, { signal }),
    true,
  );
  const { message } = choices[0];
  const allowed = (await loadRedactor(site.caller, [site.root])).data(message.tool_calls);
  const items = [...allowed.map((call) => ({ call, decision: "allow" })), ...withheld].map(({ call, decision }) => ({
    name: call.function.name,
    note: decision,
    code: JSON.stringify(call.function.arguments),
  }));
  await confirmInPanel(context.panel, {
    title: `${provider.name} answered`,
    subtitle: "Belay judges its tool calls, and carries none of them out.",
    quote: message.content ? { heading: "Answer", text: message.content } : undefined,
    findings: withheld.flatMap(({ findings }) => findings.map((finding) => sheetFinding(finding, [site.root]))),
    sections: items.length > 0 ? [{ heading: "Tool calls", items }] : [],
  });
}
