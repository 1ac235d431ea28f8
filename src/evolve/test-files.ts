import picomatch from "picomatch";

const isTest = picomatch(
  [
    "**/{test,tests,spec,specs,e2e,cypress,testdata,fixtures,__tests__,__snapshots__,__mocks__,*.test,*.tests}/**",
    "**/*[._-]{test,tests,spec,cy}.*",
    "**/{test,tests,test[_-]*,run[_-]test*,conftest}.*",
    "**/*.{snap,bats,feature}",
  ],
  { dot: true, nocase: true },
);
const isTestClass = picomatch("**/*{Test,Tests,Spec}.*", { dot: true });

/** These say what a test command runs, or what counts as a pass. */
const steersTests = picomatch(
  [
    "**/{package.json,deno.json,deno.jsonc,composer.json,.npmrc,.mocharc*,.nycrc*,.c8rc*,.coveragerc,.rspec}",
    "**/{vite,vitest,jest,playwright,cypress,karma,ava}.{config,conf,setup,workspace}.*",
    "**/{pyproject.toml,setup.cfg,pytest.ini,tox.ini,noxfile.py,phpunit.xml*,cargo.toml,pom.xml,build.gradle*}",
    "**/{makefile,gnumakefile,justfile,rakefile,taskfile.y*ml}",
    "**/{node_modules,.venv}/**",
  ],
  { dot: true, nocase: true },
);

/** Those of the paths, given from the root, whose change could be what makes the command pass. */
export function findTestFiles(paths: readonly string[], command: string): string[] {
  const named = new Set(
    command.split(/[\s"'=;&|<>()]+/).map((word) => word.replaceAll("\\", "/").replace(/^\.\//, "")),
  );
  return paths.filter((path) => isTest(path) || isTestClass(path) || steersTests(path) || named.has(path));
}
