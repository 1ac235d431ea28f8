import { randomUUID } from "node:crypto";
import * as vscode from "vscode";

/** The panel's document. It may load its own script and stylesheet, and nothing else. */
export function page(webview: vscode.Webview, assets: vscode.Uri): string {
  const nonce = randomUUID();
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; base-uri 'none'; form-action 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>Belay review</title>
    <link rel="stylesheet" href="${asset("panel.css")}" />
  </head>
  <body><script nonce="${nonce}" src="${asset("main.js")}"></script></body>
</html>`;
}
