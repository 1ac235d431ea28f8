// Calls that Belay stages itself are told apart by their conversation id, which an agent cannot choose.

/** `belay doctor`'s probe: judged and answered as any call, but never held, and nothing is stored. */
export const PROBE_CONVERSATION = "belay-probe";

/** The editor's demo: held and shown as any call, but not counted, logged, snapshotted or left in the queue. */
export const DEMO_CONVERSATION = "belay-demo";

export const isStaged = (conversation: string | undefined): boolean =>
  conversation === PROBE_CONVERSATION || conversation === DEMO_CONVERSATION;
