// A plugin's whole life in the real editor.
import { existsSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { INSTALLED, OUTPUT, project, STYLE, treeOf } from "../plugins/support.js";
import { EditorWindow } from "../support/editor-window.js";
import { hasEditor, packageExtension, startEditor } from "../support/editor.js";

describe.skipIf(!hasEditor())("plugins in the editor", { timeout: 300_000 }, () => {
  test("build, verify, install, edit, update with a conflict, and roll back to the same bytes", async () => {
    const box = project();
    const editor = await startEditor({
      folder: box.root,
      env: box.env,
      vsix: await packageExtension(box.root),
      trusted: true,
    });
    onTestFinished(() => editor.stop());
    const window = await EditorWindow.open(editor, { folder: box.workspace });
    const { page } = window;
    await page.setViewportSize({ width: 1400, height: 1000 });
    const shot = (name) => page.screenshot({ path: `test-results/plugins-${name}.png` });
    onTestFinished(() => shot("last"));
    async function build(version) {
      await window.command("Belay: Build Plugin");
      await window.choose("Build Plugin", "Folder");
      await window.toast(`Built shop-kit ${version}`).waitFor();
    }
    async function fromTheBuild(command) {
      await window.command(`Belay: ${command}`);
      for (const [title, text] of [
        [command, OUTPUT],
        ["Pin It", ""],
      ]) {
        await page.locator(".quick-input-title", { hasText: title }).waitFor();
        await page.locator(".quick-input-box input").fill(text);
        await page.keyboard.press("Enter");
      }
    }

    await build("2027.1.5");
    await window.command("Belay: Verify Plugin");
    await window.heading("The plugin is verified").waitFor();
    await shot("verify");
    await window.answer("Close");

    await fromTheBuild("Install Plugin");
    await window.heading("Install shop-kit 2027.1.5").waitFor();
    expect(await window.panel.locator("body").innerText()).toContain("node hooks/gate.mjs");
    expect(existsSync(box.at(INSTALLED))).toBe(false);
    await shot("install");
    await window.answer("Install");
    await window.toast("Installed shop-kit").waitFor();

    box.write({ [`${INSTALLED}/rules/style.md`]: STYLE.replace("tabs", "two spaces") });
    const edited = treeOf(box.at(INSTALLED));
    box.write({ ".agents/VERSION": "2027.2.1\n", ".agents/rules/style.md": STYLE.replace("tabs", "four spaces") });
    await build("2027.2.1");
    await fromTheBuild("Update Plugin or Toolkit");
    await window.heading("Update shop-kit to 2027.2.1").waitFor();
    await shot("update");
    await window.answer("Update");
    await window.toast("with 1 conflict").waitFor();
    for (const text of [/four\sspaces/, /two\sspaces/])
      await page.locator(".monaco-diff-editor").getByText(text).first().waitFor();
    await shot("conflict");
    expect(box.read(`${INSTALLED}/PLUGIN_CONTENTS.json`)).toContain("2027.2.1");

    await window.command("Belay: Roll Back Plugin");
    await window.choose("Roll Back", "The last change");
    await window.heading("Roll shop-kit back").waitFor();
    await shot("rollback");
    await window.answer("Roll Back");
    await window.toast("MCP backups are separate").waitFor();
    expect(treeOf(box.at(INSTALLED))).toEqual(edited);

    await fromTheBuild("Install Plugin");
    await window.answer("Overwrite");
    await page.locator(".monaco-dialog-box").getByRole("button", { name: "Cancel" }).click();
    expect(treeOf(box.at(INSTALLED))).toEqual(edited);
  });
});
