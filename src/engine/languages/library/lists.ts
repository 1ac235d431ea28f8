// Methods of lists and dictionaries, under the names that any of the languages gives them.
import { namedUnder } from "../../programs/names.ts";
import { type Call, callbackOf, first, type Native, type Natives } from "../model/language.ts";
import { answer, ANYTHING, either, flatten, isAbsent, itemsOf, list, madeFrom, NOTHING } from "../model/values.ts";
import { scalar, text, toText, truthOf, typeOf, type Value } from "../model/values.ts";
import { anyOf, not } from "./operators.ts";

/** Calls a function with each item, or once with an unknown one for all that are too many to follow. */
export async function visit(
  call: Call,
  items: Iterable<Value>,
  body: (item: Value) => Promise<Value>,
): Promise<{ item: Value; result: Value }[]> {
  const turns: { item: Value; result: Value }[] = [];
  for (const next of items) {
    const isFollowed = call.process.start.takeTurns(1);
    const item = isFollowed ? next : madeFrom([next]);
    turns.push({ item, result: await body(item) });
    if (!isFollowed) break;
  }
  return turns;
}

type Turns = Awaited<ReturnType<typeof visit>>;

const iterating =
  (finish: (turns: Turns) => Value): Native =>
  async (call) => {
    const [self = NOTHING] = call.args;
    const callback = callbackOf(call) ?? call.args[1];
    if (!callback) return self;
    const spreads = callback.kind === "closure" && callback.node.parameters.length > 1;
    const argsOf = (item: Value): Value[] => (spreads && item.kind === "list" ? item.items : [item, ANYTHING]);
    const apply = (item: Value): Promise<Value> =>
      call.invoke(callback, callback.kind === "closure" ? argsOf(item) : [item]);
    return finish(await visit(call, itemsOf(self), apply));
  };

export const results = (turns: Turns): Value => list(turns.map(({ result }) => result));

/** An item stays unless it is sure to go. */
export const kept = (turns: Turns, drop = false): Value =>
  list(turns.filter(({ result }) => truthOf(result) !== drop).map(({ item }) => item));

export const mapping = iterating(results);
export const filtering = iterating(kept);

export const append: Native = ({ args: [self, ...items] }) => {
  if (self?.kind === "list") self.items.push(...items);
  return self;
};

export const extend: Native = (call) =>
  append({ ...call, args: [...call.args.slice(0, 1), ...flatten(call.args.slice(1))] });

export const toList: Native = ({ args: [self = NOTHING] }) => list(itemsOf(self));

export const entries: Native = ({ args: [self = NOTHING] }) =>
  self.kind === "fields" ? list([...self.fields].map(([name, value]) => list([text(name), value]))) : madeFrom([self]);

export const values: Native = ({ args: [self = NOTHING] }) =>
  self.kind === "fields" ? list(self.fields.values()) : madeFrom([self]);

export const keys: Native = ({ args: [self] }) => (self?.kind === "fields" ? list(itemsOf(self)) : ANYTHING);

/** A field or an environment variable, with a default. */
export const lookUpOr: Native = (call) => {
  const [self = NOTHING, key = NOTHING, fallback] = call.args;
  const found = call.member(self, key);
  return fallback && isAbsent(found) ? fallback : found;
};

export const LISTS: Natives = {
  ...namedUnder("#", "forEach each each_with_index each_line map collect", mapping),
  ...namedUnder(
    "#",
    "flatMap flat_map",
    iterating((turns) => list(flatten([results(turns)]))),
  ),
  ...namedUnder("#", "filter select find_all", filtering),
  ...namedUnder(
    "#",
    "some any?",
    iterating((turns) => answer(anyOf(turns.map(({ result }) => truthOf(result))))),
  ),
  ...namedUnder(
    "#",
    "every all?",
    iterating((turns) => answer(not(anyOf(turns.map(({ result }) => not(truthOf(result))))))),
  ),
  ...namedUnder("list#", "append push add", append),
  ...namedUnder("list#", "sort toSorted reverse toReversed sort_by uniq compact copy to_a", first),
  ...namedUnder("#", "items entries", entries),
  ...namedUnder("#", "get fetch", lookUpOr),
  "#reject": iterating((turns) => kept(turns, true)),
  "#values": values,
  "#keys": keys,
  "list#extend": extend,
  "list#concat": ({ args }) => list(flatten(args)),
  "list#flat": ({ args }) => list(flatten(args)),
  "list#pop": ({ args: [self] }) => (self?.kind === "list" ? either(self.items) : ANYTHING),
  "list#shift": ({ args: [self] }) => (self?.kind === "list" ? (self.items.shift() ?? NOTHING) : ANYTHING),
  "list#first": (call) => call.member(call.args[0] ?? NOTHING, scalar(0)),
  "list#remove"({ args: [self, item = NOTHING] }) {
    const at = self?.kind === "list" ? self.items.findIndex((one) => toText(one).text === toText(item).text) : -1;
    if (self?.kind === "list" && at >= 0) self.items.splice(at, 1);
  },
  "#copy": ({ args: [self = NOTHING] }) => (typeOf(self) === "Environment" ? self : madeFrom([self])),
};
