// What has to hold of the manual in every edition.

import { expect, type Page } from "@playwright/test";

/** Checks the styles, the picture, and links to a page and to a heading of another page. It closes the tab. */
export async function expectWorkingManual(tab: Page): Promise<void> {
  const contents = tab.getByRole("navigation", { name: "Contents" });
  await expect(contents).toHaveCSS("position", "fixed");
  await expect(tab.getByRole("img", { name: /^The overview/ })).not.toHaveJSProperty("naturalWidth", 0);
  await contents.getByRole("link", { name: "Reading mutation results" }).click();
  await expect(tab.getByRole("heading", { name: "Reading mutation results" })).toBeInViewport();
  await tab.locator("[id=mutation-results] ~ p").getByRole("link", { name: "timeout" }).click();
  await expect(tab.getByRole("heading", { name: "Timeouts", exact: true })).toBeInViewport();
  await tab.close();
}
