/** The vocabulary of table.ts. */

import type { Arguments, Entry, Store } from "../protocol";

interface Question {
  /** The argument that the answer fills. The question is skipped if that is already given. */
  key: string;
  prompt: string;
}

export interface Option {
  label: string;
  detail?: string;
  set?: Arguments;
  then?: Prompt[];
}

export type Prompt =
  /** An entry, from the store that earlier answers settled, if they did. */
  | (Question & { kind: "entry"; where: (entry: Entry) => boolean })
  /** The store to act on, skipped if there is only one. With `orNone`, having none is left to the server. */
  | (Question & { kind: "store"; where?: (store: Store) => boolean; orNone?: true })
  /** Any store in reach but the settled one. */
  | (Question & { kind: "otherStore"; where: (store: Store) => boolean })
  /** One of the settled store's values, skipped if it has none. With `orNew`, the user can type another. */
  | (Question & { kind: "listed"; from: "types" | "topics" | "nodes"; orNew?: true })
  | (Question & { kind: "text"; optional?: true; initial?: string; fromSelection?: true; pattern?: RegExp })
  /** A new path for the file in the argument `of`. */
  | (Question & { kind: "path"; of: string })
  | (Question & { kind: "files" })
  /**
   * Text from the editor (the selection, else the file) or the clipboard. `origin` names a key for where it is from.
   * With `hasLinks`, relative paths start from the file's folder, as its links do.
   */
  | { kind: "editor" | "clipboard"; key: string; origin?: string; hasLinks?: true }
  /** A branch, skipped if any key in `unless` is given. */
  | { kind: "choice"; prompt: string; unless: string[]; options: Option[] };

export interface Operation {
  /** The palette command is `memls.ui.<id>`: the server's own names are taken by the language client. */
  id: string;
  title: string;
  /** The server's command, where it is not `id`. */
  command?: string;
  set?: Arguments;
  /** The argument that takes the file or store on which a menu was opened. */
  subject?: string;
  prompts: Prompt[];
  /** The user can untick the plan's items, which go back as `skip`. */
  hasItems?: true;
  /** A way past a refusal whose message names `flag`. */
  remedy?: { flag: string; label: string; set: Arguments };
}
