import type { Page } from "@playwright/test";

import { builtProject, samplePath } from "../support/inputs.ts";
import type { JarlabPage } from "../support/jarlab-page.ts";
import { expect, test } from "../support/test.ts";

interface Report {
  tests: { id: string; outcome: string; message?: string; profile: unknown[] }[];
}

const details = (page: Page) => page.getByRole("region", { name: "Details of the test" });
const listing = (page: Page) => page.getByRole("region", { name: "The class, line by line" });
const row = (jarlab: JarlabPage, text: string) => jarlab.rows.filter({ hasText: text, visible: true });

async function openShop(jarlab: JarlabPage, settings: Record<string, string> = {}): Promise<void> {
  await jarlab.drop([builtProject("page", test.info().outputPath())]);
  await jarlab.show("Tests");
  await jarlab.button("Settings").click();
  for (const [label, text] of Object.entries(settings)) await jarlab.page.getByLabel(label).fill(text);
}

test("the lending library's tests pass, twice alike, and the runtime loads only then", async ({ jarlab, page }) => {
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await jarlab.openSample("Lending library");
  await jarlab.show("Tests");
  expect(requests.filter((url) => /runtime|tester/.test(url))).toEqual([]);

  await jarlab.runTests();
  const first = await jarlab.testResults<Report>();
  expect(first.tests.length).toBeGreaterThanOrEqual(60);
  expect(first.tests.filter(({ outcome, profile }) => outcome !== "passed" || profile.length === 0)).toEqual([]);
  await jarlab.runTests();
  expect(await jarlab.testResults<Report>()).toEqual(first);
});

test("Commons CLI's own tests pass, two of them with the bundled Mockito", async ({ jarlab }) => {
  test.slow();
  await jarlab.openSample("Apache Commons CLI");
  await jarlab.runTests(240_000);
  await expect(jarlab.runStatus).toContainText("977 tests: 61 skipped, 916 passed");
});

test("problems come first, with their message, trace and output as plain text", async ({ jarlab, page }) => {
  await openShop(jarlab);
  await jarlab.runTests();
  await expect(jarlab.runStatus).toContainText("5 tests: 2 failed, 1 unsupported, 1 skipped, 1 passed");
  await expect(page.getByText("Surefire's naming rules leave them out: shop.EndlessCheck")).toBeVisible();
  await expect(row(jarlab, "givesChange")).toHaveCount(0);

  await row(jarlab, "<img src=x onerror=alert(1)>").click();
  await expect(details(page).locator(".message")).toContainText("expected: <4> but was: <3>");
  await expect(details(page).locator("pre")).toContainText(["shop.TillTest.failsLoudly(TillTest.java:20)", "<b>counted twice</b>"]);
  await expect(page.locator("main img, main b")).toHaveCount(0);
  await row(jarlab, "startsAProcess").click();
  await expect(details(page)).toContainText("It needs other processes");

  await page.getByRole("button", { name: "1 passed" }).click();
  await expect(row(jarlab, "")).toHaveText([/TillTest/, /givesChange/]);
});

test("coverage is drawn on the source, for all tests or for one", async ({ jarlab, page }) => {
  await openShop(jarlab);
  await jarlab.runTests();
  await row(jarlab, "onerror").click();
  await jarlab.button("Show what it covers").click();
  await expect(row(jarlab, "Till").locator(".share")).toHaveText(["75%", "50%"]);
  await row(jarlab, "Till").click();
  await expect(listing(page).locator(".missed")).toHaveText(/throw new IllegalArgumentException/);
  await expect(listing(page).locator(".partly")).toHaveAttribute("title", "1 of 2 branches taken");
  await expect(listing(page).locator(".covered").last()).toHaveAttribute("title", "Reached 1×");
  await page.getByRole("button", { name: /^Only / }).click();
  await expect(listing(page).locator(".covered").last()).toHaveAttribute("title", "Reached 2×");
});

test("without sources, coverage is drawn on a disassembly", async ({ jarlab, page }) => {
  await jarlab.choose([samplePath("lending-library"), samplePath("lending-library-tests")]);
  await jarlab.runTests();
  await jarlab.button("Coverage").click();
  await row(jarlab, "Money").first().click();
  await expect(listing(page)).toContainText("Disassembly");
  await expect(listing(page).locator(".covered").filter({ hasText: "read Money." })).not.toHaveCount(0);
});

test("settings reach the tests", async ({ jarlab }) => {
  await openShop(jarlab, { "Include classes": "TillTest, *Check", "Step budget": "20", Locale: "de_DE", "System properties": "size = large" });
  await jarlab.runTests();
  const outcomes = Object.fromEntries((await jarlab.testResults<Report>()).tests.map(({ id, outcome }) => [id, outcome]));
  expect(outcomes).toMatchObject({ "shop.TillTest#needsSettings": "passed", "shop.EndlessCheck#neverEnds": "over_budget" });
});

test("a run can be cancelled, and keeps what it has", async ({ jarlab }) => {
  await openShop(jarlab, { "Include classes": "*Check", "Step budget": "1000000" });
  await jarlab.button("Run tests").click();
  await expect(row(jarlab, "EndlessCheck").locator(".running")).toHaveAttribute("title", "shop.EndlessCheck#neverEnds");
  await jarlab.button("Cancel").click();
  await expect(jarlab.runStatus).toContainText("Cancelled after 0 of 1 class");
  await expect(row(jarlab, "EndlessCheck")).toContainText("not run");
});

test("a project without tests says what to add, and a new project drops the results", async ({ jarlab }) => {
  await openShop(jarlab);
  await jarlab.runTests();
  await jarlab.choose([samplePath("eight-classes")]);
  await expect(jarlab.figure("Classes")).toHaveText("8");
  await jarlab.show("Tests");
  await expect(jarlab.rows).toHaveCount(0);
  await jarlab.button("Run tests").click();
  await expect(jarlab.notice).toContainText("There are no tests");
});
