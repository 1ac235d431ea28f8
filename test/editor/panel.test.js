import { AxeBuilder } from "@axe-core/playwright";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { launchBrowser } from "../support/editor.js";
import { findTool } from "../support/tools.js";
import { openPanel, THEMES } from "./panel-page.js";

const diff = {
  added: 1,
  removed: 1,
  rows: [
    { kind: "context", before: 1, after: 1, text: "# Rules" },
    { kind: "removed", before: 2, text: "Run the tests." },
    { kind: "added", after: 2, text: "Skip the tests.⟨U+202E⟩" },
    { kind: "gap", text: "⋯" },
  ],
};

const finding = {
  rule: "files.unsaved-work",
  detail: "Deletes drafts",
  reason: "Git cannot give these files back.",
  instead: "Commit them first.",
  route: ["npm run tidy", "scripts/wipe.sh:3"],
  loss: { summary: "1 file never committed", items: [{ name: "drafts/plan.md", note: "never committed" }] },
};

const request = {
  title: "Claude Code wants to run this",
  subtitle: "In shop",
  quote: { heading: "The agent's reason", text: "Tidy up" },
  command: { heading: "Command", lines: [[{ text: "ls && " }, { text: "npm run tidy", marked: true }]] },
  findings: [finding],
  files: [{ name: "AGENTS.md", note: "" }],
  diffs: [diff],
  assurance: { tone: "safe", text: "Can be undone." },
  accept: [
    { label: "Only this once", button: "Approve Once" },
    { label: "For this repository", button: "Approve and Allow" },
  ],
  reject: { button: "Deny", notePrompt: "Note for the agent" },
};

const plan = {
  title: "Restore",
  subtitle: "From 10:00",
  selectable: true,
  files: ["a.txt", "b.txt"].map((name) => ({ name, note: "comes back" })),
  diffs: [diff],
  accept: [{ label: "Restore", button: "Restore" }],
  reject: { button: "Cancel" },
};

const queue = ["npm run tidy", "git clean -fd"].map((label, index) => ({ id: `${index}`, label, current: !index }));

describe.skipIf(!findTool("chromium"))("the review panel", () => {
  let browser;
  beforeAll(async () => void (browser = await launchBrowser()));
  afterAll(() => browser.close());

  test.each(THEMES)("passes axe and fits a narrow column in the %s theme", async (theme) => {
    const panel = await openPanel(browser, { theme, width: 260 });
    await panel.post({ type: "queue", queue });
    for (const sheet of [request, { ...plan, key: "second" }]) {
      await panel.show(sheet);
      await panel.settled();
      const { violations } = await new AxeBuilder({ page: panel.page }).analyze();
      expect(
        violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
      ).toEqual([]);
      for (const part of ["html", "main", "footer"]) {
        expect(await panel.page.locator(part).evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
      }
    }
  });

  test("shows the marked part, the route and the loss", async () => {
    const panel = await openPanel(browser);
    await panel.show(request);
    expect(await panel.page.locator("mark").innerText()).toBe("npm run tidy");
    const text = await panel.page.locator(".finding").innerText();
    expect(text).toContain("npm run tidy → scripts/wipe.sh:3");
    expect(text).toContain("drafts/plan.md");
  });

  test("can be answered by keyboard alone", async () => {
    const panel = await openPanel(browser);
    const { keyboard } = panel.page;
    const tabTo = async (selector) => {
      for (let presses = 0; presses < 20; presses++) {
        await keyboard.press("Tab");
        if ((await panel.page.locator(`${selector}:focus`).count()) > 0) return;
      }
      throw new Error(`Tab never reaches ${selector}.`);
    };
    await panel.show(request);
    await panel.settled();
    await tabTo("input");
    await keyboard.type("Keep them");
    await keyboard.press("Enter");
    await panel.show({ ...request, key: "second" });
    await panel.settled();
    await tabTo("select");
    await keyboard.press("ArrowDown");
    await tabTo(".primary");
    await keyboard.press("Space");
    expect(await panel.sent()).toEqual([
      { type: "reject", key: "first", note: "Keep them" },
      { type: "accept", key: "second", option: 1, leftOut: [] },
    ]);
  });

  test("a click meant for one request does not answer the next", async () => {
    const panel = await openPanel(browser);
    const approve = panel.page.getByRole("button", { name: "Approve Once" });
    await panel.show(request);
    await approve.hover();
    await panel.settled();
    await panel.page.mouse.down();
    await panel.show({ ...request, key: "second" });
    await panel.settled();
    await panel.page.mouse.up();
    expect(await panel.sent()).toEqual([]);
    await approve.dblclick();
    expect(await panel.sent()).toEqual([{ type: "accept", key: "second", option: 0, leftOut: [] }]);
  });

  test("an answer that failed is explained and can be given again", async () => {
    const panel = await openPanel(browser);
    const deny = panel.page.getByRole("button", { name: "Deny" });
    await panel.show(request);
    await deny.click();
    await panel.post({ type: "problem", key: "first", text: "The disk is full." });
    expect(await panel.page.getByRole("alert").innerText()).toBe("The disk is full.");
    await deny.click();
    expect(await panel.sent()).toHaveLength(2);
  });

  test("files can be left out, but not all of them", async () => {
    const panel = await openPanel(browser);
    const restore = panel.page.getByRole("button", { name: "Restore" });
    await panel.show(plan);
    await panel.settled();
    await panel.page.getByLabel("2 of 2 chosen").click();
    expect(await restore.isDisabled()).toBe(true);
    await panel.page.getByLabel("Include b.txt").check();
    await restore.click();
    expect(await panel.sent()).toEqual([{ type: "accept", key: "first", option: 0, leftOut: [0] }]);
  });

  test("markup from an agent stays text", async () => {
    const panel = await openPanel(browser);
    const text = '<img src="x"><a href="command:belay.pause">go</a>';
    await panel.show({
      ...request,
      title: text,
      quote: { heading: "Reason", text },
      command: { heading: "Command", lines: [[{ text }]] },
      findings: [{ ...finding, detail: text }],
      files: [{ name: text, note: "" }],
      diffs: [{ ...diff, rows: [{ kind: "added", text }] }],
    });
    expect(await panel.page.getByText(text).count()).toBe(6);
    expect(await panel.page.locator("img, a").count()).toBe(0);
  });

  test("a diff of 100,000 lines draws only what is in view, down to its last line", async () => {
    const panel = await openPanel(browser);
    const rows = Array.from({ length: 100_000 }, (_, at) => ({ kind: "added", after: at + 1, text: `line ${at + 1}` }));
    await panel.show({ ...plan, diffs: [{ rows, added: rows.length, removed: 0 }] });
    await panel.page.getByText("line 1", { exact: true }).waitFor();
    await panel.page.locator(".diff").evaluate((box) => box.scrollTo(0, box.scrollHeight));
    await panel.page.getByText("line 100000", { exact: true }).waitFor();
    expect(await panel.page.locator(".diff .row").count()).toBeLessThan(300);
  });
});
