// What differs between a VS Code webview and a browser: how a note is opened, and where the view is kept.

function webviewHost(editor) {
  return {
    isEditor: true,
    open: (note) => editor.postMessage({ open: note.path }),
    load: () => editor.getState(),
    // The extension needs the store to bring the tab back after a reload.
    save: (state) => editor.setState({ ...state, store: stores[0] }),
    listen(receive) {
      addEventListener("message", (event) => receive(event.data));
      editor.postMessage({ isReady: true });
    },
  };
}

function browserHost() {
  let timer;
  return {
    isEditor: false,
    open: (note) => window.open(note.uri, "_blank", "noopener"),
    load: () => history.state,
    save(state) {
      // Browsers limit how often the history may be written.
      clearTimeout(timer);
      timer = setTimeout(() => history.replaceState(state, ""), 150);
    },
    listen() {},
  };
}

const host = typeof acquireVsCodeApi === "function" ? webviewHost(acquireVsCodeApi()) : browserHost();
