import { join } from "node:path";

import { unzipSync } from "fflate";

import { TestEditor } from "../support/editor.ts";
import { samplePath } from "../support/inputs.ts";
import { JarlabPage } from "../support/jarlab-page.ts";
import { serveSite } from "../support/site.ts";
import { expect, test } from "../support/test.ts";

const SOURCES = join(import.meta.dirname, "../samples/lending-library");

const KILLER = `
    @Test
    void aWaiverIsNoPayment() {
        account.charge(new Money(300));
        account.pay(new Money(100));
        account.waiveDebt();
        assertEquals(new Money(100), account.paid());
        assertEquals(Money.ZERO, account.owed());
    }`;

const score = (jarlab: JarlabPage) => jarlab.score.locator(".formula strong");

/** Gives the score before the test. */
async function killSurvivor(jarlab: JarlabPage, editor: TestEditor): Promise<string> {
  await jarlab.judgeMutants();
  const before = await score(jarlab).innerText();
  await editor.open("Account.waiveDebt");
  await expect(editor.source).toHaveAccessibleName("Source of AccountTest.java");
  await expect(editor.mutant.locator(".fate")).toContainText("survived");
  await editor.type(KILLER);
  await editor.run("judged");
  await expect(editor.result).toContainText(/Passed on the original: 8 tests\. This mutant .*killed now/);
  await expect(editor.mutant).toContainText("Killed by AccountTest.aWaiverIsNoPayment");
  expect(parseFloat(await score(jarlab).innerText())).toBeGreaterThan(parseFloat(before));
  return before;
}

test("a test that is written on the page kills a survivor, is kept and downloaded, and can be reverted", async ({ jarlab, page }) => {
  test.slow();
  const editor = new TestEditor(jarlab);
  await jarlab.openSample("Lending library");
  await jarlab.runTests();
  const tests = async () => (await jarlab.testResults<{ tests: unknown[] }>()).tests.length;
  const testsBefore = await tests();
  const before = await killSurvivor(jarlab, editor);
  const after = await score(jarlab).innerText();

  await editor.type("\n    int broken = nowhere;");
  await editor.run("rejected");
  await expect(editor.result.getByRole("listitem")).toContainText([/AccountTest\.java:71.*cannot find symbol/s]);
  await expect(editor.marked).toHaveText("nowhere");
  await jarlab.show("Tests");
  await expect(jarlab.runStatus).toContainText(/, in [\d.]+ s/);
  expect(await tests()).toBe(testsBefore + 1);
  await jarlab.show("Mutants");

  await jarlab.kept();
  await page.reload();
  await expect(score(jarlab)).toHaveText(after);
  await expect(jarlab.button("1 edited file, not run yet")).toBeVisible();
  await expect(editor.source).toContainText("int broken = nowhere;");
  const file = await jarlab.download("Download");
  expect([file.name, file.buffer.toString()]).toEqual(["AccountTest.java", expect.stringContaining(`${KILLER}\n    int broken`)]);

  await jarlab.button("Revert").click();
  await jarlab.button("Revert this file").click();
  await editor.reaches("judged");
  await expect(score(jarlab)).toHaveText(before);
  await expect(editor.result).toContainText("Alive again");
  await expect(editor.source).not.toContainText("aWaiverIsNoPayment");

  await editor.type("\n    @Test void failsAnyway() { assertEquals(1, 2); }");
  await jarlab.button("New class").click();
  await expect(editor.source).toContainText("class AccountMoreTest");
  await editor.run("judged");
  await expect(editor.result.getByRole("listitem")).toContainText([/failed.*failsAnyway.*expected: <1> but was: <2>/s]);
  await expect(score(jarlab)).toHaveText(before);
  const files = unzipSync((await jarlab.download("Download 2 files")).buffer);
  expect(Object.keys(files)).toEqual(["library/members/AccountTest.java", "library/members/AccountMoreTest.java"]);

  await page.getByLabel("Test file").selectOption({ label: "AccountTest.java (edited)" });
  await editor.source.getByText("failsAnyway").click();
  await page.keyboard.press("ControlOrMeta+z");
  await expect(editor.source).not.toContainText("failsAnyway");
  await page.keyboard.press("Tab");
  await expect(editor.source).not.toBeFocused();

  await jarlab.show("Inputs");
  await page.locator("main input[type=file][multiple]").first().setInputFiles(samplePath("lib/commons-io"));
  await expect(jarlab.remark).toContainText("The earlier build stays");
  await jarlab.show("Mutants");
  await jarlab.button("1 edited file, not run yet").click();
  await expect(editor.source).toContainText("class AccountMoreTest");
});

test.describe(() => {
  test.use({ serviceWorkers: "allow" });

  test("with the network off, dropped sources get a test that kills a survivor", async ({ context, page }) => {
    test.slow();
    const site = await serveSite();
    const jarlab = new JarlabPage(page, site.address);
    await jarlab.visit();
    await expect(jarlab.offlineStatus).toHaveText("Ready for offline use.");
    site.close();
    await (await context.newCDPSession(page)).send("Network.clearBrowserCache");
    await context.setOffline(true);

    await jarlab.visit();
    await jarlab.drop([SOURCES]);
    await jarlab.verdict.waitFor({ timeout: 120_000 });
    await killSurvivor(jarlab, new TestEditor(jarlab));
    expect(jarlab.faults).toEqual([]);
  });
});
