import { resolve } from "node:path";
import { Argument, Option, type Command } from "commander";
import { isBuiltIn } from "../../engine/manifest/manifest.ts";
import { HOST_IDS, HOST_NAMES, type HostId } from "../../hosts/protocol.ts";
import { readAccess, setAccess, switchOf } from "../../manifest/access.ts";
import { thisProcess, type Caller } from "../../store/caller.ts";
import { confirm } from "../confirm.ts";
import { oneLine, print, printError, printJson } from "../output.ts";
import { examples, jsonOption, yesOption } from "../usage.ts";

interface AccessOptions {
  readonly host?: HostId;
  readonly yes?: boolean;
  readonly json?: boolean;
}

export const ACCESS_FLAGS = ["--safe", "--read-only"];

async function approveFile(caller: Caller, file: string, options: AccessOptions): Promise<string> {
  const { approve, readSubject } = await import("../../trust/trust.ts");
  const { describeManifest, parseManifest } = await import("../../manifest/parse.ts");
  const subject = readSubject(resolve(caller.cwd, file));
  const { manifest, problem } = parseManifest(subject.text, file);
  if (problem) throw new Error(problem.replace("Read-only applies instead.", "Nothing was changed."));
  for (const { name, note } of describeManifest(manifest))
    (options.json ? printError : print)(`${name.padEnd(10)}${oneLine(note)}`);
  await confirm("Allow this much? If the file changes, read-only applies until you approve it again.", options);
  return (await approve(caller, subject)).path;
}

async function show(caller: Caller, { json }: AccessOptions): Promise<void> {
  const { loadManifest } = await import("../../manifest/load.ts");
  const all = switchOf(caller) ?? "full";
  const hosts = HOST_IDS.flatMap((host) => {
    const manifest = readAccess(caller).hosts[host];
    return manifest ? [{ host, manifest, problem: loadManifest(caller, manifest).problem }] : [];
  });
  if (json) return printJson({ all, hosts });
  print(
    all === "full" ? "All agents: full access, under the policy." : `All agents: ${all}. "belay access full" ends it.`,
  );
  for (const { host, manifest, problem } of hosts) print(`${HOST_NAMES[host]}: ${oneLine(problem ?? manifest)}`);
}

async function run(choice: string | undefined, options: AccessOptions, self: Command): Promise<void> {
  const caller = thisProcess();
  const { host } = options;
  // The flags only ever tighten, so an agent may use them too.
  const wanted = choice ?? (caller.env.BELAY_ACCESS ? switchOf(caller) : undefined);
  if (wanted === "full" || (wanted !== undefined && isBuiltIn(wanted))) {
    const source = wanted === "full" ? undefined : wanted;
    if (host && choice === undefined) self.error(`error: name the manifest: belay access ${wanted} --host ${host}`);
    await setAccess(caller, host ? { host, source } : { all: source });
  } else if (wanted !== undefined) {
    if (!host) return self.error("error: a manifest file needs --host. For all agents, choose safe, read-only or full");
    await setAccess(caller, { host, source: await approveFile(caller, wanted, options) });
  }
  await show(caller, options);
}

export function addAccessCommand(program: Command): void {
  program
    .option("--safe", "let agents read and use tools, but change no file; alone, from now on")
    .option("--read-only", "let agents only read; alone, from now on")
    .hook("preAction", () => {
      const { safe, readOnly } = program.opts<{ safe?: boolean; readOnly?: boolean }>();
      if (readOnly) process.env.BELAY_ACCESS = "read-only";
      else if (safe) process.env.BELAY_ACCESS ||= "safe";
    })
    .command("access")
    .description("put all agents, or one host, under a manifest")
    .addArgument(new Argument("[manifest]", "safe, read-only, full or a file; without it, show what is in force"))
    .addOption(new Option("--host <host>", "only this host").choices(HOST_IDS))
    .addOption(yesOption())
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples("belay access read-only", "belay access docs.manifest.json --host codex", "belay access full"),
    )
    .action(run);
}
