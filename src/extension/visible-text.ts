import { visibleLine } from "../store/hidden-text.ts";

export { visible, visibleLine } from "../store/hidden-text.ts";

/** For notifications and the status bar, which would turn `[a](command:b)` into a link and `$(a)` into an icon. */
export const inert = (text: string): string => visibleLine(text).replace(/([\]$])\(/g, "$1\u200A(");
