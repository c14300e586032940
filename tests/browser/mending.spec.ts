// A student's way from a test that fails, does not compile or never ends to a score.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { TestEditor } from "../support/editor.ts";
import { FIXTURES, builtProject } from "../support/inputs.ts";
import { JarlabPage } from "../support/jarlab-page.ts";
import { ONE_FILE } from "../support/site.ts";
import { expect, test } from "../support/test.ts";

const TEST = "src/test/java/bus/FareTest.java";
const COMPILED = { timeout: 60_000 };
const DAY_TICKET = "@Test void sellsDayTickets() { assertEquals(400, fare.dayTicket()); }";

const details = (jarlab: JarlabPage) => jarlab.page.getByRole("region", { name: "Details of the test" });
const headline = (jarlab: JarlabPage) => jarlab.score.getByRole("heading");

/** The project's sources, with a slip in its only test. */
function faresWith(old: string, text: string): string {
  const folder = test.info().outputPath("fares");
  cpSync(join(FIXTURES, "fares"), folder, { recursive: true });
  writeFileSync(join(folder, TEST), readFileSync(join(folder, TEST), "utf8").replace(old, text));
  return folder;
}

/** Types over the rest of the cursor's line. */
async function retype(jarlab: JarlabPage, text: string): Promise<void> {
  await jarlab.page.keyboard.press("Shift+End");
  await jarlab.page.keyboard.insertText(text);
}

