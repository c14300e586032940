import { ring, thicket } from "../support/inputs.ts";
import { expect, test } from "../support/test.ts";

test.describe("the worked example", () => {
  test.beforeEach(({ jarlab }) => jarlab.openSample("Eight classes"));

  test("a step says what to stub, what to fake and when the real class arrives", async ({ jarlab }) => {
    await jarlab.show("Order");
    await expect(jarlab.order).toHaveText(["A", "D", "E", "F", "H", "G", "C", "B"]);
    await expect(jarlab.steps.first().locator("code")).toHaveText(["G()", "int sum(A)"]);
    await expect(jarlab.steps.first()).toContainText("The real class replaces it at step 6.");
    await expect(jarlab.steps.nth(5)).toContainText("replaces 1 stub");
    await jarlab.page.getByLabel("Only steps with stubs").check();
    await expect(jarlab.order).toHaveText(["A"]);
  });

  test("a dragged or renumbered step gives an order of one's own, with its gap", async ({ jarlab, page }) => {
    await jarlab.show("Order");
    await jarlab.steps.last().locator(".grip").dragTo(jarlab.steps.first());
    await expect(jarlab.order.first()).toHaveText("B");
    await expect(jarlab.summary).toContainText("Your own order: 2 stubs, cost 1.5811");
    await expect(jarlab.verdict).toHaveText("100.0% above the optimum of 0.7906");
    await page.getByLabel("Step of B").fill("99");
    await page.keyboard.press("Enter");
    await expect(page.getByLabel("Step of B")).toHaveValue("8");
    await expect(jarlab.verdict).toHaveText("proved optimal");
    await page.getByLabel("Step of F").fill("1");
    await page.keyboard.press("Enter");
    await expect(jarlab.verdict).toHaveText("1 extra inheritance stub");
    await jarlab.show("Compare");
    await expect(jarlab.compared("Cost")).toHaveCount(4);
  });

  test("a class that is already tested comes first and needs no stub", async ({ jarlab, page }) => {
    await jarlab.node("G").click();
    await page.getByLabel("This class is already tested").check();
    await expect(jarlab.figure("Stubs")).toHaveText("0");
    await expect(jarlab.summary).toContainText("under your 1 rule");
    await jarlab.show("Order");
    await expect(jarlab.order.first()).toHaveText("G");
    await jarlab.button("G is tested ×").click();
    await expect(jarlab.summary).toContainText("1 stub, cost 0.7906");
  });

  test("an edge that must not be stubbed moves the stubs, and an impossible rule shows its cycle", async ({ jarlab, page }) => {
    const neverStub = page.getByLabel("Never stub this dependency");
    await jarlab.inspectDependency("A", "G");
    await neverStub.check();
    await expect(jarlab.inspector).toContainText("No stub is needed: G comes first.");
    await jarlab.inspectDependency("G", "A");
    await neverStub.click();
    await expect(jarlab.notice).toContainText(/cycle: (A → G → A|G → A → G)/);
    await expect(neverStub).not.toBeChecked();
    await jarlab.show("Order");
    await expect(jarlab.summary).toContainText("2 stubs, cost 1.5811");
    await expect(jarlab.verdict).toHaveText("proved optimal");
  });

  test("the strategies stand side by side, with both charts", async ({ jarlab, page }) => {
    await jarlab.show("Compare");
    await expect(jarlab.compared("Time")).toHaveText([/s\s*$/, /s\s*$/, /s\s*$/]);
    await expect(jarlab.compared("Cost")).toHaveText(["0.7906", /^\d\.\d{4}$/, "0.7906"]);
    await expect(page.getByRole("img", { name: "Importance integrated" }).locator("polyline")).toHaveCount(3);
    await expect(page.getByRole("img", { name: "learning curve" }).locator("polyline")).toHaveCount(3);
    await page.getByRole("radio", { name: "Q-learning" }).check();
    await jarlab.show("Order");
    await expect(jarlab.summary).toContainText("Q-learning order: 1 stub");
  });
});

test("a long order is paged", async ({ jarlab }) => {
  await jarlab.open(ring(250));
  await jarlab.show("Order");
  await expect(jarlab.steps).toHaveCount(100);
  await jarlab.button("Next").click();
  await jarlab.button("Next").click();
  await expect(jarlab.steps).toHaveCount(50);
  await expect(jarlab.order.last()).toContainText("C0");
});

test("a hard graph has an order and its gap at once, and the search can be stopped and resumed", async ({ jarlab }) => {
  await jarlab.open(thicket());
  await expect(jarlab.verdict).toContainText("above the lower bound");
  await jarlab.button("Stop").click();
  await jarlab.button("Keep searching").click();
  await expect(jarlab.button("Stop")).toBeVisible();
  await jarlab.show("Order");
  await expect(jarlab.steps).toHaveCount(40);
});
