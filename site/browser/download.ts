/** The server has another version of the site by now. */
export class Outdated extends Error {
  override message = "Jarlab has been updated since this page was opened. Reload the page to get the new version.";
}

export async function download(address: string, options?: RequestInit): Promise<Response> {
  const failure = (cause: string) => new Error(`Jarlab could not load its file ${address} (${cause}). Check the connection and try again.`);
  const response = await fetch(address, options).catch((error: Error) => Promise.reject(failure(error.message)));
  if (response.status === 404) throw new Outdated();
  if (!response.ok) throw failure(`status ${response.status}`);
  return response;
}
