import { namesIn } from "../programs/names.ts";
import { parseOptions, type Options } from "../programs/options.ts";
import type { Program, Programs, Step } from "../step.ts";
import { derive, OPAQUE, type Stream } from "../text.ts";
import { reportLocally } from "./local-database.ts";
import type { SqlDialect } from "./sql-tokens.ts";
import { SqlSession } from "./sql.ts";

/** How a client is given its SQL. Lists of options are written with spaces between them. */
interface Client {
  readonly dialect?: SqlDialect;
  /** The words that must come first, for a client that is part of a larger tool. */
  readonly subcommand?: string;
  /** Options whose value is SQL. */
  readonly sql?: string;
  /** Options whose value names a file of SQL. */
  readonly files?: string;
  /** Other options that take a value. */
  readonly valued?: string;
  /** Short options whose value, if any, is attached. */
  readonly attached?: string;
  /** How many operands stand before those that are SQL. */
  readonly sqlAfter?: number;
  /** Long options are written with one dash. */
  readonly oneDash?: boolean;
  /** The first operand is a database file on this machine. */
  readonly local?: boolean;
  /** Options with which it changes nothing. */
  readonly harmless?: string;
}

const PSQL: Client = { sql: "c command", files: "f file", valued: "d h p U v o L P F R T dbname host username set" };
const MYSQL: Client = { dialect: "mysql", sql: "e execute init-command", valued: "u h P D S", attached: "p" };
const SQLCMD: Client = { dialect: "mssql", sql: "Q q query", files: "i input-file", valued: "S U P d o v s h w" };
const SQLITE: Client = {
  dialect: "sqlite",
  sql: "cmd c s",
  files: "init f",
  valued: "separator newline nullvalue vfs mmap maxsize",
  sqlAfter: 1,
  oneDash: true,
  local: true,
  harmless: "readonly",
};
const CLICKHOUSE: Client = { sql: "q query", files: "queries-file", valued: "h u d" };

const CLIENTS: Readonly<Record<string, readonly Client[]>> = {
  psql: [PSQL],
  pgcli: [PSQL],
  ysqlsh: [PSQL],
  usql: [PSQL],
  mysql: [MYSQL],
  mariadb: [MYSQL],
  mycli: [MYSQL],
  mysqlsh: [{ ...MYSQL, files: "f file" }],
  sqlcmd: [SQLCMD],
  osql: [SQLCMD],
  "invoke-sqlcmd": [{ dialect: "mssql", sql: "query", files: "inputfile", oneDash: true }],
  sqlplus: [{}],
  sqlite3: [SQLITE],
  sqlite: [SQLITE],
  duckdb: [SQLITE],
  litecli: [{ dialect: "sqlite", sql: "e execute", local: true }],
  "clickhouse-client": [CLICKHOUSE],
  clickhouse: [{ ...CLICKHOUSE, subcommand: "client" }],
  cockroach: [{ subcommand: "sql", sql: "e execute", files: "f file", valued: "d u url host" }],
  cqlsh: [{ sql: "e execute", files: "f file", valued: "u p k" }],
  snowsql: [{ sql: "q query", files: "f filename", valued: "a u d s r w c o" }],
  snow: [{ subcommand: "sql", sql: "q query", files: "f filename", valued: "c connection" }],
  trino: [{ sql: "execute", files: "f file" }],
  "spark-sql": [{ sql: "e", files: "f" }],
  hive: [{ sql: "e", files: "f" }],
  beeline: [{ sql: "e", files: "f", valued: "u n p" }],
  bq: [{ dialect: "mysql", subcommand: "query", sqlAfter: 0, valued: "project_id location", harmless: "dry_run" }],
  turso: [{ dialect: "sqlite", subcommand: "db shell", sqlAfter: 1 }],
  wrangler: [{ dialect: "sqlite", subcommand: "d1 execute", sql: "command", files: "file", valued: "e env c config" }],
  prisma: [{ subcommand: "db execute", files: "file", valued: "schema url" }],
  supabase: [{ subcommand: "db query", files: "f file", sqlAfter: 0, valued: "db-url" }],
  heroku: [{ ...PSQL, subcommand: "pg:psql", valued: "a app" }],
  pscale: [{ dialect: "mysql", subcommand: "shell" }],
  wp: [{ dialect: "mysql", subcommand: "db query", sqlAfter: 0 }],
  aws: [
    { subcommand: "rds-data execute-statement", sql: "sql", valued: "profile region" },
    { subcommand: "redshift-data execute-statement", sql: "sql", valued: "profile region" },
    { subcommand: "athena start-query-execution", sql: "query-string", valued: "profile region" },
  ],
  gcloud: [
    { subcommand: "spanner databases execute-sql", sql: "sql", valued: "project" },
    { subcommand: "spanner databases ddl update", sql: "ddl", files: "ddl-file", valued: "project" },
    { subcommand: "sql connect", valued: "project" },
  ],
};

const listOf = (words: string | undefined): string[] => (words === undefined ? [] : namesIn(words));

function readOptions(args: readonly string[], client: Client): Options {
  const respelled = client.oneDash ? args.map((arg) => (/^-[a-z]+$/i.test(arg) ? `-${arg.toLowerCase()}` : arg)) : args;
  const valued = [client.sql, client.files, client.valued].flatMap(listOf);
  return parseOptions(respelled, { valued, attached: listOf(client.attached) });
}

async function analyse(client: Client, options: Options, step: Step): Promise<Stream> {
  if (options.has("help", "version", ...listOf(client.harmless))) return OPAQUE;
  const operands = options.operands.slice(listOf(client.subcommand).length);
  const session = new SqlSession(client.dialect ?? "standard");
  const [sql, files] = [listOf(client.sql), listOf(client.files)];
  const inline = operands.slice(client.sqlAfter ?? Infinity).map((value) => ({ name: undefined, value }));
  let readsInput = true;
  for (const { name, value } of [...options.given, ...inline]) {
    if (value === undefined || (name !== undefined && !sql.includes(name) && !files.includes(name))) continue;
    if (name !== undefined && files.includes(name)) await session.readFile(value, step);
    else await session.read(derive(value, [step.traits(value)]), step);
    readsInput &&= name === "cmd" || name === "init" || name === "init-command";
  }
  // Unknown input is a terminal or a dump, and neither is worth a question.
  if (readsInput && /[^\0]/.test(step.stdin.text)) await session.read(step.stdin, step);
  if (client.local && step.remote === undefined) await reportLocally(session, operands[0], step);
  else session.report();
  return session.output;
}

const asProgram =
  (clients: readonly Client[]): Program =>
  async (args, step) => {
    for (const client of clients) {
      const options = readOptions(args, client);
      const fits = listOf(client.subcommand).every((word, at) => options.operands[at] === word);
      if (fits) return analyse(client, options, step);
    }
    return undefined;
  };

export const sqlPrograms: Programs = Object.fromEntries(
  Object.entries(CLIENTS).map(([name, clients]) => [name, asProgram(clients)]),
);
