import type { Page } from "@playwright/test";

import { graphFile } from "../support/inputs.ts";
import { expect, test } from "../support/test.ts";

async function renumber(page: Page, name: string, step: number, key = "Enter"): Promise<void> {
  await page.getByLabel(`Step of ${name}`).fill(String(step));
  await page.keyboard.press(key);
}

const twoFrames = (page: Page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

test.describe("the worked example", () => {
  test.beforeEach(async ({ jarlab }) => {
    await jarlab.openSample("Eight classes");
    await jarlab.show("Order");
  });

  test("a move in another order asks before it replaces one's own", async ({ jarlab, page }) => {
    await renumber(page, "B", 1);
    await jarlab.chooseStrategy("Optimal");
    await expect(jarlab.order.first()).toHaveText("A");
    await jarlab.steps.nth(6).locator(".grip").dragTo(jarlab.steps.first());
    await expect(jarlab.notice).toContainText("with C moved to step 1?");
    await jarlab.button("Keep my order").click();
    await jarlab.chooseStrategy("Your own");
    await expect(jarlab.order.first()).toHaveText("B");
    await jarlab.chooseStrategy("Optimal");
    await renumber(page, "C", 1);
    await jarlab.button("Replace my order").click();
    await expect(jarlab.order).toHaveText(["C", "A", "D", "E", "F", "H", "G", "B"]);
  });

  test("an own order that breaks a rule says so, in the page and in its plan", async ({ jarlab, page }) => {
    await renumber(page, "B", 7);
    await jarlab.inspectDependency("A", "G");
    await page.getByLabel("Never stub this dependency").check();
    await expect(jarlab.inspector).toContainText("breaks your rule");
    await jarlab.show("Order");
    await expect(jarlab.verdict).toHaveText("breaks 1 of your rules");
    await expect(jarlab.steps.first()).toContainText("breaks your rule");
    expect((await jarlab.export("Test plan as Markdown")).buffer.toString()).toContain("Method: Your own order, breaks 1 of your rules");
  });

  test("a step's number keeps the focus after Enter, and gives it up to Tab and to a click", async ({ page }) => {
    await renumber(page, "A", 3);
    await twoFrames(page);
    await expect(page.getByLabel("Step of A")).toBeFocused();
    await renumber(page, "A", 6, "Tab");
    await twoFrames(page);
    await expect(page.locator(".step .head").getByRole("button", { name: "A", exact: true })).toBeFocused();
    await page.getByLabel("Step of A").fill("1");
    await page.getByLabel("Filter steps").click();
    await twoFrames(page);
    await expect(page.getByLabel("Filter steps")).toBeFocused();
  });
});

test("a rule is in force only while its class is in the graph", async ({ jarlab, page }) => {
  await jarlab.open(graphFile([["shop.A", "shop.B", 1], ["shop.B", "pay.C", 1]]));
  await jarlab.node("C").click();
  await page.getByLabel("This class is already tested").check();
  for (const isIncluded of [false, true]) {
    await jarlab.show("Inputs");
    await page.getByRole("checkbox", { name: /^pay/ }).setChecked(isIncluded);
    await jarlab.show("Order");
    await expect(jarlab.steps).toHaveCount(isIncluded ? 3 : 2);
    await expect(jarlab.button("C is tested ×")).toHaveCount(Number(isIncluded));
  }
});
