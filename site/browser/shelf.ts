// The projects that this browser keeps, as one tab sees them. `src/state/shelf.rs` is the other side. Errors are sentences for the user.
//
// No tab writes over what another has written, or into a project that another has open: it goes on in a copy.

import { STORE_NAME } from "./database.ts";
import { CHOICES, KeptProject, type Named, OWN_WORK, UnreadableFiles } from "./kept-project.ts";
import { Conflict, type Description, entries, type Entry, remove } from "./project-store.ts";

interface Listed extends Entry {
  isOpen: boolean;
  isSaved: boolean;
}

interface State {
  projects: Listed[];
  isSaving: boolean;
  /** Why something is not saved. */
  problem?: string;
}

/** What a reload of this tab goes back to. */
interface Visit {
  id?: string;
  activity?: string;
}

/** After a reload, the old page's lock lasts a moment longer. */
const [LOCK_TRIES, LOCK_PAUSE_MILLISECONDS] = [8, 100];
const OPEN_ELSEWHERE = "This project is open in another tab. Close that tab first.";

let stored: Entry[] = [];
let problem: string | undefined;
let isSaving = false;
let hasAskedToPersist = false;
let open: { project: KeptProject; release: Promise<(() => void) | undefined> } | undefined;
/** Those with something to write, each with the earlier build that it makes needless. */
const waiting = new Map<KeptProject, KeptProject | undefined>();
let listeners: { report: (state: State) => void; remark: (text: string) => void } | undefined;

export function causeOf(error: unknown): string {
  if (error instanceof UnreadableFiles) return "its files could not be copied. If they have changed or moved, choose them again";
  switch (error instanceof DOMException ? error.name : "") {
    case "QuotaExceededError":
      return "this browser’s storage is full. Deleting other projects makes room";
    case "VersionError":
      return "a newer version of Jarlab has taken over this browser’s projects. They are all there, and a reload gets that version";
    case "SecurityError":
    case "InvalidStateError":
      return "this browser blocks storage for the site";
    default:
      return `this browser blocks storage for the site, or it has failed (${error instanceof Error ? error.message.replace(/\.$/, "") : String(error)})`;
  }
}

function inThisTab(): KeptProject[] {
  return [...new Set([...waiting.keys(), ...(open ? [open.project] : [])])];
}

function listed(): Listed[] {
  const all = new Map(stored.map((entry) => [entry.id, { ...entry, isOpen: false, isSaved: true }]));
  for (const project of inThisTab()) {
    all.set(project.entry.id, { ...project.entry, bytes: project.bytes, isOpen: project === open?.project, isSaved: !problem || !project.isUnsaved() });
  }
  return [...all.values()].toSorted((a, b) => b.changed - a.changed);
}

function publish(): void {
  listeners?.report({ projects: listed(), isSaving, problem });
}

async function refresh(): Promise<void> {
  try {
    stored = await entries();
    if (waiting.size === 0) problem = undefined;
  } catch (error) {
    problem ??= causeOf(error);
  }
  publish();
}

/** Gives what releases it, or nothing if another tab has it. Without locks, the store's revisions still keep tabs apart. */
async function lock(id: string): Promise<(() => void) | undefined> {
  // Only the browser's own refusal counts. A request that is merely slow, as on a busy page, says nothing of other tabs.
  for (let tries = 1; ; tries++) {
    const release = await lockIfFree(id);
    if (release || tries === LOCK_TRIES) return release;
    await new Promise((paused) => setTimeout(paused, LOCK_PAUSE_MILLISECONDS));
  }
}

function lockIfFree(id: string): Promise<(() => void) | undefined> {
  return new Promise((settle) => {
    if (!navigator.locks) return settle(() => {});
    const held = navigator.locks.request(`${STORE_NAME} opens ${id}`, { ifAvailable: true }, (lock) => (lock ? new Promise<void>(settle) : settle(undefined)));
    held.catch(() => settle(() => {}));
  });
}

function hold(project: KeptProject | undefined): void {
  void open?.release.then((release) => release?.());
  open = project && { project, release: lock(project.entry.id) };
  remember({ id: project?.entry.id });
}

async function isOpenElsewhere(project: KeptProject): Promise<boolean> {
  if (open?.project !== project || (await open.release)) return false;
  // The other tab may have been closed by now.
  return open?.project === project && !(await (open.release = lock(project.entry.id)));
}

function lastVisit(): Visit {
  try {
    return JSON.parse(sessionStorage.getItem(STORE_NAME) ?? "{}") as Visit;
  } catch {
    return {};
  }
}

function remember(change: Visit): void {
  try {
    sessionStorage.setItem(STORE_NAME, JSON.stringify({ ...lastVisit(), ...change }));
  } catch {
    // Storage is blocked or full, which saving reports.
  }
}

