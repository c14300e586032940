import { AxeBuilder } from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";

import { TestEditor } from "../support/editor.ts";
import { expect, test } from "../support/test.ts";
import { inEveryView } from "../support/views.ts";

const MOST_TABS = 80;

async function pressByKeyboard(page: Page, target: Locator): Promise<void> {
  await target.waitFor();
  for (let tabs = 0; tabs < MOST_TABS; tabs++) {
    if (await target.evaluate((element) => element === document.activeElement)) return page.keyboard.press("Enter");
    await page.keyboard.press("Tab");
  }
  throw new Error(`The Tab key does not reach ${String(target)}`);
}

/** In the dark only the colours differ. */
async function expectAccessible(page: Page, view: string): Promise<void> {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
    const { violations } = await (colorScheme === "dark" ? axe.withRules(["color-contrast", "link-in-text-block"]) : axe).analyze();
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    const places = serious.flatMap(({ id, nodes }) => nodes.slice(0, 3).map(({ target, failureSummary }) => `${id} at ${target.join()}: ${failureSummary}`));
    expect.soft(places, `${view}, ${colorScheme}`).toEqual([]);
  }
}

test("the keyboard alone runs everything and follows the advice, and axe finds nothing serious in any view", async ({ jarlab, page }) => {
  test.slow();
  await expectAccessible(page, "the first screen");
  await pressByKeyboard(page, page.getByRole("button", { name: "Lending library" }));
  await expect(jarlab.figure("Adequacy")).toHaveText("–");
  await expectAccessible(page, "the overview before a run");
  await pressByKeyboard(page, jarlab.button("Run everything"));
  await expect(jarlab.button("Save the report")).toBeFocused({ timeout: 120_000 });
  const [report] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("Enter")]);

  await pressByKeyboard(page, page.getByRole("link", { name: /^Test \w+ better/ }).first());
  await expect(page.getByRole("region", { name: "Its tests" })).toContainText(/Reached by \d+ tests?/);
  await pressByKeyboard(page, page.getByRole("region", { name: "Its mutants" }).getByRole("link").first());
  await expect(page.locator(".diff")).toBeVisible();
  await pressByKeyboard(page, page.getByRole("navigation").getByRole("link", { name: "Selection" }));
  await pressByKeyboard(page, page.getByRole("group", { name: "Show" }).getByRole("button", { name: "Export" }));
  await Promise.all([page.waitForEvent("download"), pressByKeyboard(page, jarlab.button("Save maven-tests.txt"))]);

  await inEveryView(jarlab, "library.lending.Loan", (view) => expectAccessible(page, view));
  await report.saveAs(test.info().outputPath("report.html"));
  await page.route("**/report.html", (route) => route.fulfill({ path: test.info().outputPath("report.html") }));
  await page.goto(`${jarlab.address}report.html`);
  await expectAccessible(page, "the report");
});

test("the tour shows each method at work, ends with a kill, and leaves a graph that the results colour", async ({ jarlab, page }) => {
  const tour = page.getByRole("region", { name: "Tour" });
  await jarlab.button("take the tour").click();
  for (const [title, shown] of [
    ["The dependency graph", jarlab.node("Loan")],
    ["The integration test order", jarlab.steps.first()],
    ["Tests and coverage", page.locator(".covered").first()],
    ["Mutation testing", page.locator(".run-status[data-seconds]")],
    ["Test selection", page.locator(".ground svg")],
    ["One class", page.getByRole("heading", { name: "Loan", exact: true })],
    ["What to do next", page.getByRole("region", { name: "What to do next" })],
  ] as const) {
    await expect(tour).toContainText(title);
    await expect(shown).toBeVisible({ timeout: 60_000 });
    if (title === "One class") await expectAccessible(page, "the tour");
    await page.keyboard.press("Enter");
  }
  await expect(tour).toContainText("Kill a survivor");
  const editor = new TestEditor(jarlab);
  await expect(editor.mutant).toContainText(/Account\.waiveDebt.*survived/s);
  await jarlab.button("Write it for me").click();
  await editor.run("judged");
  await expect(editor.mutant).toContainText("Killed by AccountTest.aWaiverIsNoPayment");
  await expectAccessible(page, "the editor after a run");
  await jarlab.button("Finish").click();
  await expect(tour).toBeHidden();

  await jarlab.show("Overview");
  await jarlab.button("Save the report").waitFor();
  await jarlab.node("Loan").click();
  await page.getByRole("link", { name: "Its page" }).click();
  await page.getByRole("heading", { name: "Loan", exact: true, level: 1 }).waitFor();
  const shares = { coverage: await jarlab.figure("Coverage").innerText(), adequacy: await jarlab.figure("Adequacy").innerText() };
  await jarlab.show("Graph");
  for (const [measure, share] of Object.entries(shares)) {
    await page.getByLabel("Colour by").selectOption(measure);
    await expect(jarlab.node("Loan").locator("title")).toContainText(`${measure} ${share}`);
    await expect(jarlab.node("Loan").locator(".measured")).toHaveText(`${parseInt(share)}%`);
  }
  await page.getByLabel("Colour by").selectOption("importance");
  await expect(page.locator(".measured")).toHaveCount(0);
});
