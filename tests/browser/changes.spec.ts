// The loop of changing code and looking at what the change did.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { FIXTURES } from "../support/inputs.ts";
import { expect, test } from "../support/test.ts";

const COMPILED = { timeout: 60_000 };

test("after one method has changed, one click reads the folder again and judges only its mutants", async ({ jarlab, page }) => {
  const folder = test.info().outputPath("post");
  cpSync(join(FIXTURES, "impact/src"), join(folder, "src"), { recursive: true, filter: (it) => !it.endsWith("WorldTest.java") });
  writeFileSync(join(folder, "jarlab.toml"), '[mutants]\noperators = ["classic"]\nthreshold = "90%"\n');
  await jarlab.drop([folder]);
  await expect(jarlab.remark).toContainText("The settings are those of jarlab.toml.", COMPILED);
  await jarlab.runEverything(COMPILED.timeout);

  const source = join(folder, "src/main/java/post/Parcel.java");
  writeFileSync(source, readFileSync(source, "utf8").replace("grams > Limits.BULKY", "grams + 1 > Limits.BULKY"));
  await jarlab.button("Read the folder again").click();
  const changes = page.getByRole("region", { name: "Since the earlier build" });
  await expect(changes).toContainText(/5 mutants judged anew, and \d+ as before\./, COMPILED);
  await expect(changes).toContainText("The new and changed methods have 5 mutants");
  await expect(changes).toContainText("The change can affect 1 test.");
  await expect(changes.getByRole("heading", { name: /new survivor/ })).toBeVisible();

  await jarlab.show("Selection");
  await expect(page.locator(".chosen")).toContainText("1 of the 1 test that the change can affect.");
  await jarlab.show("Mutants");
  await expect(jarlab.score).toContainText("below the threshold of 90%");
  await jarlab.button("Settings").click();
  await page.getByLabel("Threshold").fill("10%");
  await page.keyboard.press("Tab");
  await expect(jarlab.score).toContainText("meets the threshold of 10%");
  expect((await jarlab.export("Survivors as Markdown")).buffer.toString()).toMatch(/grams \+ 1 > Limits\.BULKY;.*In the same gap: \+ → -/s);
  expect((await jarlab.saveProject("Save the settings as jarlab.toml")).buffer.toString()).toContain("threshold = 0.1");
});
