// Shows Belay's main job. Everything happens in a scratch home and workspace, which are removed at the end.
import { parseArgs } from "node:util";
import { findEditor, tourInEditor } from "./tour/editor.ts";
import { say, Scene } from "./tour/scene.ts";
import { tourInTerminal } from "./tour/terminal.ts";

const { values } = parseArgs({ options: { terminal: { type: "boolean" } } });

using scene = new Scene();
process.once("SIGINT", () => {
  scene[Symbol.dispose]();
  process.exit(130);
});

say(`Setting up Belay's hook for Codex in a scratch home, under ${scene.root}.`);
scene.query("install", "codex", "--yes");

const editor = values.terminal ? undefined : findEditor();
if (!editor || !(await tourInEditor(scene, editor))) {
  if (editor) say("No window came up, so the tour goes on here.");
  await tourInTerminal(scene);
}
