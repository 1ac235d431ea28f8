import { expect, onTestFinished, test } from "vitest";
import { EditorWindow } from "../support/editor-window.js";
import { hasEditor, packageExtension, startEditor } from "../support/editor.js";
import { project } from "./support.js";

test.skipIf(!hasEditor())("a real editor starts the server that it is offered", { timeout: 240_000 }, async () => {
  const { root, env, workspace } = project();
  const editor = await startEditor({ folder: root, env, vsix: await packageExtension(root), trusted: true });
  onTestFinished(() => editor.stop());
  // MCP comes with the chat features, which also take the command centre's place.
  editor.configure({ "chat.disableAIFeatures": false });
  const window = await EditorWindow.open(editor, { folder: workspace });
  await window.page.keyboard.press("F1");
  await window.pick(">MCP: List Servers", "MCP: List Servers");
  await window.pick("Belay");
  await window.pick("Start Server");
  expect(await window.page.getByText(/Discovered\s\d+\stools/).innerText()).toMatch(/\s18\stools/);
});
