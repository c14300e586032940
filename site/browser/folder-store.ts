// The handle of the folder that each project was read from, by the project's id. Without one, the page asks for the folder.

import { database, result, STORE_NAME } from "./database.ts";

const transact = database(`${STORE_NAME} folders`, 1, { handles: {} });

function change(work: (handles: IDBObjectStore) => void): void {
  transact("readwrite", async ({ handles }) => work(handles)).catch(() => {});
}

export const folderStore = {
  get: (id: string): Promise<unknown> => transact("readonly", ({ handles }) => result(handles.get(id))),
  put: (id: string, folder: FileSystemDirectoryHandle) => change((handles) => handles.put(folder, id)),
  remove: (id: string) => change((handles) => handles.delete(id)),
};
