import { SqlSession } from "../data/sql.ts";
import type { Step } from "../step.ts";
import type { ToolCall } from "./arguments.ts";

const DATABASES =
  "sql db database postgres postgresql pg psql mysql mariadb sqlite mssql oracle supabase neon planetscale turso d1 " +
  "bigquery snowflake clickhouse duckdb redshift cockroach dbhub migration statement";
const SQL_START = /^\s*(?:--|\/\*|(?:select|with|insert|update|delete|drop|truncate|alter|create|begin|use|set)\s)/i;
const ONLY_READS = "search docs documentation explain validate format lint suggest generate";
const RUNS = "exec execute run shell bash sh terminal command cmd process powershell pwsh ssh cli call eval";
/** Servers that wrap one program often take its arguments without its name. */
const WRAPPED = ["git", "gh", "kubectl", "helm", "terraform", "docker", "aws", "gcloud", "az", "npm"];

export async function analyseSql({ args, named, about }: ToolCall, step: Step): Promise<void> {
  if (named(ONLY_READS)) return;
  // `query` is also what search tools call their text.
  const vague = about(DATABASES) || named("query execute exec") ? ["query", "queries", "command", "script"] : [];
  const session = new SqlSession(about("mysql mariadb planetscale") ? "mysql" : "standard");
  const keys = ["sql", "sql-query", "sql-statement", "sql-statements", "migration-sql", "statement", "statements"];
  const texts = [...args.texts(keys), ...args.texts(vague).filter((text) => about(DATABASES) || SQL_START.test(text))];
  for (const text of texts) await session.read({ text }, step);
  session.report();
}

async function analyseCommand(command: unknown, { args, about }: ToolCall, step: Step): Promise<void> {
  const program = about("redis valkey") ? "redis-cli" : WRAPPED.find(about);
  const rest = args.texts(["args", "arguments", "argv"]);
  const words = [command].flat().filter((word) => typeof word === "string");
  const [first = ""] = words;
  const lacksProgram = program !== undefined && step.remote === undefined && first.split(" ")[0] !== program;
  const prefix = lacksProgram ? [program] : [];
  if (Array.isArray(command) || (rest.length > 0 && !first.includes(" "))) {
    return step.print(await step.run([...prefix, ...words, ...rest]));
  }
  const isPowerShell = about("powershell pwsh") || args.texts(["shell"]).some((name) => /powershell|pwsh/i.test(name));
  const text = [...prefix, first, ...rest].join(" ");
  step.print(await step.script({ text }, isPowerShell ? "powershell" : "bash"));
}

/** Shell commands and programs in the arguments of a tool that runs them. */
export async function analyseCommands(call: ToolCall, outer: Step): Promise<void> {
  const { args, named, about } = call;
  const runs = named(RUNS) || named(WRAPPED.join(" ")) || about("shell terminal");
  if (!runs || named(ONLY_READS) || about("browser playwright puppeteer devtools")) return;
  const [machine] = args.texts(["host", "hostname", "container", "container-id", "pod", "pod-name", "sandbox-id"]);
  const remote = machine ?? (about("ssh remote sandbox pod pods e2b") ? "another machine" : undefined);
  const [folder] = args.texts(["cwd", "workdir", "working-directory", "working-dir", "directory"]);
  const there = outer.with({ remote });
  const step = there.with({ cwd: folder === undefined ? undefined : there.resolve(`${folder}/`) });

  const language = args.texts(["language", "language-id", "lang"])[0]?.toLowerCase() ?? "";
  const isPython = language.startsWith("py") || about("python jupyter ipython");
  const isJavaScript = /^(?:js|javascript|node|typescript)/.test(language) || about("javascript js node");
  if (isPython || isJavaScript) {
    const runner = isPython ? ["python3", "-c"] : ["node", "-e"];
    for (const code of args.texts(["code", "script"])) step.print(await step.run([...runner, code]));
  }
  const keys = ["command", "cmd", "command-line", "shell-command", "cli-command"];
  const scripts = isPython || isJavaScript ? [] : ["script", ...(/sh$|shell/.test(language) ? ["code"] : [])];
  const commands = [...args.values([...keys, ...scripts]), ...args.texts(["commands"])];
  for (const command of commands.length > 0 ? commands : args.values(["args", "argv"]).map(() => [])) {
    await analyseCommand(command, call, step);
  }
}
