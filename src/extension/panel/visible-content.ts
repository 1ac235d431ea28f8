import type { Item, SheetContent, SheetFinding } from "../../webview/protocol.ts";
import { visible, visibleLine } from "../visible-text.ts";

export const visibleItem = ({ name, note, status, code, details }: Item): Item => ({
  name: visibleLine(name),
  note: visibleLine(note),
  status,
  code: code && visibleLine(code),
  details: details?.map(visibleLine),
});

const visibleFinding = ({ rule, detail, reason, instead, route, loss }: SheetFinding): SheetFinding => ({
  rule: visibleLine(rule),
  detail: visibleLine(detail),
  reason: visible(reason),
  instead: instead && visible(instead),
  route: route.map(visibleLine),
  loss: loss && { summary: visibleLine(loss.summary), items: loss.items.map(visibleItem) },
});

/** Spells out hidden characters on the way to the panel, so that no feature has to remember to. */
export function visibleContent(content: SheetContent): SheetContent {
  const { title, subtitle, quote, command, findings, sections, assurance, accept } = content;
  return {
    ...content,
    title: visibleLine(title),
    subtitle: visibleLine(subtitle),
    quote: quote && { ...quote, text: visible(quote.text) },
    command: command && {
      ...command,
      lines: command.lines.map((line) => line.map((segment) => ({ ...segment, text: visible(segment.text) }))),
    },
    findings: findings?.map(visibleFinding),
    sections: sections?.map(({ heading, items }) => ({ heading, items: items.map(visibleItem) })),
    assurance: assurance && { ...assurance, text: visible(assurance.text) },
    accept: accept?.map(({ label, button }) => ({ label: visibleLine(label), button })),
  };
}
