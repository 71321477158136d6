/** The commands that the server puts on quick fixes and code lenses. */

import { commands, type Location, Position, Uri } from "vscode";
import { save } from "../ui/files";

export const CALLBACKS = {
  "memls.client.save": save,
  "memls.client.references": showReferences,
};

async function showReferences(written: string, { line, character }: { line: number; character: number }) {
  const place = [Uri.parse(written), new Position(line, character)];
  const found = await commands.executeCommand<Location[]>("vscode.executeReferenceProvider", ...place);
  await commands.executeCommand("editor.action.showReferences", ...place, found);
}
