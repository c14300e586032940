// Serves the release build from a sub-path, as GitHub Pages does.

import { once } from "node:events";
import { createServer, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

import type { BrowserContextOptions, LaunchOptions } from "@playwright/test";
import sirv from "sirv";

export const DIST = resolve(import.meta.dirname, "../../dist");
export const ONE_FILE = pathToFileURL(join(DIST, "jarlab.html")).href;
export const VIEWPORT = { width: 1280, height: 720 };
export const launchOptions: LaunchOptions = { executablePath: process.env.CHROMIUM || undefined };
/** Without a service worker the page saves no offline copy, which would compete with whatever is being tested or timed. */
export const contextOptions = { viewport: VIEWPORT, serviceWorkers: "block" } satisfies BrowserContextOptions;

const SUB_PATH = "/pages/jarlab/";

export interface Server {
  address: string;
  close: () => void;
}

export interface Site extends Server {
  /** Serves a folder from now on, by default in place of the site, and gives its address. */
  deploy: (folder: string, path?: string) => string;
  /** Sees each request first, and may answer it. */
  onRequest?: (path: string, response: ServerResponse) => void;
}

export async function serve(listener: RequestListener): Promise<Server> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  return { address: `http://127.0.0.1:${port}`, close: () => server.close().closeAllConnections() };
}

export async function serveSite(folder = DIST): Promise<Site> {
  const folders = new Map<string, RequestListener>();
  const server = await serve((request, response) => {
    const url = request.url ?? "";
    site.onRequest?.(url, response);
    if (response.headersSent) return;
    const [path, files] = [...folders].toSorted(([a], [b]) => b.length - a.length).find(([path]) => url.startsWith(path)) ?? [];
    request.url = url.slice((path?.length ?? 1) - 1);
    if (files) files(request, response);
    else response.writeHead(404).end();
  });
  const deploy = (folder: string, path = SUB_PATH) => {
    // Pages lets browsers keep every file for ten minutes.
    folders.set(path, sirv(folder, { etag: true, maxAge: 600 }));
    return server.address + path;
  };
  const site: Site = { address: deploy(folder), close: server.close, deploy };
  return site;
}
