import { Argument, InvalidArgumentError, Option, type Command } from "commander";
import { CONFIDENCES, RECORD_TYPES } from "../../memory/record.ts";
import { collect, conversationOption } from "../memory/options.ts";
import { examples, jsonOption, yesOption } from "../usage.ts";

const records = () => import("../memory/records.ts");
const review = () => import("../memory/review.ts");

function positive(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

const UPKEEP = {
  confirm: "say that a record still holds, which also brings back a stale or archived one",
  archive: "keep a record, but give it to no agent",
  promote: 'make a record a rule, which "belay rules sync" writes into the instruction files',
} as const;

function addReview(add: (usage: string, description: string) => Command): void {
  add("review [id]", "go through what waits, one by one: accept, edit or reject").action(async (id, options) =>
    (await review()).reviewAll(id, options),
  );
  add("accept <id>", "show one waiting change, and save it")
    .option("--from <file>", "save this file's text in its place")
    .addOption(yesOption())
    .action(async (id, options) => (await review()).accept(id, options));
  add("reject <id>", "show one waiting change, and drop it for good")
    .addOption(yesOption())
    .action(async (id, options) => (await review()).reject(id, options));
}

export function addMemoryCommand(program: Command): void {
  const memory = program
    .command("memory")
    .description("review, search and keep up what agents remember")
    .addHelpText(
      "after",
      examples(
        'belay memory add "Seed the test database first" --tag db',
        "belay memory review",
        "belay memory recall db",
      ),
    );
  const add = (usage: string, description: string): Command =>
    memory.command(usage).description(description).addOption(jsonOption());

  add("list", "list what waits for review, and the approved records")
    .option("--all", "include archived records")
    .action(async (options) => (await records()).list(options));
  add("add <text...>", "propose a record; it waits for review unless you add --yes")
    .option("--title <title>", "by default the start of the text")
    .addOption(new Option("--type <type>", "what kind of thing it is").choices(RECORD_TYPES).default("lesson"))
    .addOption(new Option("--confidence <level>", "how sure it is").choices(CONFIDENCES).default("medium"))
    .option("--tag <tag>", "a word to find it by (repeatable)", collect)
    .option("--path <glob>", "files that it is about (repeatable)", collect)
    .addOption(conversationOption())
    .addOption(yesOption())
    .action(async (words, options) => (await review()).add(words.join(" "), options));
  addReview(add);
  add("recall <words...>", "search the approved records")
    .option("--limit <count>", "the most to show", positive, 5)
    .addOption(conversationOption())
    .action(async (words, options) => (await records()).find(words.join(" "), options));
  add("digest", "show what a conversation is told at its start").action(async (options) =>
    (await records()).digest(options),
  );
  for (const step of ["confirm", "archive", "promote"] as const) {
    add(`${step} <id>`, UPKEEP[step]).action(async (id, options) => (await records()).upkeep(step, id, options));
  }
  add("mode", "show or set whether memory is kept for good, for one conversation, or not at all")
    .addArgument(new Argument("[mode]").choices(["longterm", "session", "off"]))
    .option("--everywhere", "for every workspace, not only this one")
    .action(async (mode, options) => (await records()).mode(mode, options));
}
