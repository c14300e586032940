import type { JarlabPage } from "../support/jarlab-page.ts";
import { expect, test } from "../support/test.ts";

async function expectFigure(jarlab: JarlabPage, title: string, value: string): Promise<void> {
  await jarlab.show("Overview");
  await expect(jarlab.figure(title)).toHaveText(value);
  await jarlab.show("Inputs");
}

test("a part can be taken out of the application and put back", async ({ jarlab, page }) => {
  await jarlab.openSample("Eight classes");
  await jarlab.show("Inputs");
  await page.getByLabel("Role of eight-classes.jar").selectOption("library");
  await jarlab.show("Graph");
  await expect(page.getByText("No class is left")).toBeVisible();
  await jarlab.show("Inputs");
  await page.getByLabel("Role of eight-classes.jar").selectOption("application");
  await expectFigure(jarlab, "Classes", "8");
});

test("packages are left out singly or by a filter", async ({ jarlab, page }) => {
  await jarlab.openSample("Lending library");
  await jarlab.show("Inputs");
  await page.getByLabel("library.notices").uncheck();
  await expectFigure(jarlab, "Classes", "15");
  await page.getByLabel("Filter packages").fill(" MEMBERS");
  await jarlab.button("Leave these out").click();
  await expectFigure(jarlab, "Classes", "12");
  await jarlab.button("Include these").click();
  await expectFigure(jarlab, "Classes", "19");
});

test("dynamic edges and weights change the graph and its costs", async ({ jarlab, page }) => {
  await jarlab.openSample("Eight classes");
  await jarlab.show("Inputs");
  await page.getByLabel("Weight of attributes").fill("1");
  await expect(page.getByLabel("My own weights")).toBeChecked();
  await expectFigure(jarlab, "Cost", "0.5000");
  await page.getByLabel("Equal weights").check();
  await expectFigure(jarlab, "Cost", "0.7906");
  await page.getByLabel("Entropy weights").check();
  await expect(page.locator(".settings code")).not.toContainText("0.50");

  await jarlab.button("Open").click();
  await jarlab.openSample("Lending library");
  await jarlab.show("Inputs");
  await page.getByLabel("Add dynamic dependencies").check();
  await jarlab.inspectDependency("library.catalogue.Copy", "library.catalogue.Film");
  await expect(jarlab.inspector).toContainText("at run time through Copy → Work");
});

test("nested classes can be kept apart", async ({ jarlab, page }) => {
  await jarlab.openSample("Apache Commons CLI");
  await jarlab.show("Inputs");
  await page.getByLabel("Keep nested classes apart").check();
  await jarlab.show("Classes");
  await page.getByLabel("Filter classes").fill("cli.Option$Builder");
  await expect(jarlab.rows).toHaveCount(1);
});
