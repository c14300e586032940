// Bundles the editor as a script of its own, which the page loads when it is first needed.

import { join, resolve } from "node:path";

import { buildSync } from "esbuild";

import { ROOT } from "./files.ts";

/** With the folders of the npm packages that went into it. */
export function bundleEditor(): { script: string; packages: string[] } {
  const { outputFiles, metafile } = buildSync({
    entryPoints: [join(ROOT, "site/editor/main.ts")],
    absWorkingDir: ROOT,
    bundle: true,
    minify: true,
    format: "iife",
    globalName: "editorScript",
    metafile: true,
    write: false,
  });
  const folders = Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  return { script: outputFiles.map(({ text }) => text).join(""), packages: [...new Set(folders)].toSorted().map((folder) => resolve(ROOT, folder)) };
}
