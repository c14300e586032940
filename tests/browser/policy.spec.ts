// Tries the content security policy from inside the page's own workers, against a second server on this machine.

import { expect, type Page, test } from "@playwright/test";

import { JarlabPage } from "../support/jarlab-page.ts";
import { ONE_FILE, serve, serveSite } from "../support/site.ts";

/** Runs in a worker. Gives what it was allowed to do. */
async function attempts(other: string): Promise<string[]> {
  const scope = self as unknown as { importScripts(url: string): void };
  const allowed = [];
  const emptyModule = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
  for (const [name, attempt] of [
    ["fetch", () => fetch(`${other}/fetch`, { mode: "no-cors" })],
    ["importScripts", () => scope.importScripts(`${other}/script.js`)],
    ["WebAssembly", () => new WebAssembly.Instance(new WebAssembly.Module(emptyModule))],
  ] as const) {
    try {
      await attempt();
      allowed.push(name);
    } catch {
      // Refused.
    }
  }
  return allowed;
}

async function expectPolicyInWorkers(page: Page, address: string): Promise<void> {
  const received: string[] = [];
  const other = await serve((request, response) => {
    received.push(request.url ?? "");
    response.writeHead(200, { "Content-Type": request.url === "/" ? "text/html" : "text/javascript" }).end();
  });
  try {
    const jarlab = new JarlabPage(page, address);
    await jarlab.visit();
    await jarlab.openSample("Lending library");
    await jarlab.runTests();
    // A listing keeps a tester alive, beside the analyst.
    await jarlab.button("Coverage").click();
    await jarlab.rows.filter({ hasText: "Money", visible: true }).first().click();
    await page.locator(".covered").first().waitFor();
    await expect.poll(() => page.workers().length).toBe(2);
    for (const worker of page.workers()) expect(await worker.evaluate(attempts, other.address)).toEqual(["WebAssembly"]);
    await expect(page.evaluate((url) => fetch(url, { mode: "no-cors" }), `${other.address}/page`)).rejects.toThrow();
    expect(received).toEqual([]);

    // Without the policy, the same attempts succeed.
    await page.goto(other.address);
    const [unbound] = await Promise.all([page.waitForEvent("worker"), page.evaluate(() => Object.assign(window, { kept: new Worker("worker.js") }) && null)]);
    expect(await unbound.evaluate(attempts, other.address)).toEqual(["fetch", "importScripts", "WebAssembly"]);
  } finally {
    other.close();
  }
}

test("the site's workers reach no other origin, and may compile WebAssembly", async ({ page }) => {
  const site = await serveSite();
  await expectPolicyInWorkers(page, site.address).finally(site.close);
});

test("so it is in the one-file edition", ({ page }) => expectPolicyInWorkers(page, ONE_FILE));
