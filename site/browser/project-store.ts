// The projects in IndexedDB. `docs/projects.md` describes the layout, and `tests/fixtures/projects/` keeps a store of each version.

import { database, result, STORE_NAME } from "./database.ts";

const VERSION = 1;

/** What the page says of a project, for the list and for recognising its next build. */
export interface Description {
  format: number;
  title: string;
  /** Whether the title is its own, and not its application's. */
  isNamed?: boolean;
  /** What the user opened, in a few words. */
  openedFrom?: string;
  /** The id of its earlier build. */
  earlier?: string;
  summary: string;
  fingerprint: string;
  roots: string[];
  application: string[];
  /** Missing from a project whose results know the entries of archives by their names as written. */
  hasUnicodeNames?: boolean;
}

export interface Entry extends Description {
  id: string;
  /** Counts the writes. A project that was never written has 0. */
  revision: number;
  changed: number;
  bytes: number;
}

/** The stored project is not the one that this tab read or wrote last. */
export class Conflict extends Error {}

const transact = database(STORE_NAME, VERSION, { projects: { keyPath: "id" }, parts: {} });
const partsOf = (id: string) => IDBKeyRange.bound([id], [id, []]);
const entryIn = (projects: IDBObjectStore, id: string) => result(projects.get(id) as IDBRequest<Entry | undefined>);

export function entries(): Promise<Entry[]> {
  return transact("readonly", ({ projects }) => result(projects.getAll() as IDBRequest<Entry[]>));
}

export function read(id: string): Promise<[Entry | undefined, Map<string, Blob>]> {
  return transact("readonly", async ({ projects, parts }) => {
    const [entry, keys, blobs] = await Promise.all([entryIn(projects, id), result(parts.getAllKeys(partsOf(id))), result(parts.getAll(partsOf(id)))]);
    return [entry, new Map(keys.map((key, index) => [(key as [string, string])[1], blobs[index] as Blob]))];
  });
}

/** `entry` is the next revision of the stored one. A part without contents is removed. */
export function write(entry: Entry, changed: Map<string, Blob | undefined>): Promise<void> {
  return transact("readwrite", async ({ projects, parts }) => {
    if (((await entryIn(projects, entry.id))?.revision ?? 0) !== entry.revision - 1) throw new Conflict();
    projects.put(entry);
    for (const [name, contents] of changed) {
      if (contents) parts.put(contents, [entry.id, name]);
      else parts.delete([entry.id, name]);
    }
  });
}

/** With a revision, only if it has not been written since. */
export function remove(id: string, revision?: number): Promise<void> {
  return transact("readwrite", async ({ projects, parts }) => {
    if (revision !== undefined && (await entryIn(projects, id))?.revision !== revision) return;
    projects.delete(id);
    parts.delete(partsOf(id));
  });
}
