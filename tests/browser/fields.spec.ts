import { madeFile } from "../support/jarlab-page.ts";
import { expect, test } from "../support/test.ts";

const TABLE = madeFile("tests.csv", "Test case;FF;BT;BP\na.BTest#one;1;1;1\na.BTest#two;500;40;30\na.BTest#three;9000;80;60\n");

test("what is typed under Pinned tests is kept by a reload, without leaving the field", async ({ jarlab, page }) => {
  await jarlab.choose([TABLE]);
  await jarlab.button("Settings").click();
  await page.getByLabel("Pinned tests").pressSequentially("BTest.two\nBTest.one");
  await expect(page.getByLabel("Pinned tests")).toHaveValue("BTest.two\nBTest.one");
  await jarlab.kept();
  await page.reload();
  await expect(page.getByLabel("Pinned tests")).toHaveValue("BTest.one\nBTest.two");
  await jarlab.button("Tests").click();
  await expect(jarlab.rows.filter({ hasText: "It is pinned." })).toHaveCount(2);
});

test("a number that cannot be used gets a message with the one that holds", async ({ jarlab, page }) => {
  await jarlab.choose([TABLE]);
  await jarlab.button("Settings").click();
  for (const [label, wrong, advice] of [
    ["Seed", "-1", "Write a whole number from 0"],
    ["Clusters (k)", "1.5", "Write a whole number from 1"],
    ["Budget as a number", "150", "up to 100"],
  ] as const) {
    await page.getByLabel(label).fill("40");
    await page.getByLabel(label).fill(wrong);
    await page.keyboard.press("Tab");
    await expect(jarlab.notice).toContainText(advice);
    await expect(jarlab.notice).toContainText("it stays 40.");
    await page.getByLabel(label).fill("2");
    await expect(jarlab.notice).toHaveCount(0);
  }
});

test("the seed of Q-learning is applied as it is typed", async ({ jarlab, page }) => {
  await jarlab.openSample("Eight classes");
  await jarlab.show("Compare");
  await page.getByLabel("Seed").fill("");
  await expect(jarlab.notice).toContainText("it stays 0.");
  await page.getByLabel("Seed").pressSequentially("123", { delay: 100 });
  await expect(jarlab.compared("Cost")).toHaveText(["0.7906", /^\d\.\d{4}$/, "0.7906"]);
  await expect(page.getByLabel("Seed")).toBeFocused();
  await jarlab.kept();
  await page.reload();
  await expect(page.getByLabel("Seed")).toHaveValue("123");
});
