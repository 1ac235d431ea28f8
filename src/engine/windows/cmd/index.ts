import * as disk from "../../languages/model/disk.ts";
import { lookUp } from "../../languages/model/form.ts";
import { Process } from "../../languages/model/process.ts";
import { text, type Text } from "../../languages/model/values.ts";
import { checkNesting } from "../../limits.ts";
import type { Interpreter } from "../../step.ts";
import { concat, EMPTY, OPAQUE, type Stream, UNKNOWN } from "../../text.ts";
import { afterSlashC, splitCommandLine } from "../command-line.ts";
import { launch } from "../launch.ts";
import { exactPath } from "../paths.ts";
import { BUILTINS, changeFolder, invocationOf } from "./builtins.ts";
import { holds, loopItems } from "./control.ts";
import { type Command, parseLine, splitName, wordsIn } from "./syntax.ts";
import { assign, fillPercents, modified, valueOf } from "./variables.ts";

type Of<Kind extends Command["kind"]> = Extract<Command, { kind: Kind }>;

class Cmd {
  readonly #process: Process;
  readonly #loopValues = new Map<string, Text>();
  /** Labels that are being followed, so that a loop made of `goto` goes round once. */
  readonly #labels: string[] = [];
  #args: readonly string[];
  #stdin: Stream;
  #output: Stream[] | undefined;
  #offset = 0;
  #failed = false;
  #ended = false;

  constructor(process: Process) {
    this.#process = process;
    this.#args = process.args.map((arg) => (/\s/.test(arg) ? `"${arg}"` : arg));
    this.#stdin = process.start.stdin;
  }

  /** cmd fills in variables for a whole line or block before it runs any of it. */
  async runFrom(start: number): Promise<void> {
    const { source } = this.#process;
    for (let at = start; at < source.length && !this.#ended;) {
      const { next } = parseLine(source, at);
      this.#offset = at;
      await this.#run(parseLine(fillPercents(this.#process, source.slice(at, next), this.#args)).command);
      at = next;
    }
  }

  async #run(command: Command): Promise<void> {
    this.#process.spend();
    switch (command.kind) {
      case "simple":
        this.#process.position = { start: this.#offset + command.start, end: this.#offset + command.end };
        this.#failed = false;
        this.#print(await this.#simple(this.#fill(command.line)));
        this.#process.close();
        return this.#process.start.settle();
      case "list":
        for (const { operator, command: next } of command.items) {
          if (this.#ended || (operator === "&&" && this.#failed)) continue;
          await (operator === "||" && !this.#failed ? this.#maybe(next) : this.#run(next));
        }
        return;
      case "pipe":
        return this.#pipe(command);
      case "redirected":
        return this.#redirected(command);
      case "if":
        return this.#branch(command);
      case "for":
        return this.#loop(command);
    }
  }

  async #maybe(command: Command): Promise<void> {
    const { cwd } = this.#process;
    await this.#process.start.maybe(() => this.#run(command));
    if (this.#process.cwd !== cwd) this.#process.cwd = this.#ended ? cwd : UNKNOWN;
    this.#ended = false;
  }

  #print(output: Stream): void {
    if (this.#output) this.#output.push(output);
    else this.#process.print(output);
  }

  async #capture(command: Command): Promise<Stream> {
    const outer = this.#output;
    const output: Stream[] = (this.#output = []);
    await this.#run(command);
    this.#output = outer;
    return concat(output);
  }

  async #pipe({ stages }: Of<"pipe">): Promise<void> {
    const stdin = this.#stdin;
    for (const [at, stage] of stages.entries()) {
      if (at < stages.length - 1) this.#stdin = await this.#capture(stage);
      else await this.#run(stage);
    }
    this.#stdin = stdin;
  }

  async #redirected({ body, redirections }: Of<"redirected">): Promise<void> {
    const process = this.#process;
    const stdin = this.#stdin;
    const all = redirections.map(({ operator, target }) => ({
      operator,
      path: text(this.#fill(target).replaceAll('"', "")),
    }));
    const takesOutput = ({ operator }: (typeof all)[number]): boolean => /^1?>/.test(operator);
    for (const { operator, path } of all) if (operator.endsWith("<")) this.#stdin = disk.read(process, path);
    const output = all.some(takesOutput) ? await this.#capture(body) : ((await this.#run(body)) ?? EMPTY);
    this.#stdin = stdin;
    for (const one of all.filter(
      ({ operator, path }) => operator.endsWith(">") && !/^(?:nul|con)?$/i.test(path.text),
    )) {
      const mode = one.operator.endsWith(">>") ? "append" : "replace";
      disk.write(process, exactPath(process, one.path), takesOutput(one) ? output : OPAQUE, mode);
    }
    process.close();
    await process.start.settle();
  }

