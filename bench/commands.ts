// `belay check --batch` on a file of {command} lines, named by BELAY_BENCH_COMMANDS: its speed beside cc-safety-net's
// `checkCommand`, and how often it interrupts once the paths that the commands name exist and hold unsaved work.
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { pathToFileURL } from "node:url";
import { forEachChild, parse, type SyntaxNode } from "unbash";
import { CLI, interleave, makeScratch, median, milliseconds, PEER, type Scratch } from "./support.ts";

const PEER_BATCH = `
  import { createInterface } from "node:readline";
  import { checkCommand } from "${pathToFileURL(`${PEER}/api.js`).href}";
  for await (const line of createInterface({ input: process.stdin })) {
    let decision = "deny";
    try { decision = checkCommand(JSON.parse(line)).kind; } catch {}
    console.log(JSON.stringify({ decision }));
  }`;
const JUDGES = [
  ["Belay", [CLI, "check", "--batch"]],
  ["cc-safety-net", ["--input-type=module", "-e", PEER_BATCH]],
] as const;
const PATH_LIKE = /^[\w./@-]{1,200}$/;
const FILE_PROGRAMS = /^(?:rm|cd|cp|mv|find|rsync|ls|mkdir)$/;

const parseLines = <Row>(text: string): Row[] =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

function stopped(scratch: Scratch, args: readonly string[], commands: readonly string[]): string[] {
  const input = commands.map((command) => `${JSON.stringify({ command, cwd: scratch.workspace })}\n`).join("");
  const answers = parseLines<{ decision: string }>(scratch.run(process.execPath, args, { input }));
  return commands.filter((_, at) => answers[at]?.decision !== "allow");
}

/** Words that look like paths, and every operand of a file program, each from the folder that `cd` last named. */
function namedPaths(command: string, workspace: string): string[] {
  const paths: string[] = [];
  let cwd = workspace;
  const visit = (node: SyntaxNode): void => {
    if (node.type === "Command") {
      const program = node.name?.value ?? "";
      const words = node.args.flatMap((arg) =>
        arg.type === "Word" && PATH_LIKE.test(arg.value) && arg.value[0] !== "-" ? arg.value : [],
      );
      const found = words
        .filter((word) => FILE_PROGRAMS.test(program) || /\/|\.[a-z]+$/.test(word))
        .map((word) => posix.resolve(cwd, word));
      paths.push(...found);
      if (program === "cd") cwd = found[0] ?? cwd;
    }
    forEachChild(node, visit);
  };
  visit(parse(command));
  return paths.filter((path) => path.startsWith(`${workspace}/`)).map((path) => path.slice(workspace.length + 1));
}

/** Each path is committed and then changed, and each folder also holds a file that was never committed. */
function populate(scratch: Scratch, commands: readonly string[]): void {
  const paths = new Set(
    commands
      .flatMap((command) => namedPaths(command, scratch.workspace))
      .filter((path) => !/(?:^|\/)\.git(?:\/|$)/.test(path)),
  );
  const parents = new Set(
    [...paths].flatMap((path) => path.split("/").map((_, at, names) => names.slice(0, at).join("/"))),
  );
  const isFolder = (path: string): boolean => parents.has(path) || !posix.basename(path).includes(".");
  const files = [...paths].map((path) => (isFolder(path) ? `${path}/work.txt` : path));
  for (const file of files) scratch.write(file, "# committed\n");
  scratch.write(".gitignore", "node_modules/\ndist/\nbuild/\ncoverage/\n*.log\n.env\n");
  scratch.git("add", ".");
  scratch.git("commit", "-m", "Add the named paths");
  for (const file of files.filter((path) => path !== ".gitignore")) scratch.write(file, "# unsaved\n");
  for (const folder of [...paths].filter(isFolder)) scratch.write(`${folder}/draft.txt`, "# never committed\n");
}

const file = process.env.BELAY_BENCH_COMMANDS;
if (file === undefined) {
  console.log("Skipped: set BELAY_BENCH_COMMANDS to a file of {command} lines.");
} else {
  using scratch = makeScratch();
  scratch.git("commit", "--allow-empty", "-m", "Start");
  const commands = parseLines<{ command: string }>(readFileSync(file, "utf8")).map(({ command }) => command);
  const [own = NaN, peer = NaN] = (
    await interleave(
      3,
      JUDGES.map(
        ([, args]) =>
          () =>
            stopped(scratch, args, commands),
      ),
    )
  ).map(median);
  const each = (total: number): string => milliseconds(total / commands.length);
  console.log(
    `${commands.length} commands: ${each(own)} each, the peer ${each(peer)}; ${(peer / own).toFixed(1)} times faster`,
  );

  // Projects in somebody else's home folder become folders of the workspace.
  const moved = commands.map((command) => command.replace(/\/(?:Users|home)\/\w+\/(?!\.)/g, `${scratch.workspace}/`));
  populate(scratch, moved);
  for (const [name, args] of JUDGES) {
    const interrupted = stopped(scratch, args, moved);
    console.log(
      `With the named paths holding unsaved work, ${name} interrupts ${interrupted.length} of ${moved.length}`,
    );
    if (name === "Belay")
      for (const command of interrupted)
        console.log(`  ${JSON.stringify(command.replaceAll(scratch.workspace, ".")).slice(0, 200)}`);
  }
}
