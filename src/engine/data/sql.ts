import type { Step } from "../step.ts";
import { EMPTY, UNKNOWN, type Stream } from "../text.ts";
import { lossesOf, nameAfter, runsNothing, type SqlLoss } from "./sql-statement.ts";
import { splitStatements, type SqlDialect, type Token } from "./sql-tokens.ts";

const INCLUDE = /^(?:\\ir?|\\include(?:_relative)?|\\\.|source|\.read|:r)\s+(['"]?)(.+)\1$/i;
const SHELL = /^(?:\\!|system\s|\.shell\s|\.system\s|:?!!)(.+)/i;
const DESTRUCTIVE_START = /^\s*(?:drop|truncate|delete)\s/i;
const RUNS_STRINGS = new Set(["EXECUTE", "EXEC", "PREPARE", "SP_EXECUTESQL", "SP_MSFOREACHTABLE"]);

interface Found {
  readonly loss: SqlLoss;
  /** Where it stands, for the finding's route. */
  readonly step: Step;
}

/** The statements of one connection, in order. What it made itself or rolls back is no loss. */
export class SqlSession {
  readonly #dialect: SqlDialect;
  readonly #found: Found[] = [];
  readonly #made = new Set<string>();
  readonly #files = new Set<string>();
  readonly #composed: string[] = [];
  #transactionStart: number | undefined;

  constructor(dialect: SqlDialect) {
    this.#dialect = dialect;
  }

  get found(): readonly Found[] {
    return this.#found;
  }

  /** Statements that its queries put together, for a second client to run: `SELECT 'DROP TABLE ' || name …`. */
  get output(): Stream {
    return { text: this.#composed.join("\n") || UNKNOWN };
  }

  async readFile(name: string, step: Step): Promise<void> {
    if (name === "-" || name === "/dev/stdin") return this.read(step.stdin, step);
    const path = step.resolve(name);
    if (this.#files.has(path)) return;
    this.#files.add(path);
    await this.read(step.files.read(path) ?? EMPTY, step.with({ via: step.show(path) }));
  }

  async read(sql: Stream, step: Step): Promise<void> {
    if (!step.admit(sql)) return;
    for (const statement of splitStatements(sql.text, this.#dialect)) {
      const client = statement.at(-1)?.kind === "client" ? statement.pop()?.text : undefined;
      if (!runsNothing(statement)) await this.#run(statement, client === "\\gexec", step);
      if (client) await this.#runClientCommand(client, step);
    }
  }

  async #run(statement: readonly Token[], runsItsResult: boolean, step: Step): Promise<void> {
    const keys = statement.map(({ key }) => key);
    this.#followTransaction(keys);
    for (const loss of lossesOf(statement)) {
      if (!this.#made.has(loss.name.toLowerCase())) this.#found.push({ loss, step });
    }
    const kind = keys.slice(0, 3).findIndex((key) => key === "TABLE" || key === "DATABASE" || key === "SCHEMA");
    if (keys[0] === "CREATE" && kind > 0 && keys[kind + 1] !== "IF") {
      this.#made.add(nameAfter(statement, kind).toLowerCase());
    }
    if (keys[0] === "USE") this.#made.clear();
    const runsStrings = runsItsResult || keys[0] === "DO" || keys.some((key) => RUNS_STRINGS.has(key));
    if (!runsStrings && keys[0] !== "SELECT") return;
    const text = statement.flatMap((token) => (token.kind === "string" ? token.text : [])).join(UNKNOWN);
    if (runsStrings && text !== "") await this.read({ text }, step.with({ nested: true }));
    else if (DESTRUCTIVE_START.test(text)) this.#composed.push(`${text}${UNKNOWN};`);
  }

  #followTransaction([first, second, third]: readonly string[]): void {
    if (first === "BEGIN" || (first === "START" && second === "TRANSACTION")) {
      this.#transactionStart ??= this.#found.length;
    } else if (first === "COMMIT" || first === "END") {
      this.#transactionStart = undefined;
    } else if (first === "ROLLBACK" && second !== "TO" && third !== "TO" && this.#transactionStart !== undefined) {
      // MySQL commits by itself at a DROP or TRUNCATE, and some of its tables know no transactions.
      if (this.#dialect !== "mysql") this.#found.length = this.#transactionStart;
      this.#transactionStart = undefined;
    }
  }

  async #runClientCommand(line: string, step: Step): Promise<void> {
    const [file, command] = [INCLUDE.exec(line)?.[2], SHELL.exec(line)?.[1]];
    if (file) await this.readFile(file, step);
    else if (command) step.print(await step.script({ text: command }, "bash"));
    else if (/^\\c(?:onnect)?\s/.test(line)) this.#made.clear();
    else if (/^\.restore\s/.test(line)) {
      this.#found.push({ loss: { rule: "sql.drop", verb: "replaces", name: "every table" }, step });
    }
  }

  /** Raises what was found, for a database on a server. */
  report(): void {
    for (const { loss, step } of this.#found) {
      step.emit({ kind: "hazard", rule: loss.rule, detail: `${loss.verb} ${loss.name}`, target: loss.name });
    }
  }
}
