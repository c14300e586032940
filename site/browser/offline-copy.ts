// Keeps a whole version of the site in the browser's cache storage.
//
// The start page is stored last, and it names every other file. So the stored start page always has all its files,
// wherever a download breaks off. The page does this itself, since browsers end a service worker that takes minutes.

import { cacheName, HASH_LENGTH, type Manifest, SERVICE_WORKER } from "../names.ts";
import { download, Outdated } from "./download.ts";
import type { Report } from "./edition.ts";

const FOLDER = new URL(".", location.href).href;
const CACHE = cacheName(FOLDER);
const VERSION = document.querySelector<HTMLMetaElement>("meta[name=version]")?.content ?? "";
/** Followed by a version, it names a lock that each tab holds for as long as it is open. */
const IN_USE = `${CACHE} uses `;

/** The first drop, which often comes at once, goes first. */
const DELAY_MILLISECONDS = 2000;

export async function stored(address: string): Promise<Response | undefined> {
  try {
    return await caches.match(address, { cacheName: CACHE, ignoreVary: true });
  } catch {
    // Storage is blocked, which `keepOffline` reports.
    return undefined;
  }
}

/** Keeps newer versions from removing this one's files. */
export function announceVersion(): void {
  navigator.locks?.request(IN_USE + VERSION, { mode: "shared" }, () => new Promise(() => {})).catch(() => {});
}

export function keepOffline(manifest: Manifest, report: Report): void {
  const attempt = async () => {
    try {
      await startServiceWorker();
      await navigator.locks.request(`${CACHE} saves`, () => save(manifest, report));
      report("Ready for offline use.", true);
    } catch (error) {
      report(`Not saved for offline use: ${causeOf(error)}`, false);
      addEventListener("online", attempt, { once: true });
    }
  };
  report("Saving for offline use…", false);
  void isSaved().then((saved) => setTimeout(attempt, saved ? 0 : DELAY_MILLISECONDS));
}

function causeOf(error: unknown): string {
  if (!isSecureContext) return "browsers allow that only over HTTPS.";
  if (error instanceof Outdated) return "there is a newer version. Reload the page to get it.";
  if (isQuotaError(error)) return "this browser’s storage is full. Everything works while you are online.";
  if (error instanceof DOMException) return "this browser blocks storage for the site. Everything works while you are online.";
  return "the download broke off. It goes on at your next visit.";
}

function isQuotaError(error: unknown): boolean {
  return error instanceof DOMException && error.name === "QuotaExceededError";
}

async function startServiceWorker(): Promise<void> {
  if (!navigator.serviceWorker) throw new DOMException("no service workers", "NotSupportedError");
  // `serviceWorker.ready` could answer for a site in a folder above this one.
  const registration = await navigator.serviceWorker.register(SERVICE_WORKER);
  while (!registration.active) {
    const worker = registration.installing ?? registration.waiting;
    if (!worker) throw new Error("the service worker did not start");
    await new Promise((changed) => worker.addEventListener("statechange", changed, { once: true }));
  }
}

async function isSaved(): Promise<boolean> {
  const startPage = await (await stored(FOLDER))?.text().catch(() => undefined);
  return startPage?.includes(VERSION) ?? false;
}

async function save(manifest: Manifest, report: Report): Promise<void> {
  const cache = await caches.open(CACHE);
  const startPage = (await isSaved()) ? undefined : await downloadStartPage();
  const files = Object.values(manifest).map(({ address, size }) => ({ url: FOLDER + address, size }));
  const present = new Set((await cache.keys()).map(({ url }) => url));
  const missing = files.filter(({ url }) => !present.has(url));
  const total = missing.reduce((sum, { size }) => sum + size, 0);
  try {
    let done = 0;
    for (const { url, size } of missing) {
      report(`Saving for offline use… ${Math.floor((100 * done) / total)}%`, false);
      await cache.put(url, await downloadChecked(url));
      done += size;
    }
    if (startPage) await cache.put(FOLDER, startPage);
  } catch (error) {
    // Part of a version is of no use, and the room may be needed.
    if (isQuotaError(error)) await Promise.all(missing.map(({ url }) => cache.delete(url)));
    throw error;
  }
  if (await isOtherVersionOpen()) return;
  const needed = new Set([FOLDER, ...files.map(({ url }) => url)]);
  await Promise.all([...present].filter((url) => !needed.has(url)).map((url) => cache.delete(url)));
}

async function downloadStartPage(): Promise<Response> {
  const html = await (await download(FOLDER, { cache: "no-cache" })).text();
  if (!html.includes(VERSION)) throw new Outdated();
  return new Response(html, { headers: { "Content-Type": "text/html; charset=utf-8" } });
}

/** A proxy's error page, once stored, would break the site for good. It may also linger in the browser's own cache. */
async function downloadChecked(url: string, cache: RequestCache = "default"): Promise<Response> {
  const response = await download(url, { cache, priority: "low" });
  const bytes = await response.arrayBuffer();
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes), 0, HASH_LENGTH / 2);
  const hash = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  if (url.includes(hash)) return new Response(bytes, { headers: { "Content-Type": response.headers.get("Content-Type") ?? "" } });
  if (cache === "reload") throw new Error(`${url} arrived damaged`);
  return downloadChecked(url, "reload");
}

async function isOtherVersionOpen(): Promise<boolean> {
  const { held = [] } = await navigator.locks.query();
  return held.some(({ name }) => name?.startsWith(IN_USE) && name !== IN_USE + VERSION);
}
