/** Shows the server's questions until it has an operation's arguments. */

import * as path from "node:path";
import { env, type TextEditor, window, workspace } from "vscode";
import type { Arguments, Command, Question, Step } from "../protocol";
import type { Server } from "../server/server";
import { shortPath } from "../ui/files";
import { Obstacle } from "../ui/notify";
import { answered, input, pickChoice } from "../ui/pick";
import { write } from "./writing";

export async function interview(server: Server, command: Command, given: Arguments): Promise<Arguments> {
  // A picker takes the focus, so the editor is noted first.
  const editor = window.activeTextEditor;
  const file = editor?.document.uri.scheme === "file" ? editor.document.fileName : "";
  let answers = given;
  for (;;) {
    const step = await server.request<Step>("prompt", { name: command.name, answers, file });
    if (!step.question) return step.answers;
    answers = { ...step.answers, ...(await ask({ ...command, title: step.title }, step.question, editor)) };
  }
}

async function ask(command: Command, question: Question, editor: TextEditor | undefined): Promise<Arguments> {
  switch (question.kind) {
    case "pick":
      return pickChoice(command.title, question);
    case "text":
    case "path":
      return { [question.key]: await typed(command, question, editor) };
    case "files": {
      const defaultUri = editor?.document.uri.scheme === "file" ? editor.document.uri : undefined;
      const uris = answered(await window.showOpenDialog({ title: question.prompt, canSelectMany: true, defaultUri }));
      return { [question.key]: uris.map((uri) => uri.fsPath) };
    }
    case "selection":
    case "clipboard":
      return pasted(command, question, question.kind === "selection" ? editor : undefined);
  }
}

async function typed(command: Command, question: Question, editor: TextEditor | undefined): Promise<string> {
  if (question.is_long) return write(question);
  const selected = question.takes_selection ? selection(editor).trim() : "";
  // An input box would join the lines.
  if (selected.includes("\n")) return selected;
  return input({
    title: command.title,
    prompt: question.is_optional ? `${question.prompt} (optional)` : question.prompt,
    value: selected || question.initial,
    validateInput: (text) => (text.trim() || question.is_optional ? undefined : "This cannot be empty."),
  });
}

async function pasted(command: Command, question: Question, editor: TextEditor | undefined): Promise<Arguments> {
  const document = editor?.document;
  const text = question.kind === "clipboard" ? await env.clipboard.readText() : selection(editor) || document?.getText();
  if (!text?.trim()) throw new Obstacle(`There is no text in the ${question.kind}.`);
  if (command.arguments.some(({ name }) => name === "origin")) {
    return { [question.key]: text, origin: document ? shortPath(document.fileName) : "clipboard" };
  }
  // The text's relative links start from its file's folder.
  return { [question.key]: text, ...(document?.uri.scheme === "file" && { folder: path.dirname(document.fileName) }) };
}

function selection(editor: TextEditor | undefined): string {
  return editor?.document.getText(editor.selection) ?? "";
}

/** In a window with several folders, relative paths start from the one that is being worked in. */
export function activeFolder(): Arguments {
  const uri = window.activeTextEditor?.document.uri;
  const folder = uri && workspace.getWorkspaceFolder(uri);
  return folder ? { folder: folder.uri.fsPath } : {};
}
