// Belay reads PowerShell without a library, so its reading is compared with PowerShell's own. Only `probe` is run.
import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { AnalysisStep } from "../../src/engine/analysis-step.ts";
import { Analysis } from "../../src/engine/analysis.ts";
import { builtInPolicy } from "../../src/engine/policy/layers.ts";
import { readScript } from "../../src/engine/shells.ts";
import { diskFacts, findPlaces } from "../../src/workspace/index.ts";
import { makeSandbox, writeFiles } from "../support/sandbox.js";
import { findTool } from "../support/tools.js";
import { lines } from "./support.js";

const pwsh = findTool("pwsh");
const START = "$a = 'one'; $b = 'two words'; $list = 'x', 'y'; $map = @{ Key = 'v' }; $env:SHOP = 'shop'";

const STATEMENTS = lines`
  probe checkout -- . HEAD~1 --format=%H -n=prod
  probe $env:SHOP\x "$env:SHOP\y" $\{env:SHOP}z
  probe "rd /s /q \"$missing\""
  probe $a.Replace('n', 'm') $map.Key $map['key'] $list.Count
  probe a,b $list "$list" $list[1] $list[-1]
  probe ('{0}/{1}' -f $a, $b) ($list -join '+') ($a + '/' + 1)
  probe (Join-Path a b c) (Split-Path a/b/c) (Split-Path a/b/c -Leaf)
  probe 'it''s' "say ""hi""" a´ b "´$a" ´⏎ next # comment
  probe a#b <# c #> d
  probe @'⏎$a "x"⏎'@ @"⏎$a 'x'⏎"@
  if ($a -eq 'ONE' -and $b -notlike '*x') { probe yes } else { probe no }
  if ($false -or -not ($list -contains 'y')) { probe 1 } elseif ($a -match '^o') { probe 2 } else { probe 3 }
  foreach ($i in $list) { if ($i -ne 'x') { continue }; probe $i }
  $list | Where-Object { $_ -in 'y', 'z' } | ForEach-Object { probe "<$_>" }
  function f($First, [switch]$Flag, $Last = 'end') { probe $First $Last; if ($Flag) { probe flag } }; f 1; f -La 2 -Fl 3
  $p = @{ First = 'splat' }; function g($First) { return "$First!" }; probe (g @p)
  $c = $missing ?? 'default'; $c += '+'; probe $c ($true ? 'l' : 'r')
  switch ($a) { 'one' { probe first } 'two' { probe second } }
  & probe amp; & { probe $args[0] } inner; Invoke-Expression 'probe $a'
  try { probe try } finally { probe finally }
`;

const PIECES = ["x", "./d", "\\", "$a", "${b}", "$missing", "'q r'", '"s $a"', "$($a)", "`$", "=", "$env:SHOP", "~x"];
const word = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join(""));
const generated = fc.sample(fc.array(word, { minLength: 1, maxLength: 3 }), { seed: 7, numRuns: 150 });
const CASES = [...STATEMENTS, ...Array.from(generated, (words) => `probe ${words.join(" ")}`)];

const record = (args) => `${args.map((arg) => `[${arg}]`).join("")};`;

async function predicted(sandbox, code) {
  const caller = { env: sandbox.env, cwd: sandbox.workspace, platform: process.platform };
  const facts = diskFacts(caller, Infinity);
  const situation = { ...caller, places: findPlaces(caller, []), facts, policy: builtInPolicy(), deadline: Infinity };
  let calls = "";
  const run = async ([, ...args]) => ((calls += record(args)), { text: "" });
  const step = AnalysisStep.first(new Analysis(situation, true), { run, script: readScript });
  await step.script({ text: `${START}\n${code}` }, "powershell");
  return calls;
}

test.skipIf(!pwsh)("programs receive the arguments that real PowerShell gives them", async () => {
  using sandbox = makeSandbox();
  writeFiles(sandbox.temp, {
    probe: '#!/bin/sh\nfor arg; do printf "[%s]" "$arg"; done; printf ";"\n',
    "cases.ps1": CASES.map((code) => `${START}\n-join $(${code}\n)`).join("\n"),
  });
  chmodSync(join(sandbox.temp, "probe"), 0o755);
  const env = { ...sandbox.env, PATH: sandbox.temp + delimiter + sandbox.env.PATH, POWERSHELL_TELEMETRY_OPTOUT: "1" };
  const output = execFileSync(pwsh, ["-NoProfile", "-File", join(sandbox.temp, "cases.ps1")], {
    env,
    encoding: "utf8",
  });
  const real = output.split("\n");
  const differences = [];
  for (const [at, code] of CASES.entries()) {
    const ours = await predicted(sandbox, code);
    if (ours !== real[at]) differences.push({ code, ours, real: real[at] });
  }
  expect(differences).toEqual([]);
});
