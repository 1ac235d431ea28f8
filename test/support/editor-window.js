import manifest from "../../package.json" with { type: "json" };

export const EXTENSION_ID = `${manifest.publisher}.${manifest.name}`;

/** An editor window, driven as a person would. */
export class EditorWindow {
  constructor(page) {
    this.page = page;
    this.status = page.locator(`.statusbar-item[id="${EXTENSION_ID}.status"]`);
    this.notice = page.locator(`.statusbar-item[id="${EXTENSION_ID}.notice"]`);
    this.panel = page.frameLocator(`iframe.webview[src*="extensionId=${EXTENSION_ID}"]`).frameLocator("#active-frame");
    this.panelTab = page.locator(".tab", { hasText: "Belay" });
  }

  static async open(editor, query) {
    const window = new EditorWindow(await editor.open(query));
    await window.status.waitFor({ timeout: 150_000 });
    return window;
  }

  /** Types into the open quick pick, and picks the entry that shows `entry`. */
  async pick(typed, entry = typed) {
    const widget = this.page.locator(".quick-input-widget");
    await widget.locator(".quick-input-box input").fill(typed);
    await widget.locator(".monaco-list-row", { hasText: entry }).first().click();
  }

  /** Waits for the quick pick with this title, and picks the first entry that shows `entry`. */
  async choose(title, entry) {
    const widget = this.page.locator(".quick-input-widget");
    await widget.locator(".quick-input-title", { hasText: title }).waitFor();
    await widget.locator(".monaco-list-row", { hasText: entry }).first().click();
  }

  async command(title) {
    await this.page.locator(".command-center-center").click();
    await this.pick(`>${title}`, title);
  }

  async openFile(name) {
    await this.page.locator(".command-center-center").click();
    await this.pick(name);
    await this.page.locator(".tab.active", { hasText: name }).waitFor();
  }

  showsStatus(label) {
    return this.status.filter({ hasText: `Belay: ${label}` }).waitFor();
  }

  heading(name) {
    return this.panel.getByRole("heading", { level: 1, name });
  }

  /** Waits until the sheet has settled, as Playwright clicks no button that is `aria-disabled`. */
  async answer(name) {
    await this.panel.locator("footer").getByRole("button", { name }).click();
  }

  row(text) {
    return this.page.locator(".sidebar .monaco-list-row", { hasText: text }).first();
  }

  /** A row's buttons show only under the pointer, and a new row above it would move it away from there. */
  async rowAction(text, action) {
    await this.row(text).getByRole("button", { name: action, includeHidden: true }).dispatchEvent("click");
  }

  toast(text) {
    return this.page.locator(".notification-toast", { hasText: text });
  }
}
