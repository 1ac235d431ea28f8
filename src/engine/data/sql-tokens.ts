// Statement labellers hide the tokens that a WHERE clause is judged by, and misread MySQL's `\'` and client commands.

export type SqlDialect = "standard" | "mysql" | "sqlite" | "mssql";

export interface Token {
  /** `client` is a line that the client acts on itself: `\i file`, `.read file`. */
  readonly kind: "word" | "name" | "string" | "mark" | "client";
  /** As written, without quotes. */
  readonly text: string;
  /** A word in capitals, or a mark. Empty for anything quoted, which is never a keyword. */
  readonly key: string;
}

const PLAIN_STRING = String.raw`'[^']*(?:''[^']*)*'?`;
const ESCAPED_STRING = String.raw`'[^'\\]*(?:(?:\\[^]|'')[^'\\]*)*'?`;
const LINE_START = String.raw`(?<=^[ \t]{0,80})`;

function lexer(dialect: SqlDialect): RegExp {
  const pick = (choices: Partial<Record<SqlDialect, string>>, otherwise: string): string =>
    choices[dialect] ?? otherwise;
  const blockComment = String.raw`/\*[^]*?(?:\*/|(?![^]))`;
  const parts = {
    // MySQL runs what stands in `/*!40101 … */`.
    skip: pick({ mysql: String.raw`#.*|--(?!\S).*|/\*M?!\d*|\*/|${blockComment}` }, `--.*|${blockComment}`),
    client: pick(
      {
        sqlite: String.raw`${LINE_START}\.[a-z].*`,
        mysql: String.raw`\\[.!].*|\\g|(?<=(?:^|;)[ \t]{0,80})(?:source|system|delimiter)[ \t]+[^\s=,][^;\n]*`,
        mssql: String.raw`${LINE_START}(?::r\s.*|:?!!.*|go[ \t\d]*$)`,
      },
      String.raw`\\[a-z!].*`,
    ),
    string: pick(
      { mysql: String.raw`${ESCAPED_STRING}|"[^"\\]*(?:\\[^][^"\\]*)*"?` },
      String.raw`e${ESCAPED_STRING}|n?${PLAIN_STRING}|(?<tag>\$(?:[a-z_]\w{0,62})?\$)[^]*?(?:\k<tag>|(?![^]))`,
    ),
    name: `"[^"]*"?|\`[^\`]*\`?${pick({ standard: "", mysql: "" }, String.raw`|\[[^\]]*\]?`)}`,
    word: String.raw`[\w\x00\x80-\uffff]+`,
    mark: String.raw`\S`,
  };
  const groups = Object.entries(parts).map(([kind, source]) => `(?<${kind}>${source})`);
  return new RegExp(groups.join("|"), "gim");
}

function unquote(text: string, tag: string | undefined): string {
  if (tag) return text.slice(tag.length, text.endsWith(tag) ? -tag.length : undefined);
  return text
    .replace(/^[en]?./i, "")
    .replace(/['"]$/, "")
    .replaceAll("''", "'");
}

function* tokenise(sql: string, dialect: SqlDialect): Generator<Token> {
  for (const { 0: text, groups = {} } of sql.replace(/^\uFEFF/, "").matchAll(lexer(dialect))) {
    if (groups.word) yield { kind: "word", text, key: text.toUpperCase() };
    else if (groups.mark) yield { kind: "mark", text, key: text };
    else if (groups.name) yield { kind: "name", text: text.slice(1, -1), key: "" };
    else if (groups.string) yield { kind: "string", text: unquote(text, groups.tag), key: "" };
    else if (groups.client) yield { kind: "client", text: text.trim(), key: "" };
  }
}

const ROUTINES = new Set(["TRIGGER", "PROCEDURE", "PROC", "FUNCTION", "EVENT", "RULE", "POLICY", "PUBLICATION"]);
const NOT_ROUTINES = new Set(["TABLE", "VIEW", "INDEX", "("]);
const INNER_ENDS = new Set(["IF", "LOOP", "WHILE", "REPEAT"]);

/** Whether the statement stores code for later, and runs none of it. */
export function definesRoutine(tokens: readonly Token[]): boolean {
  if (tokens[0]?.key !== "CREATE" && tokens[0]?.key !== "ALTER") return false;
  const kind = tokens.slice(1, 12).find(({ key }) => ROUTINES.has(key) || NOT_ROUTINES.has(key));
  return ROUTINES.has(kind?.key ?? "");
}

/** Statements in order. A client command ends the statement before it, and is that statement's last token. */
export function* splitStatements(sql: string, dialect: SqlDialect): Generator<Token[]> {
  let statement: Token[] = [];
  let openBlocks = 0;
  for (const token of tokenise(sql, dialect)) {
    const afterEnd = statement.at(-1)?.key === "END";
    if (token.key === "BEGIN" && definesRoutine(statement)) openBlocks++;
    else if (openBlocks > 0 && token.key === "END") openBlocks--;
    else if (afterEnd ? INNER_ENDS.has(token.key) : token.key === "CASE" && openBlocks > 0) {
      if (definesRoutine(statement)) openBlocks++;
    }
    if (token.key !== ";") statement.push(token);
    if (token.kind === "client" || (token.key === ";" && openBlocks === 0)) {
      yield statement;
      statement = [];
      openBlocks = 0;
    }
  }
  yield statement;
}
