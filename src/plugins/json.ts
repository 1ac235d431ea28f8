import { parse, printParseErrorCode, type ParseError } from "jsonc-parser";
import * as z from "zod/mini";
import { decode } from "./tree.ts";

/** A JSON file as people save it: comments, trailing commas and a byte order mark are welcome. Empty is `{}`. */
export function readJson<Value>(name: string, data: Buffer, schema: z.ZodMiniType<Value>): Value {
  const text = decode(data);
  const errors: ParseError[] = [];
  const json: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    throw new Error(`${name}:${line} is not valid JSON (${printParseErrorCode(errors[0].error)}).`);
  }
  const parsed = z.safeParse(schema, json);
  if (parsed.success) return parsed.data;
  throw new Error(`${name}: "${parsed.error.issues[0]?.path.join(".") || "the top level"}" is missing or not valid.`);
}

export const hashSchema = z.string().check(z.regex(/^[\da-f]{64}$/));
