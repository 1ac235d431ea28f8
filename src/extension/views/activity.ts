import * as vscode from "vscode";
import type { ReviewRequest } from "../../guard/request.ts";
import { setFlag, watchedFolders, type Context } from "../context.ts";
import { askerOf } from "../request-review.ts";
import { agentName, counted, when } from "../wording.ts";
import { describeOutcome, mergeEntries, readEntries, type ActivityEvent } from "./events.ts";
import type { Filter } from "./filter.ts";
import { Row, Tree } from "./tree.ts";

/** Log entries that are read at first. Each "Show older" doubles it. */
const PAGE = 300;

export type ActivityRow = Row<ActivityEvent>;

const requestRow = (request: ReviewRequest): ActivityRow =>
  new Row({
    id: request.id,
    label: request.title,
    description: `${askerOf(request)} · ${request.hold ? "waiting" : "queued"} since ${when(request.createdAt)}`,
    tooltip: [request.title, ...request.findings.map(({ detail }) => detail)].join("\n"),
    icon: request.hold ? "bell-dot" : "inbox",
    command: ["belay.reviewPending", request.id],
  });

function eventRow(event: ActivityEvent, undone: boolean): ActivityRow {
  const { seq, summary, time, snapshot, conversation, findings = [] } = event;
  const { label, icon } = describeOutcome(event);
  const description = `${when(time)} · ${label}${undone ? ", undone" : ""}`;
  const hasDiff = snapshot !== undefined || findings.some(({ change }) => change);
  return new Row({
    id: event.request ? `request ${event.request}` : `entry ${seq}`,
    label: summary,
    description,
    tooltip: [summary, description, ...findings.map(({ detail }) => detail)].join("\n"),
    icon,
    offers: [snapshot && !undone && "undo", hasDiff && "diff", "why", conversation && "conversation"],
    subject: event,
  });
}

/** Pending requests, then what the log holds for this window's folders, by agent and newest first. */
export class ActivityView implements vscode.Disposable {
  readonly #context: Context;
  readonly #tree = new Tree<ActivityEvent>("belay.activity", () => this.#roots());
  readonly #subscriptions: vscode.Disposable;
  #filter: Filter | undefined;
  #limit = PAGE;

  constructor(context: Context) {
    this.#context = context;
    this.#subscriptions = vscode.Disposable.from(
      this.#tree,
      context.monitor.onLog(() => this.#tree.refresh()),
      context.monitor.onRequests(({ length }) => {
        const tooltip = length > 0 ? `${counted(length, "request")} waiting` : "";
        this.#tree.view.badge = { value: length, tooltip };
        this.#tree.refresh();
      }),
    );
  }

  setFilter(filter: Filter | undefined): void {
    this.#filter = filter;
    this.#limit = PAGE;
    this.#tree.view.description = filter?.label ?? "";
    setFlag("filtered", filter !== undefined);
    this.#tree.refresh();
  }

  showOlder(): void {
    this.#limit *= 2;
    this.#tree.refresh();
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  async #roots(): Promise<ActivityRow[]> {
    const { caller, monitor } = this.#context;
    const query = { ...this.#filter?.query, limit: this.#limit };
    const { entries, hasOlder } = await readEntries(caller, watchedFolders(), query);
    const { isUndone } = await import("../../undo/catalog.ts");
    const { requests } = monitor.state;
    const pending = new Set(requests.map(({ id }) => id));
    const events = mergeEntries(entries).filter(({ request }) => !request || !pending.has(request));
    const groups = [...Map.groupBy(events, ({ agent }) => agent)].map(([agent, own]): ActivityRow => {
      const children = own.map((event) => eventRow(event, !!event.snapshot && isUndone(caller, event.snapshot)));
      return new Row({ id: `agent ${agent}`, label: agentName(agent), children });
    });
    const waiting: ActivityRow = new Row({ id: "waiting", label: "Waiting", children: requests.map(requestRow) });
    const older: ActivityRow = new Row({
      id: "older",
      label: "Show older…",
      icon: "ellipsis",
      command: ["belay.showOlder"],
    });
    return [...(requests.length > 0 ? [waiting] : []), ...groups, ...(hasOlder ? [older] : [])];
  }
}
