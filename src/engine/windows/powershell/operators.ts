// PowerShell's operators. Unlike those of other languages they ignore letter case.
import { kept, results, visit } from "../../languages/library/lists.ts";
import { anyOf, equals, matchesRegExp, not, OPERATORS } from "../../languages/library/operators.ts";
import { derived, joinItems, split } from "../../languages/library/strings.ts";
import { argument, type Native, type Natives } from "../../languages/model/language.ts";
import {
  answer,
  ANYTHING,
  flatten,
  joinText,
  known,
  list,
  madeFrom,
  NOTHING,
  text,
} from "../../languages/model/values.ts";
import { toText, type Value } from "../../languages/model/values.ts";
import { nameMatcher } from "../paths.ts";
import { collapse, commaList, stringOf } from "./binding.ts";
import { withItem } from "./flow.ts";

type Test = (left: Value, right: Value) => boolean | undefined;

const lowered = (value: Value): Value => (value.kind === "text" ? text(value.text.toLowerCase()) : value);
const isEqual: Test = (left, right) => (left.kind === "list" ? undefined : equals(lowered(left), lowered(right)));
const holds: Test = (whole, part) => anyOf(flatten([whole]).map((item) => isEqual(item, part)));

/** A path is compared as Windows spells it too, since patterns are written for that. */
const spellings =
  (test: Test): Test =>
  (subject, pattern) => {
    const content = known(subject);
    return content === undefined
      ? undefined
      : anyOf([content, content.replaceAll("/", "\\")].map((one) => test(text(one), pattern)));
  };

const TESTS: readonly (readonly [string, string, Test])[] = [
  ["eq", "ne", isEqual],
  ["contains", "notcontains", holds],
  ["in", "notin", (part, whole) => holds(whole, part)],
  ["match", "notmatch", spellings((subject, pattern) => matchesRegExp(pattern, subject, "i"))],
  [
    "like",
    "notlike",
    spellings((subject, pattern) =>
      known(pattern) === undefined ? undefined : nameMatcher(toText(pattern).text)(toText(subject).text),
    ),
  ],
];

const comparison =
  (test: Test, finish: typeof not): Native =>
  ({ args: [left = NOTHING, right = NOTHING] }) =>
    answer(finish(test(left, right)));

const format: Native = ({ args: [template, values = NOTHING] }) => {
  const items = flatten([values]);
  const parts = stringOf(template).text.split(/\{(\d+)[^{}]{0,99}\}/);
  return joinText(parts.map((part, at) => (at % 2 ? (items[Number(part)] ?? ANYTHING) : text(part))));
};

const overItems =
  (finish: typeof results): Native =>
  async (call) =>
    finish(await visit(call, flatten([argument(call, 0)]), (item) => withItem(call, argument(call, 1), item)));

export const POWERSHELL_OPERATORS: Natives = {
  ...OPERATORS,
  ...Object.fromEntries(
    TESTS.flatMap(([yes, no, test]) => [
      [`-${yes}`, comparison(test, (truth) => truth)],
      [`-${no}`, comparison(test, not)],
    ]),
  ),
  "-not": OPERATORS["!"] ?? derived,
  ",": commaList,
  "-f": format,
  "-join": ({ args: [items = NOTHING, separator] }) => joinItems(list(flatten([items])), separator),
  "-split": (call) => (/^[\w ,;]+$/.test(known(call.args[1]) ?? "") ? split(call) : madeFrom(call.args)),
  "-replace": derived,
  "-as": ({ args }) => args[0],
  "#foreach": overItems(results),
  "#where": overItems(kept),
  concat: ({ args }) => joinText(args.map(stringOf)),
  collapse: ({ args: [output = NOTHING] }) => collapse(output),
  key: ({ args: [key = NOTHING] }) => lowered(collapse(key)),
};
