// An IndexedDB database, with promises in place of its events.

/** Sites under one origin share its storage. The one file has one store, wherever its stick is mounted. */
export const STORE_NAME = location.protocol === "file:" ? "jarlab" : `jarlab ${new URL(".", location.href).pathname}`;

export function result<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Gives a function that runs a transaction on all the object stores: all of `work` takes effect, or none. The first call
 * connects, and adds the stores that an earlier version of the database lacks.
 */
export function database<Name extends string>(name: string, version: number, stores: Record<Name, IDBObjectStoreParameters>) {
  const names = Object.keys(stores) as Name[];
  let connection: Promise<IDBDatabase> | undefined;

  async function connect(): Promise<IDBDatabase> {
    const request = indexedDB.open(name, version);
    request.onupgradeneeded = () => {
      const missing = names.filter((store) => !request.result.objectStoreNames.contains(store));
      missing.forEach((store) => request.result.createObjectStore(store, stores[store]));
    };
    const opened = await result(request);
    // A newer version in another tab may go ahead. This one then fails to connect, and says why.
    opened.onversionchange = opened.onclose = () => {
      opened.close();
      connection = undefined;
    };
    return opened;
  }

  return async <T>(mode: IDBTransactionMode, work: (stores: Record<Name, IDBObjectStore>) => Promise<T>): Promise<T> => {
    const opened = await (connection ??= connect()).catch((error: unknown) => {
      connection = undefined;
      throw error;
    });
    const transaction = opened.transaction(names, mode);
    const ended = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error ?? new DOMException("The write was aborted.", "AbortError"));
    });
    const worked = work(Object.fromEntries(names.map((store) => [store, transaction.objectStore(store)])) as Record<Name, IDBObjectStore>);
    worked.catch(() => transaction.abort()).catch(() => {});
    return (await Promise.all([worked, ended]))[0];
  };
}