  async #branch({ negated, test, yes, no }: Of<"if">): Promise<void> {
    const truth = holds(this.#process, this.#fill(test));
    const taken = truth === undefined ? [yes, no] : [truth === negated ? no : yes];
    for (const way of taken) if (way) await (truth === undefined ? this.#maybe(way) : this.#run(way));
  }

  async #loop({ options, variable, set, body }: Of<"for">): Promise<void> {
    const run = (line: string): Promise<Stream> => this.#capture(parseLine(line).command);
    const items = await loopItems(this.#process, this.#fill(options), this.#fill(set), run);
    for (const item of this.#process.start.takeTurns(items.length) ? items : [text(UNKNOWN, ...items)]) {
      this.#loopValues.set(variable, item);
      if (!this.#ended) await this.#run(body);
    }
    this.#loopValues.delete(variable);
  }

  /** Loop variables and `!name!`, which are filled in as each command runs. */
  #fill(line: string): string {
    return line
      .replace(/%%?(?:~([fdpnxs]*))?([a-z])/gi, (whole, modifiers: string | undefined, name: string) => {
        const value = this.#loopValues.get(name);
        return value ? modified(this.#process, value.text, modifiers) : whole;
      })
      .replace(/!(\w{1,99})!/g, (whole, name: string) => valueOf(this.#process, name) ?? whole);
  }

  /** A word that holds a loop's value comes from where that did. */
  #marked(words: readonly string[]): Text[] {
    const values = [...this.#loopValues.values()];
    return words.map((word) =>
      text(
        word,
        this.#process.start.traits(word),
        ...values.filter((value) => word.includes(value.text.replace(/.*\//, ""))),
      ),
    );
  }

  async #jump(label: string, args?: readonly string[]): Promise<void> {
    const name = label.replace(/^:/, "").toLowerCase();
    const labels = [...this.#process.source.matchAll(/^[ \t]*:(\S+)/gm)];
    const target = labels.find(([, one]) => one?.toLowerCase() === name);
    if (target && !this.#labels.includes(name)) {
      const [outerArgs, offset] = [this.#args, this.#offset];
      checkNesting(this.#labels.push(name));
      this.#args = args ?? outerArgs;
      await this.runFrom(target.index);
      this.#labels.pop();
      [this.#args, this.#offset] = [outerArgs, offset];
    }
    // A jump backwards ends some time, and what follows it then runs.
    this.#ended = !args && !this.#labels.includes(name);
  }

  async #simple(line: string): Promise<Stream> {
    const process = this.#process;
    const { program, rest } = splitName(line);
    const name = program.toLowerCase();
    const words = wordsIn(rest);
    const builtin = lookUp(BUILTINS, name);
    if (builtin) {
      process.emit({ kind: "command", program: name, args: words });
      return words.includes("/?") ? OPAQUE : (builtin(invocationOf(process, this.#marked(words))) ?? EMPTY);
    }
    if (name === "echo") return text(`${rest.slice(1)}\n`, ...this.#marked([rest]));
    if (name === "set") return assign(process, rest.trimStart());
    if (name === "goto") await this.#jump(words[0] ?? "");
    else if (name === "call") await this.#jump(words[0] ?? "", words.slice(1));
    else if (name === "exit") this.#ended = true;
    else if (name === "shift") this.#args = this.#args.slice(1);
    else if (/^(?:cd|chdir|pushd|popd|[a-z]:)$/.test(name)) this.#failed = !changeFolder(process, name, rest);
    else if (name !== "") return launch(process, this.#marked(argvOf(program, rest)), { stdin: this.#stdin });
    return EMPTY;
  }
}

/** A second cmd takes the rest of the line as it stands. */
function argvOf(program: string, rest: string): string[] {
  const line = /^cmd(?:\.exe)?$/i.test(program) ? /\/[ck](.*)$/is.exec(rest)?.[1] : undefined;
  return line === undefined ? [program, ...splitCommandLine(rest)] : [program, "/c", afterSlashC(line.trim())];
}

export const interpretCmd: Interpreter = async (code, step, options) => {
  const process = new Process(code.text, step, options);
  await new Cmd(process).runFrom(0);
  return process.finish();
};
