// All that the page stores in the browser, and this tab's claims to projects. `src/driver/storage.rs` is the other side.
//
// An error is named "Conflict" if another tab got there first. Any other has a cause for the user as its message.

import { STORE_NAME } from "./database.ts";
import { folderStore } from "./folder-store.ts";
import { libraryStore } from "./library-store.ts";
import { causeOf, Conflict, copyFiles, create, entries, read, remove, removeFromOthers, write } from "./project-store.ts";

/** After a reload, the old page's lock lasts a moment longer. */
const [LOCK_TRIES, LOCK_PAUSE_MILLISECONDS] = [8, 100];

/** What releases each lock that this tab holds, by its project's id. */
const releases = new Map<string, () => void>();
let hasAskedToPersist = false;

const conflict = () => Object.assign(new Error(), { name: "Conflict" });

/** Keeps the name of a browser's error, by which the driver knows a full store. */
const failure = (error: unknown) => Object.assign(new Error(causeOf(error)), error instanceof DOMException && { name: error.name });

function explained<Arguments extends unknown[], T>(work: (...given: Arguments) => Promise<T>): (...given: Arguments) => Promise<T> {
  return (...given) => work(...given).catch((error: unknown) => Promise.reject(error instanceof Conflict ? conflict() : failure(error)));
}

/** Without locks, the store's revisions still keep tabs apart. */
function lockIfFree(id: string): Promise<(() => void) | undefined> {
  return new Promise((settle) => {
    if (!navigator.locks) return settle(() => {});
    const held = navigator.locks.request(`${STORE_NAME} opens ${id}`, { ifAvailable: true }, (lock) => (lock ? new Promise<void>(settle) : settle(undefined)));
    held.catch(() => settle(() => {}));
  });
}

export const storage = {
  entries: explained(entries),
  read,
  copyFiles: explained(copyFiles),
  create: explained(create),
  write: explained(write),
  remove: explained((id: string, revision?: number) => remove(id, revision).then(() => folderStore.remove(id))),
  removeFromOthers: explained(removeFromOthers),
  listLibraries: libraryStore.list,
  addLibraries: libraryStore.add,
  removeLibraries: libraryStore.remove,
  keepFolder: folderStore.put,
  keptFolder: folderStore.get,

  /** Asks the browser not to drop the store when its disk runs low. */
  askToPersist(): void {
    if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
    hasAskedToPersist = true;
  },

  /** Only the browser's own refusal counts. A request that is merely slow, as on a busy page, says nothing of other tabs. */
  async lock(id: string): Promise<void> {
    for (let tries = 1; tries <= LOCK_TRIES; tries++) {
      const release = await lockIfFree(id);
      if (release) return void releases.set(id, release);
      await new Promise((paused) => setTimeout(paused, LOCK_PAUSE_MILLISECONDS));
    }
    throw conflict();
  },

  unlock(id: string): void {
    releases.get(id)?.();
    releases.delete(id);
  },

  newTabId: () => Array.from(crypto.getRandomValues(new Uint32Array(3)), (word) => word.toString(36)).join(""),

  /** What a reload of this tab goes back to. */
  lastVisit(): unknown {
    try {
      return JSON.parse(sessionStorage.getItem(STORE_NAME) ?? "{}");
    } catch {
      return {};
    }
  },

  remember(visit: unknown): void {
    try {
      sessionStorage.setItem(STORE_NAME, JSON.stringify(visit));
    } catch {
      // Storage is blocked or full, which saving reports.
    }
  },
};
