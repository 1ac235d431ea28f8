// Keeps the panel's queue in step with the memory that waits.
import { extname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { remember } from "../../engine/remember.ts";
import * as memory from "../../memory/index.ts";
import { proposalsPending } from "../../memory/pending.ts";
import { loadRedactor, type Redactor } from "../../store/redact/redactor.ts";
import { inBackground, openFolders, tell, withProgress, type Context } from "../context.ts";
import { Drafts } from "./drafts.ts";
import { openScopes } from "./scopes.ts";
import { filesOf, labelOf, sheetOf } from "./sheet.ts";

/** The panel's queue is a row of tabs. The rest come with the next review. */
const MOST_QUEUED = 30;

const reviewId = (id: string): string => `memory ${id}`;

class MemoryQueue {
  readonly offered = new Map<string, { readonly pending: memory.Pending; readonly edited?: string }>();
  readonly #context: Context;
  readonly #drafts = new Drafts();

  constructor(context: Context) {
    this.#context = context;
    context.extension.subscriptions.push(this.#drafts);
  }

  offer(pending: memory.Pending, redactor: Redactor, edited = this.offered.get(pending.id)?.edited): void {
    const { id, name, source, after } = pending;
    if (isDeepStrictEqual(this.offered.get(id), { pending, edited })) return;
    this.offered.set(id, { pending, edited });
    const answer = async (give: () => Promise<void>): Promise<void> => {
      try {
        await give();
        this.drop(id);
      } finally {
        this.renew(redactor);
      }
    };
    const revise = (text: string): void => {
      const now = this.offered.get(id);
      if (now) this.offer(now.pending, redactor, redactor.text(text));
    };
    this.#context.panel.offer({
      id: reviewId(id),
      label: labelOf(pending),
      content: () => sheetOf(pending, redactor, edited),
      files: filesOf(pending, edited),
      aside: () => this.#drafts.open(id, `Save to review${extname(name)}`, edited ?? after, revise),
      accept: () => {
        if (this.#drafts.isUnsaved(id)) throw new Error("Save your edits first, so that they are shown here.");
        return answer(() => memory.acceptPending(pending, edited));
      },
      reject: () => answer(() => memory.rejectPending(pending)),
      // A file stays listed in the Memory view, and a proposal stays in the queue as well.
      dismiss: source === undefined ? () => this.drop(id) : undefined,
    });
  }

  drop(id: string): void {
    this.offered.delete(id);
    this.#context.panel.withdraw(reviewId(id));
    inBackground(this.#context.log, this.#drafts.close(id));
  }

  /** An answer, here or elsewhere, can change what the other entries would do. */
  renew(redactor: Redactor): void {
    for (const { pending } of this.offered.values()) {
      const now = memory.refreshPending(pending, redactor);
      if (now) this.offer(now, redactor);
      if (now?.id !== pending.id) this.drop(pending.id);
    }
  }
}

const queueOf = remember((context: Context) => new MemoryQueue(context));

/** Queues what agents have proposed, and gives how many there are. `surface` shows the panel for a new one. */
export async function presentProposals(context: Context, surface: boolean): Promise<number> {
  const queue = queueOf(context);
  const redactor = await loadRedactor(context.caller, openFolders());
  queue.renew(redactor);
  const proposals = openScopes(context).flatMap((scope) => proposalsPending(scope, redactor));
  const fresh = proposals.slice(0, MOST_QUEUED).filter(({ id }) => !queue.offered.has(id));
  for (const pending of fresh) queue.offer(pending, redactor);
  if (surface && fresh[0]) context.panel.surface(reviewId(fresh[0].id));
  return proposals.length;
}

/** Opens one pending change, or else all of them. */
export async function reviewMemory(context: Context, id?: unknown): Promise<void> {
  const redactor = await loadRedactor(context.caller, openFolders());
  const all = await withProgress("Reading memory", async () =>
    openScopes(context).flatMap((scope) => memory.listPending(scope, redactor)),
  );
  const named = all.filter((pending) => pending.id === id || pending.path === id);
  const chosen = named.length > 0 ? named : all.slice(0, MOST_QUEUED);
  if (!chosen[0]) return tell("Information", "No memory waits for your review.");
  for (const pending of chosen) queueOf(context).offer(pending, redactor);
  context.panel.open(reviewId(chosen[0].id));
}
