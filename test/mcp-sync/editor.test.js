// MCP sync in the packaged extension, in a real editor.
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { EditorWindow } from "../support/editor-window.js";
import { hasEditor, packageExtension, startEditor } from "../support/editor.js";
import { makeProject, TOKEN } from "./support.js";

// The editor itself is a target, so there must be nothing that it could start.
const DOCS = { command: "/none/npx", args: ["-y", "docs-mcp"], env: { GITHUB_TOKEN: TOKEN } };
const FILES = { command: "/none/files-mcp", args: ["/srv"] };
const CURSOR =
  '\uFEFF{\r\n\t// Mine\r\n\t"mcpServers": {\r\n\t\t"docs": { "command": "old-docs" },\r\n\t\t"files": { "command": "old-files" },\r\n\t\t"café": { "command": "own" },\r\n\t},\r\n}';
const CODEX = '# Mine\nmodel = "gpt"\n';

describe.skipIf(!hasEditor())("MCP sync in the editor", { timeout: 240_000 }, () => {
  let project, editor, window;
  const shoot = (name) => window.page.screenshot({ path: `test-results/mcp-${name}.png` });
  const panelText = () => window.panel.locator("body").innerText();

  async function acceptPicks(placeholder) {
    await window.page.getByPlaceholder(placeholder).waitFor();
    await window.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
  }

  beforeAll(async () => {
    const homeFiles = { ".cursor/mcp.json": CURSOR, ".codex/config.toml": CODEX };
    project = makeProject({ docs: DOCS, files: FILES }, { committed: {}, homeFiles });
    const vsix = await packageExtension(project.root);
    editor = await startEditor({ folder: project.root, env: project.env, vsix, trusted: true });
    window = await EditorWindow.open(editor, { folder: project.workspace });
  });

  afterEach(async ({ task }) => {
    if (task.result.state !== "fail") return;
    await shoot(task.name.replace(/\W+/g, "-"));
    await window.page.keyboard.press("Escape");
  });

  afterAll(async () => {
    await editor?.stop();
    project.remove();
  });

  test("check, settle a conflict, apply and restore: the original bytes are back", async () => {
    await window.command("Belay: Focus on MCP Servers View");
    await window.page.locator('.sidebar .pane-header[aria-expanded="true"]', { hasText: "MCP Servers" }).waitFor();
    // A list draws only the rows that it has room for.
    const others = window.page.locator('.sidebar .pane-header[aria-expanded="true"]', { hasNotText: "MCP Servers" });
    while ((await others.count()) > 0) await others.first().press("ArrowLeft");
    await window.row(/Cursor.*2 different, 1 not in the list/).waitFor();
    await window.command("Belay: Check MCP Servers");
    await acceptPicks("Hosts to bring them to");
    await window.heading("What a sync of MCP servers would do").waitFor();
    expect(await panelText()).toMatch(
      /GITHUB_TOKEN=\[REDACTED\] \/none\/npx -y docs-mcp[^]*unpinned[^]*conflict, kept/,
    );
    expect(await panelText()).not.toContain(TOKEN);
    await shoot("check");
    await window.answer("Choose What to Apply");
    await acceptPicks("Servers to bring");
    await window.panel.getByRole("checkbox", { name: "Include Replace docs in Cursor" }).check();
    await shoot("conflicts");
    await window.answer("Continue");
    await window.heading("Enable these MCP servers for every project?").waitFor();
    expect([project.read("cursor"), project.read("codex")]).toEqual([CURSOR, CODEX]);
    await window.answer("Approve and Apply");
    await window.toast("Restart any agent").waitFor();
    expect(project.servers("cursor")).toEqual({
      docs: DOCS,
      files: { command: "old-files" },
      café: { command: "own" },
    });
    expect(project.servers("codex")).toEqual({ docs: DOCS, files: FILES });
    await window.row(/Cursor.*1 different/).waitFor();

    await window.command("Belay: Restore MCP Servers");
    await window.pick("synced");
    await window.heading("Restore MCP servers").waitFor();
    await shoot("restore");
    await window.answer("Restore");
    await window.toast("Restored").waitFor();
    expect([project.read("cursor"), project.read("codex")]).toEqual([CURSOR, CODEX]);
  });

  test("a host's own server is imported from its row", async () => {
    // The editor passes no row while it redraws the view, as it does after the restore.
    await window.row(/Cursor.*2 different/).waitFor();
    await window.row(/files.*missing/).waitFor();
    await window.rowAction("café", "Import MCP Servers");
    await window.answer("Import");
    await expect.poll(() => project.servers("list").café, { timeout: 30_000 }).toEqual({ command: "own" });
  });

  test("a credential is flagged, and its quick fix puts a reference there", async () => {
    await window.openFile("mcp_config.json");
    const { page } = window;
    const offer = page.locator(".action-widget .monaco-list-row", { hasText: "Replace credentials with" });
    await page.locator(".view-line", { hasText: "GITHUB_TOKEN" }).click();
    // It is offered only once the line is flagged.
    const askForFixes = async () => {
      await page.keyboard.press("Escape");
      await page.keyboard.press("Control+.");
      await offer.waitFor({ timeout: 5000 });
    };
    await vi.waitFor(askForFixes, { timeout: 60_000 });
    await shoot("quick-fix");
    while ((await offer.and(page.locator(".focused")).count()) === 0) await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await window.answer("Replace");
    await window.toast("Set GITHUB_TOKEN").waitFor();
    expect(project.servers("list").docs.env).toEqual({ GITHUB_TOKEN: "${GITHUB_TOKEN}" });
  });
});