async function mendFailingTest(jarlab: JarlabPage): Promise<void> {
  const { page } = jarlab;
  const editor = new TestEditor(jarlab);
  await jarlab.verdict.waitFor(COMPILED);
  await page.getByRole("link", { name: "Mend 1 failing test" }).click();
  await expect(details(jarlab).getByRole("heading", { name: "FareTest.java, line 12" })).toBeVisible();
  await expect(details(jarlab).locator(".missed").first()).toContainText("assertEquals(");
  await jarlab.button("Edit FareTest.java").click();
  await expect(editor.source).toBeFocused();
  await expect(editor.marked).toHaveText(/^assertEquals\(.*;$/);
  await retype(jarlab, "assertEquals(160, fare.price(2));");
  await editor.run("judged");
  await expect(editor.result).toContainText("Passed on the original: 1 test.");
  await expect(editor.marked).toHaveCount(0);
  await expect(headline(jarlab)).toHaveText("The tests kill 6 of 10 mutants.");
  await jarlab.show("Overview");
  await expect(jarlab.figure("Adequacy")).toHaveText("60%");
  await expect(jarlab.figure("Attribute and method mutants")).toHaveText("66.6%");
  await expect(page.locator(".stages")).toContainText("1 passed");
  await expect(page.getByRole("link", { name: /^Mend/ })).toHaveCount(0);
}

test("a student whose only test fails is led to its line, mends it before any judging, and gets a score", async ({ jarlab, page }) => {
  await jarlab.drop([faresWith("price(2)", "price(0)")]);
  await jarlab.verdict.waitFor(COMPILED);
  await jarlab.runTests();
  const thrower = details(jarlab).locator(".failing-line", { hasText: "Thrown in the application: Fare.java, line 14" });
  await expect(thrower.locator(".missed")).toContainText("throw new IllegalArgumentException");
  await jarlab.show("Overview");
  await expect(jarlab.figure("Adequacy")).toHaveText("–");
  await expect(page.getByRole("link", { name: "Find mutants to judge" })).toBeVisible();
  await mendFailingTest(jarlab);
});

test("the same works from a disk, after Run everything", async ({ context, page }) => {
  await context.setOffline(true);
  const jarlab = new JarlabPage(page, ONE_FILE);
  await jarlab.visit();
  const [picker] = await Promise.all([page.waitForEvent("filechooser"), jarlab.button("Open folder").click()]);
  await picker.setFiles(faresWith("160", "130"));
  await jarlab.verdict.waitFor(COMPILED);
  await jarlab.runEverything();
  await expect(jarlab.figure("Adequacy")).toHaveText("0%");
  await mendFailingTest(jarlab);
  expect(jarlab.faults).toEqual([]);
});

test("a dropped test with a syntax error opens at the error, and counts once it is mended", async ({ jarlab, page }) => {
  const editor = new TestEditor(jarlab);
  await jarlab.drop([faresWith("price(2));", "price(2))")]);
  await jarlab.button("Mend the tests").click(COMPILED);
  await expect(editor.result.getByRole("listitem")).toHaveText(/FareTest\.java:12.*';' expected/s);
  await expect(editor.source).toBeFocused();
  await page.keyboard.type(";");
  await expect(editor.source).toContainText("assertEquals(160, fare.price(2));");
  await editor.run("judged");
  await expect(headline(jarlab)).toHaveText("The tests kill 6 of 10 mutants.");
  await expect(page.getByRole("region", { name: "Compilation" })).toBeHidden();
  await jarlab.kept();
  await page.reload();
  await jarlab.show("Overview");
  await jarlab.runEverything();
  await expect(page.locator(".stages")).toContainText(/1 passed.*6 of 10 mutants killed/s);
});

test("in the editor a failing test has its line marked, and an endless one is named and can be cancelled", async ({ jarlab, page }) => {
  const editor = new TestEditor(jarlab);
  await jarlab.drop([builtProject("fares", test.info().outputPath())]);
  await jarlab.show("Tests");
  await jarlab.button("Settings").click();
  await page.getByLabel("Step budget").fill("lots");
  await expect(jarlab.notice).toContainText("Write a plain number");
  await page.getByLabel("Step budget").fill("1000000");
  await jarlab.runTests();
  await jarlab.judgeMutants();
  await editor.open("dayTicket");
  await page.keyboard.type("@Test void fails() { assertEquals(1, 2); }");
  await expect(editor.source.locator(".cm-line").nth(14)).toHaveText("@Test void fails() { assertEquals(1, 2); }");
  await jarlab.button("Run").dblclick();
  await editor.reaches("judged");
  await expect(editor.result).toContainText(/No more mutants are killed.*FareTest\.fails FareTest\.java:15/s);
  await expect(editor.marked).toHaveText("@Test void fails() { assertEquals(1, 2); }");

  await jarlab.button("FareTest.java:15").click();
  // A loop that can be proved endless would be ended at once.
  await retype(jarlab, "@Test void spins() { for (long x = 1; x != 0; x = x * 6364136223846793005L + 1) fare.dayTicket(); }");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(editor.result.getByText("Still running: FareTest.spins.")).toBeVisible();
  await jarlab.button("Cancel").click();
  await expect(editor.result).toContainText("Stopped in FareTest.spins");
  await jarlab.show("Tests");
  await expect(jarlab.runStatus).toContainText("Cancelled");

  await jarlab.show("Mutants");
  await jarlab.button("Revert").click();
  await jarlab.button("Revert this file").click();
  await editor.reaches("judged");
  await jarlab.button("New class").click();
  await expect(editor.source).toContainText("class FareMoreTest");
  await editor.run("judged");
  await jarlab.button("Revert").click();
  await jarlab.button("Revert this file").click();
  await expect(editor.source).toHaveAccessibleName("Source of FareTest.java");
  await jarlab.show("Tests");
  await expect(jarlab.runStatus).toContainText("1 test: 1 passed");
});

test("a test that was written on the page runs in the next build, or the overview says why it waits", async ({ jarlab, page }) => {
  const editor = new TestEditor(jarlab);
  const changes = page.getByRole("region", { name: "Since the earlier build" });
  const openBuild = async (name: string, path: string, old: string, text: string) => {
    await jarlab.drop([builtProject("fares", test.info().outputPath(name), { edits: [[path, old, text]] })]);
    await jarlab.button("Open as a new build").click();
    await expect(jarlab.figure("Adequacy")).toHaveText("–");
    await jarlab.runEverything();
  };
  await jarlab.drop([builtProject("fares", test.info().outputPath("first"))]);
  await jarlab.judgeMutants();
  await editor.open("dayTicket");
  await editor.type(DAY_TICKET);
  await editor.run("judged");
  await expect(headline(jarlab)).toHaveText("The tests kill 9 of 10 mutants.");
  await jarlab.show("Overview");

  await openBuild("second", "src/main/java/bus/Fare.java", "A trip", "Every trip");
  await expect(page.locator(".stages")).toContainText(/2 passed.*9 of 10 mutants killed/s);
  await expect(changes).toContainText("The adequacy is still");
  await expect(changes).not.toContainText("new survivor");

  await openBuild("third", TEST, "chargesForEachZone", "chargesByZone");
  const waiting = page.getByRole("region", { name: "Edited tests that wait" });
  await expect(waiting).toContainText(/FareTest\.java.*The new build has changed that file/s);
  await expect(page.locator(".stages")).toContainText(/1 passed.*6 of 10 mutants killed/s);
  await expect(changes).not.toContainText("new survivor");
  await waiting.getByRole("button").click();
  await expect(editor.source).toContainText("sellsDayTickets");
});
