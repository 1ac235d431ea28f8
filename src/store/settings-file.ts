import { parse, printParseErrorCode, visit, type ParseError } from "jsonc-parser";
import * as z from "zod/mini";

const OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };

/** The last of two would silently win, while the person approving the file may have read the first. */
function rejectRepeatedKeys(text: string): void {
  const objects: Set<string>[] = [];
  const onObjectProperty = (key: string, _offset: number, _length: number, line: number): void => {
    if (objects.at(-1)?.has(key)) throw new Error(`line ${line + 1} repeats a setting`);
    objects.at(-1)?.add(key);
  };
  visit(
    text,
    { onObjectBegin: () => void objects.push(new Set()), onObjectEnd: () => objects.pop(), onObjectProperty },
    OPTIONS,
  );
}

/**
 * Reads JSON with comments, where an empty file is `{}`. The error may reach an agent, so it repeats nothing from the
 * text: give each part of the schema a message that goes on from its name, such as "must be a number".
 */
export function parseSettings<T>(text: string, schema: z.ZodMiniType<T>): T {
  const errors: ParseError[] = [];
  const json: unknown = parse(text, errors, OPTIONS);
  if (errors[0]) {
    const cause = printParseErrorCode(errors[0].error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    throw new Error(`line ${text.slice(0, errors[0].offset).split("\n").length} is not valid JSON (${cause})`);
  }
  rejectRepeatedKeys(text);
  const parsed = z.safeParse(schema, json ?? {});
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new Error(`${issue?.path.length ? `"${issue.path.join(".")}"` : "it"} ${issue?.message}`);
}
