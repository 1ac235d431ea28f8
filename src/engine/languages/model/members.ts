import { UNKNOWN } from "../../text.ts";
import { lookUp } from "./form.ts";
import type { Language } from "./language.ts";
import type { Process } from "./process.ts";
import { either, known, list, madeFrom, NOTHING, symbol, toNumber, typeOf, UNSET, type Value } from "./values.ts";

export const canonical = (language: Language, name: string): string => language.canonical?.(name) ?? name;

/** A method or property, looked up for the value's own type and then for any value. */
export const entryFor = <T>(table: Readonly<Record<string, T>>, self: Value, name: string): T | undefined =>
  lookUp(table, `${typeOf(self) ?? self.kind}#${name}`) ?? lookUp(table, `#${name}`);

/** A library's symbol, or its value if it is a variable such as `sys.argv`. */
export function symbolValue(name: string, language: Language, process: Process): Value {
  const full = canonical(language, name);
  return lookUp(language.getters, full)?.(process, NOTHING) ?? symbol(full);
}

export function memberOf(object: Value, key: Value, language: Language, process: Process): Value {
  if (object.kind === "either") return either(object.options.map((one) => memberOf(one, key, language, process)));
  const name = known(key);
  if (name === undefined) return object.kind === "list" ? either(object.items) : madeFrom([object]);
  if (object.kind === "symbol") return symbolValue(`${object.name}.${name}`, language, process);
  if (typeOf(object) === "Environment") return language.environment?.(process, name) ?? process.variable(name);
  const index = toNumber(key);
  if (object.kind === "list" && index !== undefined) return object.items.at(index) ?? NOTHING;
  if (object.kind === "list" && language.enumerates && !entryFor(language.getters, object, name)) {
    return list(object.items.map((item) => memberOf(item, key, language, process)));
  }
  const field = object.kind === "fields" ? object.fields.get(name) : undefined;
  const found = field ?? entryFor(language.getters, object, name)?.(process, object);
  // A field whose name is not known may be the one that is asked for.
  return found ?? (object.kind === "fields" ? (object.fields.get(UNKNOWN) ?? UNSET) : madeFrom([object]));
}
