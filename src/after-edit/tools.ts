// How each formatter and linter is asked about one file.
import { dirname, relative } from "node:path";
import type { Surroundings } from "./project.ts";
import type { ToolId } from "./settings.ts";

export interface Step {
  readonly args: readonly string[];
  /** The exit code that means "found something". Any other but 0 means that the tool itself failed. */
  readonly findingsCode?: number;
  /** It exits with 0 after warnings too, and prints nothing for a clean file. */
  readonly speaksOnlyOfFindings?: boolean;
}

export interface Invocation {
  /** Names of the program, best first. */
  readonly programs: readonly string[];
  readonly cwd: string;
  readonly steps: readonly Step[];
}

interface Edited {
  /** Absolute, so that no name can pass for an option. */
  readonly file: string;
  readonly root: string;
  readonly around: Surroundings;
  readonly fix: boolean;
}

interface Tool {
  readonly name: string;
  readonly files: RegExp;
  /** Undefined where the project does not use the tool. A sentence where it should run and cannot. */
  plan(edited: Edited): Invocation | string | undefined;
}

/** The file comes in a variable, so that no name is read as PowerShell. The analyser takes its path as a wildcard. */
const ANALYSE_SCRIPT = `$ErrorActionPreference = 'Stop'
if (-not (Get-Module -ListAvailable PSScriptAnalyzer)) { 'The PSScriptAnalyzer module is not installed.'; exit 3 }
$options = @{ Path = [WildcardPattern]::Escape($env:BELAY_FILE); Severity = 'ParseError', 'Error', 'Warning' }
if (Test-Path PSScriptAnalyzerSettings.psd1) { $options.Settings = (Resolve-Path PSScriptAnalyzerSettings.psd1).Path }
$found = @(Invoke-ScriptAnalyzer @options)
$found | ForEach-Object { '{0}:{1} {2} {3} ({4})' -f $_.Line, $_.Column, $_.Severity, $_.Message, $_.RuleName }
if ($found.Count) { exit 2 }`;

/** In the order in which they run: formatters first. */
export const TOOLS: Readonly<Record<ToolId, Tool>> = {
  prettier: {
    name: "Prettier",
    files: /\.(?:[cm]?[jt]sx?|json[c5]?|css|scss|less|html|vue|mdx?|ya?ml|graphql|gql)$/i,
    plan({ file, around, fix }) {
      const config =
        around.nearest(/^(?:\.prettierrc(?:\.\w+)?|prettier\.config\.\w+)$/) ?? around.packageNaming("prettier");
      if (!config) return undefined;
      // It looks for its ignore file only where it is started.
      const cwd = dirname(around.nearest(/^\.prettierignore$/) ?? config);
      const args = [fix ? "--write" : "--check", "--log-level=warn", file];
      return { programs: ["prettier"], cwd, steps: [{ args, findingsCode: 1 }] };
    },
  },
  eslint: {
    name: "ESLint",
    files: /\.(?:[cm]?[jt]sx?|vue|svelte|astro)$/i,
    plan({ file, around, fix }) {
      const flat = around.nearest(/^eslint\.config\.[cm]?[jt]s$/);
      const config = flat ?? around.nearest(/^\.eslintrc(?:\.\w+)?$/) ?? around.packageNaming("eslintConfig");
      if (!config) return undefined;
      const args = [...(fix ? ["--fix"] : []), ...(flat ? ["--no-warn-ignored"] : []), file];
      return {
        programs: ["eslint"],
        cwd: dirname(config),
        steps: [{ args, findingsCode: 1, speaksOnlyOfFindings: true }],
      };
    },
  },
  ruff: {
    name: "Ruff",
    files: /\.pyi?$/i,
    plan({ file, root, fix }) {
      const rest = ["--force-exclude", "--no-cache", file];
      // An import that the agent's next edit will use must not be removed in between.
      const fixes = fix ? ["--fix", "--unfixable=F401"] : ["--no-fix"];
      const steps = [
        { args: ["format", ...(fix ? [] : ["--check"]), ...rest], findingsCode: 1 },
        { args: ["check", ...fixes, "--output-format=concise", "--quiet", ...rest], findingsCode: 1 },
      ];
      return { programs: ["ruff"], cwd: root, steps };
    },
  },
  "dotnet-format": {
    name: "dotnet format",
    files: /\.(?:cs|vb)$/i,
    plan({ file, around, fix }) {
      const project = around.nearest(/\.(?:cs|vb)proj$/i);
      if (!project) return "no project file was found above this file";
      const cwd = dirname(project);
      // It matches `--include` against paths relative to where it is started, and nothing else.
      const args = ["format", project, "--include", `./${relative(cwd, file)}`];
      const verify = { args: [...args, "--verify-no-changes"], findingsCode: 2, speaksOnlyOfFindings: true };
      return { programs: ["dotnet"], cwd, steps: fix ? [{ args }, verify] : [verify] };
    },
  },
  psscriptanalyzer: {
    name: "PSScriptAnalyzer",
    files: /\.ps[dm]?1$/i,
    plan({ root, around }) {
      const settings = around.nearest(/^PSScriptAnalyzerSettings\.psd1$/i);
      const args = ["-NoLogo", "-NoProfile", "-NonInteractive", "-Command", ANALYSE_SCRIPT];
      return {
        programs: ["pwsh", "powershell"],
        cwd: settings ? dirname(settings) : root,
        steps: [{ args, findingsCode: 2 }],
      };
    },
  },
};
