import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const TOOLS = join(import.meta.dirname, "../../.tools");
const agent = (name) => [join(TOOLS, "agents/node_modules/.bin", name)];
const conda = (name) => [join(TOOLS, "conda/bin", name)];
const onPath = (...names) => names.flatMap((name) => process.env.PATH.split(delimiter).map((dir) => join(dir, name)));

// Agents and the editor are only ever the project's own copies, never ones that somebody works with.
const PLACES = {
  claude: agent("claude"),
  codex: agent("codex"),
  gemini: agent("gemini"),
  copilot: agent("copilot"),
  "code-server": conda("code-server"),
  pwsh: [...conda("pwsh"), ...onPath("pwsh")],
  ruff: [join(TOOLS, "linters/bin/ruff")],
  dotnet: [join(TOOLS, "linters/lib/dotnet/dotnet")],
  chromium: onPath("chromium", "chromium-browser", "google-chrome"),
};

/**
 * The program's path, or undefined with a loud notice: pair it with `describe.skipIf(!path)`.
 * With BELAY_REQUIRE_TOOLS=1, as in CI, a missing program is an error.
 */
export function findTool(name) {
  const path = PLACES[name].find((place) => existsSync(place));
  if (path) return path;
  const cure = name === "chromium" ? "Install Chromium" : "Run `node scripts/install-tools.ts`";
  const message = `${name} is not installed. ${cure}.`;
  if (process.env.BELAY_REQUIRE_TOOLS === "1") throw new Error(message);
  process.stderr.write(`\n!!! TESTS SKIPPED: ${message}\n\n`);
  return undefined;
}
