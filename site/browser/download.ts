/** The server has another version of the site by now. */
export class Outdated extends Error {
  override message = "Jarlab has been updated since this page was opened. Reload the page to get the new version.";
}

export function failure(address: string, cause: string): Error {
  return new Error(`Jarlab could not load its file ${address} (${cause}). Check the connection and try again.`);
}

export async function download(address: string, options?: RequestInit): Promise<Response> {
  const response = await fetch(address, options).catch((error: Error) => Promise.reject(failure(address, error.message)));
  if (response.status === 404) throw new Outdated();
  if (!response.ok) throw failure(address, `status ${response.status}`);
  return response;
}
