// The edition that holds its files as text, at the end of the document. The page starts while the browser still reads them.

import { decode } from "../dense-text.ts";
import { PAGE_MODULE } from "../names.ts";
import { start } from "./edition.ts";

const parsed = new Promise((resolve) => {
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", resolve);
  else resolve(undefined);
});

async function file(path: string): Promise<Blob> {
  // An element is whole once another follows it.
  const find = () => document.querySelector<HTMLElement>(`[data-path="${CSS.escape(path)}"]:has(+ *)`);
  const element = find() ?? (await parsed.then(find));
  const bytes = element && decode(element.textContent, Number(element.dataset.size));
  if (!bytes) throw new Error(`This copy of Jarlab is incomplete: it lacks ${path}. Copy or download the file again.`);
  const blob = new Blob([bytes]);
  return "gzip" in element.dataset ? new Response(blob.stream().pipeThrough(new DecompressionStream("gzip"))).blob() : blob;
}

void start(
  {
    file,
    address: async (path) => URL.createObjectURL(new Blob([await file(path)], { type: "text/plain; charset=utf-8" })),
    keepOffline: (report) => report("This file holds all of Jarlab, and needs no network.", true),
    oneFileAddress: () => undefined,
  },
  file(PAGE_MODULE).then((module) => module.arrayBuffer()),
);
