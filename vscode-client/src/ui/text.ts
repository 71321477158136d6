/**
 * Makes a store's text safe for a label or a notification, where VS Code would draw `$(name)` as an icon and
 * `[text](command:…)` as a link. A zero-width space breaks both and leaves the text looking the same.
 */
export function plain(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]+/gu, " ").replace(/([$\]])\(/g, "$1\u200b(");
}

export function counted(number: number, noun: string, plural = `${noun}s`): string {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

export function dotted(...parts: (string | false | null | undefined)[]): string {
  return plain(parts.filter(Boolean).join(" · "));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
