import { ring } from "../support/inputs.ts";
import { expect, test } from "../support/test.ts";

test("classes sort by any column", async ({ jarlab }) => {
  await jarlab.openSample("Eight classes");
  await jarlab.show("Classes");
  await expect(jarlab.rows.first().locator(".name")).toHaveText("A");
  await jarlab.button("Class").click();
  await jarlab.button("Class").click();
  await expect(jarlab.rows.locator(".name")).toHaveText([..."HGFEDCBA"]);
});

test("the names of classes stay readable beside the inspector", async ({ jarlab }) => {
  await jarlab.openSample("Eight classes");
  await jarlab.show("Classes");
  await jarlab.rows.first().click();
  await expect(jarlab.inspector).toBeVisible();
  expect((await jarlab.rows.locator("td").first().boundingBox())?.width).toBeGreaterThan(150);
});

test("a dependency's row has its kind, counts, cost and evidence", async ({ jarlab, page }) => {
  await jarlab.openSample("Eight classes");
  await jarlab.show("Dependencies");
  await expect(jarlab.rows).toHaveCount(10);
  await page.getByLabel("Stubs only").check();
  await expect(jarlab.rows.locator("td")).toHaveText(["A", "G", "association", "1", "2", "0.7906", "stub", /G g/]);
});

test("a long table keeps only its visible rows, and scrolls to the last", async ({ jarlab, page }) => {
  await jarlab.open(ring(5000));
  await jarlab.show("Dependencies");
  await jarlab.rows.first().hover();
  expect(await jarlab.rows.count()).toBeLessThan(30);
  // A turn of the wheel can be lost before the new table is painted.
  await expect(async () => {
    await page.mouse.wheel(0, 1e6);
    expect(await jarlab.rows.last().textContent()).toContain("C4999");
  }).toPass();
  await expect(jarlab.rows.last()).toBeInViewport();
});

test("the matrix marks the stub above the diagonal, and a click on it asks why", async ({ jarlab, page }) => {
  await jarlab.openSample("Eight classes");
  await jarlab.show("Matrix");
  const matrix = page.locator("canvas");
  const findStubMark = () =>
    matrix.evaluate((canvas: HTMLCanvasElement) => {
      const pixels = canvas.getContext("2d")?.getImageData(0, 0, canvas.width || 1, canvas.height || 1).data ?? [];
      for (let at = 0; at < pixels.length; at += 4) {
        if (pixels.slice(at, at + 4).join() === "194,40,29,255") return { x: (at / 4) % canvas.width, y: Math.floor(at / 4 / canvas.width) };
      }
    });
  await expect.poll(findStubMark).toBeDefined();
  await matrix.click({ position: await findStubMark() });
  await expect(jarlab.inspector.getByRole("heading", { level: 2 })).toHaveText("A → G");
});
