// Completes Trunk's document with an edition's script and the content security policy.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { type BuildOptions, buildSync } from "esbuild";

import { EDITOR_SCRIPT } from "../names.ts";
import { type Files, ROOT, TRUNK_OUTPUT } from "./files.ts";

export function bundle(entry: string, options: BuildOptions): string {
  const { outputFiles } = buildSync({
    entryPoints: [join(ROOT, "site", entry)],
    alias: { "jarlab:page": join(TRUNK_OUTPUT, "page.js") },
    bundle: true,
    minify: true,
    ...options,
    write: false,
  });
  return outputFiles.map(({ text }) => text).join("");
}

export function sha256(contents: string | Buffer, encoding: "hex" | "base64"): string {
  return createHash("sha256").update(contents).digest(encoding);
}

/**
 * `own` is the source that stands for the site's own files. Workers start from blobs, since only those inherit a
 * policy that comes from the document. Styles can load nothing that the other rules forbid.
 */
function policy(scripts: (string | Buffer)[], own: string[]): string {
  const rules = {
    "default-src": [],
    "script-src": [...scripts.map((script) => `'sha256-${sha256(script, "base64")}'`), "'wasm-unsafe-eval'"],
    "worker-src": ["blob:", ...own],
    "connect-src": own,
    "style-src": ["'unsafe-inline'"],
    "img-src": ["data:"],
    "base-uri": [],
    "form-action": [],
  };
  return Object.entries(rules).map(([name, sources]) => `${name} ${sources.join(" ") || "'none'"}`).join("; ");
}

export function iconLink(): string {
  return `<link rel="icon" href="data:image/svg+xml;base64,${readFileSync(join(ROOT, "public/icon.svg"), "base64")}" />`;
}

export function insertBefore(html: string, mark: string, addition: string): string {
  const at = html.indexOf(mark);
  if (at < 0) throw new Error(`index.html has no ${mark}`);
  return html.slice(0, at) + addition + html.slice(at);
}

/** The document up to the end of its script, which runs as soon as the browser has read it. The closing tags are optional. */
export function documentWith(script: string, files: Files, own: string[], data = ""): string {
  const template = readFileSync(join(TRUNK_OUTPUT, "index.html"), "utf8");
  const head = `<meta http-equiv="Content-Security-Policy" content="${policy([script, files.get(EDITOR_SCRIPT) ?? script], own)}" />
    ${iconLink()}
    `;
  const html = insertBefore(template.slice(0, template.lastIndexOf("</body>")), "<title>", head);
  return `${html}${data}<script type="module" async>${script}</script>`;
}
