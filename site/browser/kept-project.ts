// One project, whole in this tab, and how it gets into the store. Whatever could not be written stays here.

import { type Description, type Entry, read, write } from "./project-store.ts";

export interface Named {
  path: string;
  contents: Blob;
  /** When the user's file was last changed. */
  modified?: number;
}

export const CHOICES = "project.json";
/** What the user has made, which no run could make again. */
export const OWN_WORK = [CHOICES, "edits.json"];
/** A folder has thousands of files, and a browser writes each stored blob to a file of its own. So they are stored as one. */
const [FILE_BYTES, FILE_INDEX] = ["files/bytes", "files/index"];
/** `NAMES_AS_WRITTEN` of `crates/program`. */
const NAMES_AS_WRITTEN = ".jarlab/names-as-written";
const COPYING_BYTES = 1 << 24;

type FileIndex = { path: string; size: number; modified?: number }[];

export class UnreadableFiles extends Error {}

function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(3)), (word) => word.toString(36)).join("");
}

function slices(bytes: Blob, index: FileIndex): Named[] {
  let end = 0;
  return index.map(({ path, size, modified }) => ({ path, modified, contents: bytes.slice(end, (end += size)) }));
}

export class KeptProject {
  entry: Entry;
  files: Named[];
  /** In this tab. */
  wasChanged = false;
  /** In this tab. */
  wasCreated = false;
  readonly #documents: Map<string, Blob>;
  #bytes: Blob | undefined;
  /** The documents that differ from the store's. */
  #unsaved = new Set<string>();

  private constructor(entry: Entry, files: Named[], documents: Map<string, Blob>, bytes?: Blob) {
    this.entry = entry;
    this.files = files;
    this.#documents = documents;
    this.#bytes = bytes;
  }

  static create(description: Description, files: Named[], documents: Named[]): KeptProject {
    const entry = { ...description, id: "", revision: 0, changed: Date.now(), bytes: 0 };
    const project = new KeptProject(entry, files, new Map(documents.map(({ path, contents }) => [path, contents])));
    project.startAfresh(description.title);
    project.wasCreated = true;
    project.entry.bytes = project.bytes;
    return project;
  }

  static async load(id: string): Promise<KeptProject> {
    const [entry, parts] = await read(id);
    const [bytes, index] = [parts.get(FILE_BYTES), parts.get(FILE_INDEX)];
    if (!entry) throw new Error("This project is no longer kept in this browser.");
    if (!bytes || !index) throw new Error(`The files of ${entry.title} are not where this version of Jarlab keeps them. Reload the page to get the newest.`);
    const documents = new Map([...parts].filter(([name]) => !name.includes("/")));
    const files = (JSON.parse(await index.text()) as FileIndex).filter(({ path }) => entry.hasUnicodeNames || path !== NAMES_AS_WRITTEN);
    if (!entry.hasUnicodeNames) files.push({ path: NAMES_AS_WRITTEN, size: 0 });
    return new KeptProject(entry, slices(bytes, files), documents, bytes);
  }

  get documents(): Named[] {
    return [...this.#documents].map(([path, contents]) => ({ path, contents }));
  }

  get bytes(): number {
    return [...this.files, ...this.documents].reduce((sum, { contents }) => sum + contents.size, 0);
  }

  isUnsaved(name?: string): boolean {
    return name ? this.#unsaved.has(name) : this.#unsaved.size > 0;
  }

  change(summary: string, name: string, contents: Blob | undefined): void {
    if (contents) this.#documents.set(name, contents);
    else this.#documents.delete(name);
    this.#unsaved.add(name);
    this.wasChanged = true;
    this.entry = { ...this.entry, summary, changed: Date.now(), bytes: this.bytes };
  }

  /** The entry is written with any document, and the choices are the smallest. */
  describe(change: Partial<Description>): void {
    this.entry = { ...this.entry, ...change };
    this.#unsaved.add(CHOICES);
  }

  /** From now on it is another project to the store. */
  startAfresh(title: string): void {
    this.entry = { ...this.entry, title, id: newId(), revision: 0 };
    this.#unsaved = new Set(this.#documents.keys());
  }

  /** Writes one document, and the user's own work first: large results that do not fit must not keep a mark out. */
  async saveNext(): Promise<void> {
    const bytes = (this.#bytes ??= await this.#copyFiles());
    const name = OWN_WORK.find((name) => this.#unsaved.has(name)) ?? [...this.#unsaved][0] ?? CHOICES;
    const contents = this.#documents.get(name);
    const parts = new Map([[name, contents]]);
    if (this.entry.revision === 0) parts.set(FILE_BYTES, bytes).set(FILE_INDEX, new Blob([JSON.stringify(this.#index())]));
    const written = { ...this.entry, revision: this.entry.revision + 1, bytes: this.bytes };
    await write(written, parts);
    this.entry = { ...this.entry, revision: written.revision };
    const isRedescribed = name === CHOICES && (this.entry.title !== written.title || this.entry.summary !== written.summary);
    if (this.#documents.get(name) === contents && !isRedescribed) this.#unsaved.delete(name);
  }

  #index(): FileIndex {
    return this.files.map(({ path, contents, modified }) => ({ path, size: contents.size, modified }));
  }

  /** A chosen file is only a handle, which the next build makes unreadable. A private window would store just that. */
  async #copyFiles(): Promise<Blob> {
    const [index, whole, pieces] = [this.#index(), new Blob(this.files.map(({ contents }) => contents)), [] as Blob[]];
    for (let start = 0; start < whole.size; start += COPYING_BYTES) {
      const piece = await whole.slice(start, start + COPYING_BYTES).arrayBuffer().catch(() => Promise.reject(new UnreadableFiles()));
      pieces.push(new Blob([piece]));
    }
    const bytes = new Blob(pieces);
    this.files = slices(bytes, index);
    return bytes;
  }
}
