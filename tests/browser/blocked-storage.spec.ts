import { chromium, expect, test } from "@playwright/test";

import { writeFolder } from "../support/inputs.ts";
import { JarlabPage } from "../support/jarlab-page.ts";
import { showProjects } from "../support/projects.ts";
import { launchOptions, serveSite } from "../support/site.ts";

/** The browser's own setting, "Don't allow sites to save data". */
const PREFERENCES = { profile: { default_content_setting_values: { cookies: 2 } } };

test("blocked storage is said, and breaks nothing", async () => {
  const profile = writeFolder(test.info().outputPath("profile"), { "Default/Preferences": Buffer.from(JSON.stringify(PREFERENCES)) });
  const [site, context] = [await serveSite(), await chromium.launchPersistentContext(profile, { ...launchOptions, serviceWorkers: "allow" })];
  try {
    const jarlab = new JarlabPage(await context.newPage(), site.address);
    await jarlab.visit();
    await expect(jarlab.offlineStatus).toContainText("this browser blocks storage");
    await jarlab.openSample("Eight classes");
    await expect(jarlab.verdict).toContainText("proved optimal");
    await expect(jarlab.remark).toContainText("This project is not saved: this browser blocks storage");
    await jarlab.choose([await jarlab.download("Save it as a file")]);
    await jarlab.button("Start a separate project").click();
    await expect(jarlab.page.getByRole("heading", { level: 1 })).toHaveText("eight-classes.jarlab");
    await showProjects(jarlab);
    await expect(jarlab.projects).toContainText([/eight-classes.*only in this tab/, /eight-classes.*only in this tab/]);
    expect(jarlab.faults).toEqual([]);
  } finally {
    await context.close();
    site.close();
  }
});
