// The edition that a web server gives out. A file's address has the hash of its contents, so no version can get another's file.

import { type Manifest, PAGE_MODULE } from "../names.ts";
import { download, failure } from "./download.ts";
import { start } from "./edition.ts";
import { announceVersion, keepOffline, stored } from "./offline-copy.ts";

/** The build fills it in. */
declare const MANIFEST: Manifest;
const manifest = MANIFEST;

function addressOf(path: string): string {
  const address = manifest[path]?.address;
  if (!address) throw new Error(`Jarlab was built without its file ${path}.`);
  return address;
}

async function load(path: string): Promise<Response> {
  return (await stored(addressOf(path))) ?? download(addressOf(path));
}

announceVersion();
void start(
  {
    file: async (path) => (await load(path)).blob().catch((error: Error) => Promise.reject(failure(path, error.message))),
    address: async (path) => addressOf(path),
    keepOffline: (report) => keepOffline(manifest, report),
    oneFileAddress: () => "jarlab.html",
  },
  load(PAGE_MODULE),
);
