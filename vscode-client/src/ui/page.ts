/** Pages for webviews, in which a store's text stays text. */

import { randomUUID } from "node:crypto";

/** What `html` has made, and will not escape again. */
export class Markup {
  constructor(readonly text: string) {}
}

type Part = Markup | string | number | false | undefined | Part[];

export function html(fixed: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(String.raw({ raw: fixed }, ...parts.map(written)));
}

function written(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (Array.isArray(part)) return part.map(written).join("");
  if (part === false || part === undefined) return "";
  return String(part).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export const SCRIPTS_ONLY = { enableScripts: true, enableForms: false, localResourceRoots: [] };

/** The page can load nothing, and run only this script. */
export function page(style: string, script: string, body: Markup = html``): string {
  const nonce = randomUUID();
  return `<!doctype html>
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
    <style nonce="${nonce}">${style}</style>
    <body>${body.text}<script nonce="${nonce}">${script}</script></body>`;
}
