import { mkdirSync, writeFileSync } from "node:fs";

import { strToU8, zipSync } from "fflate";

import { builtProject } from "../support/inputs.ts";
import { expect, test } from "../support/test.ts";

const testClass = (body: string): Uint8Array => strToU8(`package post; class OwnTest { @org.junit.jupiter.api.Test public void checks() { ${body} } }`);

test("a ZIP of hand-ins is graded and exported, and a row opens its student's tests", async ({ jarlab, page }) => {
  const handIns = test.info().outputPath("class.zip");
  mkdirSync(test.info().outputDir, { recursive: true });
  writeFileSync(handIns, zipSync({
    "<b>Ada_1_assignsubmission_file/OwnTest.java": testClass("org.junit.jupiter.api.Assertions.assertNotNull(new Parcel().weigh(3));"),
    "Bob_2_assignsubmission_file/OwnTest.java": testClass("new Parcel()"),
  }));
  await jarlab.drop([builtProject("gaps", test.info().outputPath())]);
  await jarlab.grade(handIns);
  await expect(page.locator(".grading-status")).toContainText(/^2 hand-ins graded/, { timeout: 60_000 });
  await expect(jarlab.rows).toHaveText([/^<b>Ada10\d+(\.\d)?%/, /^Bob000%0%0The tests do not compile/]);

  expect((await jarlab.export("Grades as CSV")).buffer.toString()).toContain("\r\n<b>Ada,1,0,");
  await jarlab.button("Missed mutants").click();
  await expect(jarlab.rows.first()).toContainText("Parcel.");

  await jarlab.button("Students").click();
  await jarlab.rows.first().click();
  await jarlab.button("Open these tests on the reference").click();
  await expect(page).toHaveTitle("<b>Ada – Jarlab", { timeout: 60_000 });
  await jarlab.runTests();
  await expect(jarlab.runStatus).toContainText("1 passed");
  await page.getByRole("link", { name: "Grades", exact: true }).click();
  await expect(jarlab.rows).toHaveCount(2);
});
