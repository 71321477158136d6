/** The audit page's style. Its parts share the height, so that none can lie over another. */

export const STYLE = `
  html, body { height: 100%; }
  body { display: flex; padding: 0; line-height: 1.5; overflow: hidden; }
  h1, p, ul, pre { margin: 0; font: inherit; }
  h1 { font-size: 1.15em; font-weight: 600; }
  code, pre, .line { font-family: var(--vscode-editor-font-family); }
  code { color: inherit; font-size: .92em; }
  small, .label { color: var(--vscode-descriptionForeground); }

  button { font: inherit; color: inherit; background: none; text-align: left; cursor: pointer; overflow-wrap: anywhere;
    padding: 3px 10px 3px 6px; border: 1px solid var(--vscode-checkbox-border); border-radius: 3px; }
  button:hover { background: var(--vscode-list-hoverBackground); }
  :focus-visible { outline: 1px solid var(--vscode-focusBorder); outline-offset: -1px; }
  button.main { color: var(--vscode-button-foreground); background: var(--vscode-button-background); }
  kbd { display: inline-block; min-width: 1ch; margin-right: 6px; padding: 0 5px; border-radius: 3px; text-align: center;
    font: 600 .9em/1.5 var(--vscode-editor-font-family); color: inherit; background: #8883; border: 0; box-shadow: none; }
  .buttons { display: flex; flex-wrap: wrap; gap: 6px; align-items: center; flex: none; }
  header, #news { min-height: 30px; }
  .quiet button { border-color: transparent; }
  .buttons > p, .buttons > small { flex: 1; }

  nav { flex: 0 0 210px; overflow-y: auto; border-right: 1px solid var(--vscode-panel-border); }
  nav button { display: block; width: 100%; padding: 5px 12px; border: 0; border-radius: 0; }
  nav button > * { display: block; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
  nav [aria-current=true] { background: var(--vscode-list-inactiveSelectionBackground);
    box-shadow: inset 2px 0 var(--vscode-focusBorder); }
  main { flex: 1; min-width: 0; display: flex; flex-direction: column; gap: 10px; padding: 8px 16px 12px; overflow-y: auto; }
  main:focus-visible { outline: 0; }

  #evidence { flex: 0 1 auto; min-height: 5em; overflow-y: auto; display: grid; gap: 8px; grid-auto-rows: max-content; }
  .row { display: grid; gap: 8px; grid-auto-flow: column; grid-auto-columns: minmax(0, 1fr); }
  article { border: 1px solid var(--vscode-panel-border); border-radius: 4px; padding: 2px 10px 8px; overflow-wrap: anywhere; }
  article button { padding: 3px 0; border: 0; color: var(--vscode-textLink-foreground); }
  article p { margin-top: 4px; }
  .line { display: flex; gap: 10px; font-size: 12.5px; color: var(--vscode-editor-foreground); }
  .line > :last-child { white-space: pre-wrap; min-width: 0; flex: 1; }
  .label { flex: 0 0 3ch; text-align: right; white-space: nowrap; user-select: none; }
  mark { color: inherit; background: #e2b71433; }
  mark.key { background: #e2b71466; font-weight: 700; border-bottom: 2px solid var(--vscode-editorWarning-foreground); }
  .was, .removed { background: var(--vscode-diffEditor-removedLineBackground); }
  .now, .added { background: var(--vscode-diffEditor-insertedLineBackground); }

  #question { flex: 1 1 0; min-height: min(15em, 45%); display: flex; flex-direction: column; gap: 8px; padding-top: 10px;
    border-top: 1px solid var(--vscode-panel-border); }
  #change { overflow-y: auto; overflow-wrap: anywhere; }
  #change ul { padding-left: 18px; }
  #change pre { white-space: pre-wrap; font-size: 12.5px; min-height: 1.5em; color: var(--vscode-editor-foreground); }
  #change .file { font-weight: 700; margin-top: 6px; }
  #news { padding: 4px 10px; border-left: 3px solid var(--vscode-testing-iconPassed); background: #8881; }
  #news.problem { border-color: var(--vscode-editorWarning-foreground); }

  @media (max-width: 860px) { nav { display: none; } }
  @media (max-width: 520px) { .row { grid-auto-flow: row; } }`;
