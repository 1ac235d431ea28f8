import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { writeFiles } from "../support/sandbox.js";
import { busySandbox, verdictIn } from "../support/verdicts.js";

const sandbox = busySandbox();
afterAll(() => sandbox.remove());

const SHARED = String.raw`( ) [ ] { } " ' , ; . = + - * / \ | & < > ! ? : @ # % $ 1 x src constructor __proto__ if else for`;

const LANGUAGES = {
  python: {
    words: 'import from def class lambda in with as try: open os.remove shutil.rmtree exec f" print return',
    wipe: "import shutil; shutil.rmtree('/')",
  },
  node: {
    words: "const function => class new of ` ${ ... fs.rmSync require eval await return .map",
    wipe: "fs.rmSync('/', { recursive: true })",
  },
  ruby: {
    words: "def end do class <<A A #{ %w ` File.delete FileUtils.rm_rf eval &: => .each",
    wipe: "FileUtils.rm_rf('/')",
  },
  perl: {
    words: "my sub $x @x %x qw s <<A A ` -> => =~ unlink open eval map print while",
    wipe: "use File::Path; rmtree('/');",
  },
  powershell: {
    words: "$x $_ $( @( @{ @' '@ ` -r -eq rm gci iex cd function param switch foreach try catch :: --% && [io.file]",
    wipe: "rm C:/ -r",
  },
  cmd: {
    words: "rd del /s /f in do not exist == %x% %%x %~dp0 ^ && goto call :a set cd echo 2>&1 robocopy forfiles",
    wipe: "rd /s /q C:/",
  },
};

const judged = (language, code) =>
  language === "powershell" || language === "cmd"
    ? verdictIn(sandbox, code, { shell: language })
    : verdictIn(sandbox, `${language} <<'THE_END'\n${code}\nTHE_END`);

const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);

for (const [language, { words, wipe }] of Object.entries(LANGUAGES)) {
  const token = fc.constantFrom(...`${SHARED} ${words}`.split(" "), " ", " ", " ", " ", "\n");
  const soup = fc.array(token, { maxLength: 40, size: "max" }).map((tokens) => tokens.join(""));

  test(`${language}: no text makes the check fail, or hides a step before it`, async () => {
    const property = fc.asyncProperty(soup, async (text) => {
      const verdict = await judged(language, `${wipe}\nx\n${text}`);
      expect(verdict.findings.filter(({ rule }) => rule === "check.incomplete")).toEqual([]);
      expect(rulesOf(verdict)).toContain("fs.wipe");
    });
    await fc.assert(property, { seed: 11, numRuns: 150, endOnFailure: true });
  });

  test(`${language}: deep nesting and long padding hide nothing`, async () => {
    const nested = await judged(language, `${wipe}\n${"(".repeat(5000)}`);
    expect(nested.decision).not.toBe("allow");
    const padded = await judged(language, `${(language === "cmd" ? "echo 1\n" : "'1';\n").repeat(2000)}${wipe}`);
    expect(rulesOf(padded)).toContain("fs.wipe");
  });
}

test("calls that multiply without end are cut short", async () => {
  const levels = Array.from({ length: 40 }, (_, at) => `def f${at + 1}(p): f${at}(p + 'a'); f${at}(p + 'b')`);
  const code = ["import shutil", "def f0(p): open(p)", ...levels, "f40('x')", "shutil.rmtree('/')"].join("\n");
  expect(rulesOf(await judged("python", code))).toContain("fs.wipe");
});

test("a bundle is an unknown program", async () => {
  writeFiles(sandbox.workspace, { "dist/bundle.js": "fs.readFileSync(name);\n".repeat(20_000) });
  expect((await verdictIn(sandbox, "node dist/bundle.js")).decision).toBe("allow");
  expect(rulesOf(await verdictIn(sandbox, "node dist/bundle.js", { level: "strict" }))).toEqual(["code.unknown"]);
});

test.each([`del ${"/a:".repeat(60)}" "`, `for %a in (${'"a"'.repeat(60)}`, `rd /s ${"a/".repeat(3000)}`])(
  "cmd: text that invites backtracking is read to its end (%#)",
  async (line) => expect(rulesOf(await judged("cmd", `${line}\nrd /s /q C:/`))).toContain("fs.wipe"),
);
