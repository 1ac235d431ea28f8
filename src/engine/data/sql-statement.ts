import { isKnown } from "../text.ts";
import { definesRoutine, type Token } from "./sql-tokens.ts";

export interface SqlLoss {
  readonly rule: "sql.drop" | "sql.all-rows";
  /** "drops table", "deletes every row of". */
  readonly verb: string;
  readonly name: string;
}

const words = (list: string): ReadonlySet<string> => new Set(list.split(" "));

const RUNS_NOTHING = words("GRANT REVOKE DENY SHOW COMMENT DESCRIBE DESC HELP");
const HOLDS_DATA = words("DATABASE SCHEMA TABLE TABLES KEYSPACE COLUMNFAMILY TABLESPACE OWNED USER ROLE");
const HOLDS_NO_DATA = words(
  "CONSTRAINT INDEX KEY PRIMARY FOREIGN CHECK UNIQUE DEFAULT NOT IDENTITY EXPRESSION TRIGGER PROJECTION",
);
const BEFORE_A_NAME = words("IF NOT EXISTS ONLY FROM TABLE COLUMN BY IGNORE LOW_PRIORITY QUICK");
/** After these, DELETE and UPDATE name an event or a lock. */
const BEFORE_AN_EVENT = words("ON FOR KEY DO OR OF BEFORE AFTER . ,");
const ENDS_CLAUSE = words("RETURNING ORDER LIMIT DELETE UPDATE INSERT DROP TRUNCATE COMMIT");
const MAX_NAME_PARTS = 8;

/** The dotted name that follows the position. */
export function nameAfter(tokens: readonly Token[], position: number): string {
  const rest = tokens.slice(position + 1, position + 4 * MAX_NAME_PARTS);
  const start = rest.findIndex(({ key }) => !BEFORE_A_NAME.has(key));
  let end = start + 1;
  while (rest[end]?.key === ".") end += 2;
  const name = rest.slice(start, end).map(({ text }) => text);
  return name.join("") + (rest[end]?.key === "," ? " and others" : "");
}

/** The tokens of the clause that starts here, each with its depth in brackets. */
function* clause(tokens: readonly Token[], start: number): Generator<[Token, number]> {
  for (let at = start, depth = 0, token = tokens[at]; token; token = tokens[++at]) {
    if (token.key === ")" && --depth < 0) return;
    if (ENDS_CLAUSE.has(token.key) && (depth === 0 || token.key === "DELETE" || token.key === "UPDATE")) return;
    yield [token, depth];
    if (token.key === "(") depth++;
  }
}

function isTautology(tokens: readonly Token[]): boolean {
  const [left, operator, right, ...more] = tokens;
  if (!left || more.length > 0) return false;
  if (!operator) return left.key === "TRUE" || /^[1-9]\d*$/.test(left.key);
  if (operator.key === "LIKE") return right?.text === "%";
  if (operator.key === ">") return Number(left.text) > Number(right?.text);
  return operator.key === "=" && left.kind === right?.kind && left.text === right.text && isKnown(left.text);
}

function splitAt(tokens: readonly Token[], key: string): Token[][] {
  const parts: Token[][] = [[]];
  for (const token of tokens) {
    if (token.key === key) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}

function picksRows(tokens: readonly Token[], start: number): boolean {
  const parts = [...clause(tokens, start)];
  const where = parts.findIndex(([{ key }, depth]) => key === "WHERE" && depth === 0);
  if (where < 0) return parts.some(([{ key }, depth]) => key === "JOIN" && depth === 0);
  const condition = parts.slice(where + 1).flatMap(([token]) => (token.key === "(" || token.key === ")" ? [] : token));
  return !splitAt(condition, "OR").some((alternative) => splitAt(alternative, "AND").every(isTautology));
}

function dropped(tokens: readonly Token[], at: number): SqlLoss | undefined {
  const kind = tokens[at + 1]?.key ?? "";
  if (tokens[0]?.key === "ALTER" && tokens[1]?.key === "TABLE" && kind !== "TABLE" && kind !== "DATABASE") {
    if (HOLDS_NO_DATA.has(kind)) return undefined;
    const verb = kind === "PARTITION" ? "drops a partition of" : `drops column ${nameAfter(tokens, at)} of`;
    return { rule: "sql.drop", verb, name: nameAfter(tokens, 1) };
  }
  const cascades = tokens.at(-1)?.key === "CASCADE" && ["TYPE", "DOMAIN", "EXTENSION"].includes(kind);
  if (!HOLDS_DATA.has(kind) && !cascades) return undefined;
  const verb = kind === "OWNED" ? "drops all that is owned by" : `drops ${kind.toLowerCase()}`;
  return { rule: "sql.drop", verb, name: nameAfter(tokens, at + 1) };
}

function lossAt(tokens: readonly Token[], at: number): SqlLoss | undefined {
  const [before = "", key, after = ""] = [tokens[at - 1]?.key, tokens[at]?.key, tokens[at + 1]?.key];
  const allRows = (verb: string): SqlLoss => ({ rule: "sql.all-rows", verb, name: nameAfter(tokens, at) });
  if (BEFORE_AN_EVENT.has(before)) {
    const replaces = key === "REPLACE" && at === 2 && ["TABLE", "DATABASE", "SCHEMA"].includes(after);
    return replaces ? { rule: "sql.drop", verb: "replaces", name: nameAfter(tokens, at + 1) } : undefined;
  }
  switch (key) {
    case "DROP":
      return dropped(tokens, at);
    case "TRUNCATE":
      return after === "(" || after === ")" ? undefined : allRows("deletes every row of");
    case "DELETE":
      return (at === 0 || after === "FROM") && !picksRows(tokens, at + 1) ? allRows("deletes every row of") : undefined;
    case "UPDATE": {
      const sets = after !== "SET" && clause(tokens, at + 1).some(([token]) => token.key === "SET");
      return sets && !picksRows(tokens, at + 1) ? allRows("overwrites every row of") : undefined;
    }
    default:
      return undefined;
  }
}

export function runsNothing(tokens: readonly Token[]): boolean {
  const first = tokens[0]?.key ?? "";
  if (first === "EXPLAIN") return !tokens.slice(0, 12).some(({ key }) => key === "ANALYZE" || key === "ANALYSE");
  const setsPrivileges = first === "ALTER" && tokens[1]?.key === "DEFAULT";
  return RUNS_NOTHING.has(first) || setsPrivileges || definesRoutine(tokens);
}

/** What one statement destroys. Verbs count wherever they stand, as in `WITH … AS (DELETE …)` and in T-SQL batches. */
export const lossesOf = (tokens: readonly Token[]): SqlLoss[] => tokens.flatMap((_, at) => lossAt(tokens, at) ?? []);
