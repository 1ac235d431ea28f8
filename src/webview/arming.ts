import type { ReactiveController, ReactiveControllerHost } from "lit";

/** Longer than a double click, and than the time it takes to notice that the screen has changed. */
const SETTLE_MS = 800;

/** Keeps an answer from counting when it was meant for whatever was under the pointer a moment ago. */
export class Arming implements ReactiveController {
  armed = false;
  readonly #host: ReactiveControllerHost;
  readonly #listeners = new AbortController();
  #timer: number | undefined;
  #pressedWhileArmed = true;

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
    host.addController(this);
  }

  hostConnected(): void {
    const options = { capture: true, signal: this.#listeners.signal };
    window.addEventListener("resize", () => this.restart(), options);
    window.addEventListener("pointerdown", () => this.#press(this.armed), options);
    window.addEventListener("keydown", (event) => this.#press(this.armed && !event.repeat), options);
    this.restart();
  }

  hostDisconnected(): void {
    this.#listeners.abort();
    clearTimeout(this.#timer);
  }

  /** A click counts only if the press that led to it also began on the settled sheet. */
  get deliberate(): boolean {
    return this.armed && this.#pressedWhileArmed;
  }

  restart(): void {
    this.#set(false);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#set(true), SETTLE_MS);
  }

  #press(counts: boolean): void {
    this.#pressedWhileArmed = counts;
    // Someone who keeps clicking has not looked yet.
    if (!counts) this.restart();
  }

  #set(armed: boolean): void {
    this.armed = armed;
    this.#host.requestUpdate();
  }
}
