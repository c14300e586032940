// Loads the editor's script when it is first needed. It runs as an inline script, which the policy knows by its hash.

import type * as EditorScript from "../editor/main.ts";
import { EDITOR_SCRIPT } from "../names.ts";
import type { Edition } from "./edition.ts";

declare const editorScript: typeof EditorScript | undefined;

/** `src/widgets/code_editor.rs` is the other side. */
export function editorFrom(edition: Edition) {
  return async (...parts: ConstructorParameters<typeof EditorScript.Editor>): Promise<EditorScript.Editor> => {
    if (typeof editorScript === "undefined") {
      const text = await (await edition.file(EDITOR_SCRIPT)).text();
      document.head.append(Object.assign(document.createElement("script"), { text }));
    }
    if (typeof editorScript === "undefined") throw new Error("This browser did not run the editor’s script. Reload the page, and try again.");
    return new editorScript.Editor(...parts);
  };
}
