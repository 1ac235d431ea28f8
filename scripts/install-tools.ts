// Installs, into .tools, the real programs that the tests drive. Whatever is already there is left as it is.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

const TOOLS = join(import.meta.dirname, "../.tools");

/** The versions that docs/hosts.md names as tested. */
const AGENTS = {
  claude: "@anthropic-ai/claude-code@2.1.358",
  codex: "@openai/codex@0.177.4",
  gemini: "@google/gemini-cli@0.72.0",
  copilot: "@github/copilot@1.0.102",
};

const CONDA = {
  conda: { "bin/code-server": "code-server", "bin/pwsh": "powershell" },
  linters: { "bin/ruff": "ruff", "lib/dotnet/dotnet": "dotnet-sdk" },
};

const missing = (folder: string, packages: Record<string, string>): string[] =>
  Object.entries(packages).flatMap(([program, name]) => (existsSync(join(folder, program)) ? [] : [name]));

function install(names: readonly string[], installer: string, args: readonly string[]): void {
  if (names.length === 0) return;
  try {
    execFileSync(installer, [...args, ...names], { stdio: "inherit" });
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === "ENOENT" ? "is not on PATH" : "failed";
    console.error(`Could not install ${names.join(", ")}: ${installer} ${cause}.`);
    process.exitCode = 1;
  }
}

const agents = join(TOOLS, "agents");
const npmOptions = ["--prefix", agents, "--no-audit", "--no-fund"];
install(missing(join(agents, "node_modules/.bin"), AGENTS), "npm", ["install", ...npmOptions]);

for (const [name, packages] of Object.entries(CONDA)) {
  const prefix = join(TOOLS, name);
  const verb = existsSync(join(prefix, "conda-meta")) ? "install" : "create";
  install(missing(prefix, packages), "micromamba", [verb, "--yes", "--prefix", prefix, "--channel", "conda-forge"]);
}
