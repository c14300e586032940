// Writes the edition for a web server.

import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { HASH_LENGTH, type Manifest, SERVICE_WORKER } from "../names.ts";
import { bundle, documentWith, insertBefore, sha256 } from "./document.ts";
import type { Files } from "./files.ts";

export function writeHosted(files: Files, folder: string): void {
  const write = (address: string, contents: string | Buffer) => {
    mkdirSync(dirname(join(folder, address)), { recursive: true });
    writeFileSync(join(folder, address), contents);
  };
  rmSync(folder, { recursive: true, force: true });
  const manifest: Manifest = {};
  for (const [path, contents] of files) {
    const address = path.replace(/\.\w+$/, `-${sha256(contents, "hex").slice(0, HASH_LENGTH)}$&`);
    manifest[path] = { address, size: contents.length };
    write(address, contents);
  }
  write(SERVICE_WORKER, bundle("service-worker/main.ts", { format: "iife" }));
  const html = documentWith(bundle("browser/hosted.ts", { format: "esm", define: { MANIFEST: JSON.stringify(manifest) } }), files, ["'self'"]);
  write("index.html", insertBefore(html, "<title>", `<meta name="version" content="${sha256(html, "hex")}" />\n    `));
}
