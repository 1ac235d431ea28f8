// String methods, under the names that any of the languages gives them.
import { isKnown } from "../../text.ts";
import { namedUnder } from "../../programs/names.ts";
import { first, type Native, type Natives, opaque } from "../model/language.ts";
import { answer, ANYTHING, fields, flatten, itemsOf, joinText, known, linesOf, list } from "../model/values.ts";
import { madeFrom, MAX_TEXT, NOTHING, scalar, text, toNumber, toText, typeOf, type Value } from "../model/values.ts";
import type { Traits } from "../../text.ts";
import { anyOf, contains, matchesRegExp } from "./operators.ts";

export const reshape =
  (change: (content: string) => string): Native =>
  ({ args: [self = NOTHING] }) =>
    text(change(toText(self).text), toText(self));

const affix =
  (test: "startsWith" | "endsWith"): Native =>
  ({ args: [self, ...affixes] }) =>
    answer(
      anyOf(
        flatten(affixes).map((one) => (known(one) === undefined ? undefined : known(self)?.[test](toText(one).text))),
      ),
    );

export const replacing =
  (method: "replace" | "replaceAll"): Native =>
  ({ args }) => {
    const [self = NOTHING, old = NOTHING, fresh = NOTHING, count] = args;
    const [content, before, after] = [toText(self).text, known(old), toText(fresh).text];
    if (!before || typeOf(old) === "Pattern" || (content.length / before.length) * after.length > 8 * MAX_TEXT) {
      return madeFrom(args);
    }
    const changed = content[toNumber(count) === 1 ? "replace" : method](before, () => after);
    return changed.length > MAX_TEXT ? madeFrom(args) : text(changed, toText(self), toText(fresh));
  };

export const split: Native = ({ args: [self = NOTHING, separator] }) => {
  const content = toText(self);
  const by = separator === undefined ? /\s+/ : typeOf(separator) ? undefined : known(separator);
  if (!by || !isKnown(content.text) || content.text.length > 100_000) return madeFrom([self]);
  const parts = (separator ? content.text : content.text.trim()).split(by);
  // The name of a setting gives away nothing of its value.
  const isName = (part: string): boolean => by === "=" && /^(?:\s*|#.*\s*|(?:export )?[A-Z_][A-Z\d_]* ?)$/.test(part);
  return list(parts.map((part, at) => (at === 0 && isName(part) ? text(part) : text(part, content))));
};

export const joinItems = (items: Value = NOTHING, separator: Value = NOTHING): Value =>
  joinText([...itemsOf(items)], toText(separator).text);

const slice: Native = ({ args: [self = NOTHING, ...bounds] }) => {
  const [from, to] = bounds.map(toNumber);
  const isClear = bounds.length < 3 && bounds.every((bound) => bound.kind === "scalar");
  if (self.kind === "list") return list(isClear ? self.items.slice(from, to) : self.items);
  return isClear && known(self) ? text(toText(self).text.slice(from, to), toText(self)) : madeFrom([self]);
};

const trimmed =
  (method: "trim" | "trimEnd" | "trimStart"): Native =>
  (call) =>
    call.args.length > 1 ? madeFrom(call.args) : reshape((content) => content[method]())(call);

function fromJson(data: unknown, traits: Traits): Value {
  if (typeof data === "string") return text(data, traits);
  if (Array.isArray(data)) return list(data.map((item) => fromJson(item, traits)));
  if (typeof data === "number" || typeof data === "boolean") return scalar(data);
  if (!data) return NOTHING;
  const entries = Object.entries(data).map(([name, value]) => [name, fromJson(value, traits)] as const);
  return fields(entries);
}

/** Settings are small. Larger data is left unread, since looping over it finds nothing. */
export const parseJson: Native = ({ args: [source = NOTHING] }) => {
  const content = toText(source);
  try {
    return content.text.length > 8192 ? madeFrom([source]) : fromJson(JSON.parse(content.text), content);
  } catch {
    return madeFrom([source]);
  }
};

export const lines: Native = ({ args: [self = NOTHING] }) => list(linesOf(toText(self)));
export const asText: Native = ({ args: [self = NOTHING] }) => text(toText(self).text, toText(self));
export const derived: Native = ({ args, named: options }) => madeFrom([...args, ...options.values()]);

export const STRINGS: Natives = {
  ...namedUnder("#", "strip trim chomp", trimmed("trim")),
  ...namedUnder("#", "rstrip trimEnd", trimmed("trimEnd")),
  ...namedUnder("#", "lstrip trimStart", trimmed("trimStart")),
  ...namedUnder(
    "#",
    "lower toLowerCase downcase",
    reshape((content) => content.toLowerCase()),
  ),
  ...namedUnder(
    "#",
    "upper toUpperCase upcase",
    reshape((content) => content.toUpperCase()),
  ),
  ...namedUnder("#", "startswith startsWith start_with?", affix("startsWith")),
  ...namedUnder("#", "endswith endsWith end_with?", affix("endsWith")),
  ...namedUnder<Native>("#", "includes include? has", ({ args: [self, part] }) => answer(contains(self, part))),
  ...namedUnder("#", "toString to_s as_posix", asText),
  ...namedUnder("#", "encode decode freeze dup", first),
  ...namedUnder("#", "splitlines readlines lines", lines),
  ...namedUnder("#", "replaceAll gsub", replacing("replaceAll")),
  ...namedUnder("#", "count index indexOf lastIndexOf find rfind search hexdigest digest", opaque),
  ...namedUnder<Native>("Pattern#", "test match? search", ({ args: [self, subject] }) =>
    answer(matchesRegExp(self, subject)),
  ),
  "#match?": ({ args: [self, pattern] }) => answer(matchesRegExp(pattern, self)),
  "#match": ({ args: [self = ANYTHING, pattern] }) =>
    matchesRegExp(pattern, self) === false ? NOTHING : madeFrom([self]),
  "#sub": replacing("replace"),
  "#split": split,
  "#slice": slice,
  "#join": ({ args: [self, other] }) => (self?.kind === "list" ? joinItems(self, other) : joinItems(other, self)),
};
