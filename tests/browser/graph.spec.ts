import { graphFile, ring } from "../support/inputs.ts";
import { expect, test } from "../support/test.ts";

test("a large graph opens at package level; a package, a cycle and a class can be opened; Back returns", async ({ jarlab, page }) => {
  const labels = page.locator("[data-node] .label");
  await jarlab.open(ring(100));
  await jarlab.show("Graph");
  await expect(labels).toHaveCount(5);
  await jarlab.node("part1").click();
  await expect(labels).toHaveCount(20);
  await page.getByLabel("Find a class").fill("c77");
  await page.keyboard.press("Enter");
  await expect(labels).toHaveCount(3);
  await expect(jarlab.inspector.getByRole("heading", { level: 2 })).toHaveText("C77");
  await page.getByLabel("Part of the graph").selectOption({ label: "Cycle 1: 100 classes" });
  await expect(page.getByText("The 30 most important of 100")).toBeVisible();
  await jarlab.button("More").click();
  await expect(labels).toHaveCount(60);
  await jarlab.button("Fewer").click();
  for (const boxes of [3, 20, 5]) {
    await page.goBack();
    await expect(labels).toHaveCount(boxes);
  }
  await page.goBack();
  await expect(jarlab.steps.first()).toBeVisible();
  await page.goBack();
  await expect(jarlab.figure("Classes")).toHaveText("100");
});

test("a step-through of a large graph follows its class, and a deep picture opens large enough to read", async ({ jarlab, page }) => {
  await jarlab.open(ring(100));
  await jarlab.show("Graph");
  await jarlab.node("part0").waitFor();
  await jarlab.button("Step through the order").click();
  await expect(jarlab.node("C99")).toHaveAttribute("data-state", "current");
  await expect(jarlab.node("C0")).toHaveAttribute("data-state", "faked");
  await jarlab.button("Done").click();
  await jarlab.node("part0").click();
  await expect(jarlab.node("C19")).toBeInViewport();
  await expect(jarlab.node("C0")).not.toBeInViewport();
  await page.getByLabel("Find a class").fill("part0.C0");
  await page.keyboard.press("Enter");
  await expect(jarlab.node("C0")).toBeInViewport();
  await jarlab.button("Fit").click();
  await expect(jarlab.node("C19")).toBeInViewport();
});

test("a line between packages names them, and a selected dependency has both ends in view", async ({ jarlab, page }) => {
  await jarlab.open(ring(100));
  await jarlab.show("Graph");
  await jarlab.node("part0").click();
  await jarlab.node("C19").click();
  await jarlab.inspector.getByRole("button", { name: "C20", exact: true }).click();
  for (const end of ["C19", "C20"]) await expect(jarlab.node(end)).toBeInViewport({ ratio: 0.99 });

  const names = (part: string) => Array.from({ length: 25 }, (_, index) => `app.${part}.${part}${index}`);
  await jarlab.choose([{ ...graphFile(names("ui").map((from, index) => [from, names("core")[index] ?? "", 1])), name: "layers.json" }]);
  await expect(page).toHaveTitle(/layers/);
  await jarlab.show("Graph");
  await jarlab.node("core").waitFor();
  await page.locator(".link .reach").dispatchEvent("click");
  await expect(jarlab.inspector.getByRole("heading", { level: 2 })).toHaveText("app.ui → app.core");
});

test.describe("the worked example", () => {
  test.beforeEach(async ({ jarlab }) => {
    await jarlab.openSample("Eight classes");
    await jarlab.show("Graph");
  });

  test("on a phone the picture keeps its room beside the details, and the player lies below the legend", async ({ jarlab, page }) => {
    await page.setViewportSize({ width: 390, height: 844 });
    await jarlab.node("A").press("Enter");
    await jarlab.button("Step through the order").click();
    const box = async (selector: string) => (await page.locator(selector).boundingBox()) ?? { y: NaN, height: NaN };
    const [picture, legend, player] = [await box(".viewport"), await box(".legend"), await box(".player")];
    expect(picture.height).toBeGreaterThan(280);
    expect(player.y).toBeGreaterThanOrEqual(legend.y + legend.height);
  });

  test("the picture pans and zooms, by mouse and by keyboard", async ({ jarlab, page }) => {
    const box = async () => (await jarlab.node("A").boundingBox()) ?? { x: NaN, width: NaN };
    const fitted = await box();
    await page.mouse.move(100, 400);
    await page.mouse.down();
    await page.mouse.move(180, 400, { steps: 4 });
    await page.mouse.up();
    await expect.poll(async () => (await box()).x).toBeCloseTo(fitted.x + 80, 0);
    await page.mouse.wheel(0, -100);
    await expect.poll(async () => (await box()).width).toBeGreaterThan(fitted.width * 1.2);
    await page.keyboard.press("0");
    await expect.poll(box).toEqual(fitted);
  });

  test("a stubbed line says which cycle it breaks and where the code uses it", async ({ jarlab, page }) => {
    await page.locator(".link.stub .reach").dispatchEvent("click");
    await expect(jarlab.inspector).toContainText("Written at step 1, replaced at step 6.");
    await expect(jarlab.inspector.locator(".edges button")).toHaveText(["A → G", "G → A"]);
    await expect(jarlab.inspector).toContainText("in total(), line 14");
    await page.keyboard.press("Escape");
    await expect(jarlab.inspector).toBeHidden();
  });

  test("a class selected by keyboard stays selected in the other views", async ({ jarlab, page }) => {
    await jarlab.node("D").press("Enter");
    await expect(jarlab.node("D")).toHaveAttribute("data-attention", "selected");
    await jarlab.show("Order");
    await expect(page.locator(".step.selected .name")).toHaveText("D");
    await jarlab.show("Classes");
    await expect(page.locator("tr.selected .name")).toHaveText("D");
  });

  test("a double click shows a class's neighbours", async ({ jarlab, page }) => {
    await jarlab.node("B").dblclick({ delay: 50 });
    await expect(page.locator("[data-node] .label")).toHaveText(["B", "A"]);
  });

  test("the order plays step by step", async ({ jarlab, page }) => {
    await jarlab.button("Step through the order").click();
    await expect(jarlab.narration).toContainText("Test A, with a stub for G. So far: 1 class integrated, 1 stub in use, cost 0.7906");
    await jarlab.button("Next").click();
    for (const [name, state] of Object.entries({ A: "integrated", D: "current", G: "faked", B: "waiting" })) {
      await expect(jarlab.node(name)).toHaveAttribute("data-state", state);
    }
    await page.getByLabel("Position").fill("6");
    await expect(jarlab.narration).toContainText("It replaces 1 stub.");
    await jarlab.button("Play").click();
    await expect(jarlab.narration).toContainText("8 classes integrated, 0 stubs in use");
    await expect(jarlab.button("Play")).toBeVisible();
  });

  test("a selection elsewhere does not dim the line that a step is about", async ({ jarlab, page }) => {
    await jarlab.node("H").press("Enter");
    await jarlab.button("Step through the order").click();
    const stub = page.locator(".link[data-state=current]");
    await expect(stub).toHaveAttribute("data-attention", "far");
    await expect(stub).toHaveCSS("opacity", "1");
  });

  test("the cycle breaking plays with the reason for each removal", async ({ jarlab, page }) => {
    await jarlab.chooseStrategy("Importance");
    await jarlab.button("Step through the cycle breaking").click();
    await expect(jarlab.narration).toContainText("Remove A → G: it has the highest weight.");
    await expect(page.locator(".link[data-state=current] title")).toContainText("A → G");
  });
});
