import * as z from "zod/mini";
import { NOTE_LIMIT, type FromPanel } from "../../webview/protocol.ts";

const key = z.string();
const index = z.int().check(z.nonnegative());

export const messageSchema: z.ZodMiniType<FromPanel> = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("ready") }),
  z.strictObject({ type: z.literal("select"), id: z.string() }),
  z.strictObject({ type: z.literal(["load-diff", "open-diff"]), key, file: index }),
  z.strictObject({ type: z.literal("accept"), key, option: index, leftOut: z.array(index) }),
  z.strictObject({ type: z.literal("aside"), key }),
  z.strictObject({ type: z.literal("reject"), key, note: z.string().check(z.maxLength(NOTE_LIMIT)) }),
]);
