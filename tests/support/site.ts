// Serves the release build from a sub-path, as GitHub Pages does.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { resolve } from "node:path";

import type { LaunchOptions } from "@playwright/test";
import sirv from "sirv";

export const DIST = resolve(import.meta.dirname, "../../dist");
export const VIEWPORT = { width: 1280, height: 720 };
export const launchOptions: LaunchOptions = { executablePath: process.env.CHROMIUM || undefined };

const SUB_PATH = "/pages/jarlab";

export interface Site {
  address: string;
  close: () => void;
}

export async function serveSite(): Promise<Site> {
  const files = sirv(DIST, { etag: true });
  const server = createServer((request, response) => {
    if (request.url?.startsWith(`${SUB_PATH}/`)) {
      request.url = request.url.slice(SUB_PATH.length);
      files(request, response);
    } else {
      response.writeHead(404).end();
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  return { address: `http://127.0.0.1:${port}${SUB_PATH}/`, close: () => server.close().closeAllConnections() };
}