async function save(project: KeptProject): Promise<void> {
  while (project.isUnsaved() && waiting.has(project)) {
    try {
      if (project.entry.revision > 0 && (await isOpenElsewhere(project))) throw new Conflict();
      await project.saveNext();
    } catch (error) {
      if (!(error instanceof Conflict)) throw error;
      if (!waiting.has(project)) return;
      const { title } = project.entry;
      project.startAfresh(`${title} (copy)`);
      project.describe({ isNamed: true });
      if (open?.project === project) hold(project);
      listeners?.remark(`Another tab has ${title} open, or has changed it. This tab’s work is kept apart, as ${project.entry.title}.`);
    }
  }
  const earlier = waiting.get(project);
  waiting.delete(project);
  if (earlier) await shelf.remove(earlier.entry.id, earlier.entry.revision).catch(() => {});
}

async function saveAll(): Promise<void> {
  if (isSaving) return;
  isSaving = true;
  publish();
  let cause;
  for (const project of waiting.keys()) await save(project).catch((error: unknown) => (cause = causeOf(error)));
  [isSaving, problem] = [false, cause];
  await refresh();
}

function queue(project: KeptProject, earlier = waiting.get(project)): void {
  waiting.set(project, earlier);
  void saveAll();
}

export const shelf = {
  watch(report: (state: State) => void, remark: (text: string) => void): void {
    listeners = { report, remark };
    void refresh();
    addEventListener("focus", () => void (waiting.size > 0 ? saveAll() : refresh()));
    addEventListener("beforeunload", (event) => {
      // A project that was only opened can be opened again.
      const hasWork = (project: KeptProject) => project.wasChanged && (problem !== undefined || OWN_WORK.some((name) => project.isUnsaved(name)));
      if ([...waiting.keys()].some(hasWork)) event.preventDefault();
    });
  },

  async list(): Promise<Listed[]> {
    await refresh();
    return listed();
  },

  async load(id: string): Promise<KeptProject> {
    const unreadable = (error: unknown) => (error instanceof DOMException ? new Error(`The project cannot be read: ${causeOf(error)}.`) : error);
    return inThisTab().find(({ entry }) => entry.id === id) ?? KeptProject.load(id).catch((error: unknown) => Promise.reject(unreadable(error)));
  },

  /** `earlier` is removed once this one is saved. */
  create(description: Description, files: Named[], documents: Named[], earlier?: KeptProject): KeptProject {
    const project = KeptProject.create(description, files, documents);
    queue(project, earlier);
    return project;
  },

  /** Makes it this tab's project, or none. Says whether it is this tab's alone. */
  async open(project: KeptProject | undefined): Promise<boolean> {
    if (project !== open?.project) hold(project);
    publish();
    return !project || (await open?.release) !== undefined;
  },

  change(project: KeptProject, summary: string, name: string, contents: Blob | undefined): void {
    project.change(summary, name, contents);
    queue(project);
    // Asks the browser not to drop the store when its disk runs low, once there are results to lose.
    if (name !== CHOICES && !hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
    hasAskedToPersist ||= name !== CHOICES;
  },

  /** Merely looking at a project writes nothing, since another tab may have it open. */
  summarise(project: KeptProject, summary: string): void {
    if (summary === project.entry.summary || !(project.wasCreated || project.wasChanged)) return;
    project.describe({ summary });
    queue(project);
  },

  async rename(id: string, title: string): Promise<void> {
    const own = inThisTab().find(({ entry }) => entry.id === id);
    if (own) {
      own.describe({ title, isNamed: true });
      queue(own);
      return publish();
    }
    const release = await lock(id);
    if (!release) throw new Error(OPEN_ELSEWHERE);
    try {
      const project = await shelf.load(id);
      project.describe({ title, isNamed: true });
      await project.saveNext().catch((error: unknown) => Promise.reject(new Error(`The project cannot be renamed: ${causeOf(error)}.`)));
    } finally {
      release();
    }
    await refresh();
  },

  /** Not for the open project. */
  async remove(id: string, revision?: number): Promise<void> {
    const own = inThisTab().find(({ entry }) => entry.id === id);
    const release = await lock(id);
    if (!release && !own) throw new Error(OPEN_ELSEWHERE);
    try {
      if (own) waiting.delete(own);
      await remove(id, revision);
    } catch (error) {
      if (own?.entry.revision !== 0) throw new Error(`The project cannot be deleted: ${causeOf(error)}.`, { cause: error });
    } finally {
      release?.();
    }
    await (isSaving ? refresh() : saveAll());
  },

  lastVisit,
  noteActivity: (activity: string | undefined) => remember({ activity }),
};
