// Opens the site when there is no network. The page stores and reads all its files itself: see `offline-copy.ts`.
// Nothing here depends on the version, so an update of the site needs no new service worker.

import { cacheName } from "../names.ts";

declare const self: ServiceWorkerGlobalScope;

const FOLDER = self.registration.scope;

/** How long a network that neither answers nor fails may hold up the start. */
const PATIENCE_MILLISECONDS = 3000;

self.addEventListener("install", () => void self.skipWaiting());

self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.mode !== "navigate") return;
  // Whatever else is in or below this folder may belong to another site.
  const path = new URL(request.url).pathname.slice(new URL(FOLDER).pathname.length);
  if (path === "" || path === "index.html") event.respondWith(newestOr(request, FOLDER));
  else if (/^(licences-\w+\.txt|manual-\w+\.html)$/.test(path)) event.respondWith(newestOr(request, FOLDER + path));
});

async function newestOr(request: Request, storedAs: string): Promise<Response> {
  // The browser's own cache could hold the start page of a version whose files never arrived.
  const newest = fetch(request, { cache: "no-cache" });
  const answer = newest.then((response) => (response.status < 400 ? response : undefined)).catch(() => undefined);
  const stored = await caches.match(storedAs, { cacheName: cacheName(FOLDER) }).catch(() => undefined);
  if (!stored) return newest;
  const timeout = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS));
  return (await Promise.race([answer, timeout])) ?? stored;
}
