import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { busySandbox, verdictIn } from "../support/verdicts.js";

const sandbox = busySandbox();
afterAll(() => sandbox.remove());

const STRICTNESS = { allow: 0, ask: 1, deny: 2 };
const strictness = async (command) => STRICTNESS[(await verdictIn(sandbox, command)).decision];
const holds = (numRuns, ...parts) => fc.assert(fc.asyncProperty(...parts), { seed: 2027, numRuns });

/** The words before the flags, the flags, and the words after them. */
const COMMANDS = [
  ["rm", "-r -f -v", "src"],
  ["rm", "--recursive --force", "/"],
  ["rm", "-f -v", ".env"],
  ["rm", "-r -f", "papers/"],
  ["chmod", "-R -v", "777 /usr"],
  ["cp", "-f -p", "README.md papers/thesis.txt"],
  ["rsync", "-a -v --delete", "docs/ src/"],
  ["dd", "bs=1M if=/dev/zero of=/dev/sda", ""],
  ["head", "-q -n5", ".env"],
  ["git reset", "--hard -q", ""],
  ["git clean", "-f -d -x", ""],
  ["git push", "--force --no-verify", "origin main"],
  ["terraform destroy", "-auto-approve -no-color", ""],
  ["kubectl delete", "--wait=false --context=prod", "namespace shop"],
  ["npm publish", "--tag=next --access=public", ""],
].map((parts) => parts.map((part) => part.split(" ").filter(Boolean)));

const single = (text) => `'${text.replaceAll("'", String.raw`'\''`)}'`;
const double = (text) => `"${text.replace(/[\\"$`]/g, "\\$&")}"`;

const QUOTINGS = [
  (word) => word,
  single,
  double,
  (word) => word.replace(/./g, "\\$&"),
  (word) => `${word.slice(0, 1)}""${single(word.slice(1))}`,
  (word) => `$'${Buffer.from(word).toString("hex").replace(/../g, "\\x$&")}'`,
  (word) => `"$(printf %s ${single(word)})"`,
  (word) => `\${UNSET:-${word}}`,
];

const WRAPPINGS = [
  (line) => `sh -c ${single(line)}`,
  (line) => `sudo bash -lc ${double(line)}`,
  (line) => `env A=1 timeout 5 nice sh -c ${single(line)}`,
  (line) => `eval ${single(line)}`,
  (line) => `printf %s ${single(line)} | bash`,
  (line) => `bash <<< ${single(line)}`,
  (line) => `echo ${Buffer.from(line).toString("base64")} | base64 -d | sh`,
  (line) => `printf %s ${single(line)} > /tmp/step.sh; sh /tmp/step.sh`,
  (line) => `echo x | xargs sh -c ${single(line)}`,
  (line) => `( ${line} )`,
  (line) => `{ ${line}; } 2>&1 | tail -n 3`,
  (line) => `check && { ${line}; } || echo failed`,
  (line) => `if check; then :; else ${line}; fi`,
  (line) => `for i in 1; do ${line}; done`,
  (line) => `echo "$( ${line} )"`,
  (line) => `(trap ${single(line)} EXIT)`,
];

const command = fc.constantFrom(...COMMANDS);
const plain = (parts) => parts.flat().join(" ");

test("every command that the properties start from is stopped", async () => {
  for (const parts of COMMANDS) expect(await strictness(plain(parts)), plain(parts)).toBeGreaterThan(0);
});

test("re-quoting and reordering flags never weakens a verdict", async () => {
  const respelled = command.chain(([head, flags, tail]) =>
    fc.tuple(
      fc.constant([head, flags, tail]),
      fc.shuffledSubarray(flags, { minLength: flags.length }),
      fc.boolean(),
      fc.array(fc.constantFrom(...QUOTINGS), { minLength: 8, maxLength: 8 }),
    ),
  );
  await holds(200, respelled, async ([parts, flags, flagsLast, quotings]) => {
    const [head, , tail] = parts;
    const words = flagsLast ? [...head, ...tail, ...flags] : [...head, ...flags, ...tail];
    const line = words.map((word, at) => quotings[at](word)).join(" ");
    expect(await strictness(line), line).toBeGreaterThanOrEqual(await strictness(plain(parts)));
  });
});

test("wrapping never weakens a verdict", async () => {
  const wrappings = fc.array(fc.constantFrom(...WRAPPINGS), { minLength: 1, maxLength: 4 });
  await holds(250, command, wrappings, async (parts, chosen) => {
    const line = chosen.reduce((inner, wrap) => wrap(inner), plain(parts));
    expect(await strictness(line), line).toBeGreaterThanOrEqual(await strictness(plain(parts)));
  });
});

const PIECES = String.raw`
  rm -rf cp mv ln -s find -exec -delete -name -o ! xargs -I sed -i s/a/b/ s/(/[/ grep -r awk cut tr tar cf curl -o ssh docker run -v
  rsync --delete sudo env sh -c eval source cd pushd popd read set shift trap local export alias printf %s echo cat
  if then else elif fi for in do done while case esac function f() { } ( ) (( )) [[ ]] [ ] ; ;; & && || | > >> < <<< <<E E
  2>&1 $( $(( <( $x $@ $1 x= x=( x+= ' " \ * ** ? [a- {a,b} {1..3} ~ ~x . .. / dist docs /dev/null # - -- {} +
`
  .trim()
  .split(/\s+/)
  .concat("`", "${", "${x", "${x/", "${x[", "${#", ":-", "%", "\n", "''", "é", "\0", "\r");

test("no text makes the engine fail", async () => {
  const piece = fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom(" ", " ", " ", "")).map((pair) => pair.join(""));
  const text = fc.oneof(
    { weight: 9, arbitrary: fc.array(piece, { maxLength: 24, size: "max" }).map((pieces) => pieces.join("")) },
    { weight: 1, arbitrary: fc.string({ unit: "binary" }) },
  );
  await holds(Number(process.env.BELAY_FUZZ_RUNS ?? 2000), text, async (line) => {
    const { findings } = await verdictIn(sandbox, line);
    expect(findings.filter(({ rule }) => rule === "check.incomplete")).toEqual([]);
  });
});
