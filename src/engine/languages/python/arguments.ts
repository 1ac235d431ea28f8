// argparse, since a script's target so often comes through it.
import { parseOptions } from "../../programs/options.ts";
import { argumentsOf } from "../library/files.ts";
import { namedUnder } from "../../programs/names.ts";
import { first, type Native, type Natives } from "../model/language.ts";
import { ANYTHING, type Fields, fields, known, list, NOTHING, scalar, text, type Value } from "../model/values.ts";
import { asPath } from "../library/files.ts";

const bare = (name: string): string => name.replace(/^-+/, "");

const declare: Native = ({ args: [parser, ...names], named: settings }) => {
  if (parser?.kind === "fields") parser.fields.set(names.map(known).join(" "), fields(settings));
};

const isSwitch = (settings: Fields): boolean =>
  /^(?:store_(?!$)|count)/.test(known(settings.fields.get("action")) ?? "");

function defaultOf({ fields: settings }: Fields): Value {
  const action = known(settings.get("action"));
  return settings.get("default") ?? (action?.startsWith("store_") ? scalar(action === "store_false") : NOTHING);
}

const parse: Native = (call) => {
  const [parser] = call.args;
  if (parser?.kind !== "fields") return ANYTHING;
  const declared = [...parser.fields].flatMap(([names, settings]) =>
    settings.kind === "fields" ? [{ names: names.split(" "), settings }] : [],
  );
  const valued = declared.flatMap(({ names, settings }) => (isSwitch(settings) ? [] : names.map(bare)));
  const options = parseOptions(call.process.args, { valued });
  if (options.has("help") || (options.has("h") && !valued.includes("h"))) return call.exit();
  const typedIn = new Map(argumentsOf(call.process).map((arg) => [arg.text, arg]));
  const operands = [...options.operands];
  const result = fields([]);
  for (const { names, settings } of declared) {
    const isOption = names[0]?.startsWith("-");
    const takesMany = /^[*+]$/.test(known(settings.fields.get("nargs")) ?? "");
    const given = isOption ? options.values(...names.map(bare)) : operands.splice(0, takesMany ? Infinity : 1);
    const type = settings.fields.get("type");
    const convert = (word: Value): Value =>
      type?.kind === "symbol" && type.name.endsWith("Path") ? asPath(word) : word;
    const values = given.map((word) => convert(typedIn.get(word) ?? text(word)));
    const switched = isSwitch(settings) && options.has(...names.map(bare));
    const value = switched
      ? scalar(known(settings.fields.get("action")) !== "store_false")
      : takesMany && values.length > 0
        ? list(values)
        : (values.at(-1) ?? defaultOf(settings));
    const name =
      known(settings.fields.get("dest")) ?? bare(names.find((one) => one.startsWith("--")) ?? names[0] ?? "");
    result.fields.set(name.replaceAll("-", "_"), value);
  }
  return result;
};

export const ARGPARSE: Natives = {
  "argparse.ArgumentParser": () => fields([], "Parser"),
  "Parser#add_argument": declare,
  "Parser#parse_args": parse,
  ...namedUnder("Parser#", "add_argument_group add_mutually_exclusive_group", first),
};
