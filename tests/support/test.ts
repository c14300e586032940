// Every test gets the page object, and fails on a console error or a request to another origin.

import { test as base, expect } from "@playwright/test";

import { JarlabPage } from "./jarlab-page.ts";
import { serveSite } from "./site.ts";

export { expect };

export const test = base.extend<{ jarlab: JarlabPage }>({
  jarlab: async ({ page }, use) => {
    const site = await serveSite();
    const jarlab = new JarlabPage(page, site.address);
    await jarlab.visit();
    await use(jarlab);
    site.close();
    expect(jarlab.faults).toEqual([]);
  },
});
