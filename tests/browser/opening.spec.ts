import { archive, sampleClasses, samplePath, writeFolder } from "../support/inputs.ts";
import { madeFile } from "../support/jarlab-page.ts";
import { expect, test } from "../support/test.ts";

for (const [title, classes] of [["Eight classes", "8"], ["Lending library", "19"], ["Apache Commons CLI", "34"]] as const) {
  test(`the sample "${title}" opens in one click, to a graph and a proved order`, async ({ jarlab, page }) => {
    await expect(page.getByText("Nothing is uploaded.")).toBeVisible();
    await jarlab.openSample(title);
    await expect(jarlab.verdict).toHaveText("proved optimal");
    await expect(jarlab.figure("Classes")).toHaveText(classes);
    await expect(page.locator("[data-node]").first()).toBeVisible();
  });
}

test("a dropped JAR gives the worked example's figures", async ({ jarlab }) => {
  await jarlab.drop([samplePath("eight-classes")]);
  for (const [title, value] of Object.entries({ Classes: "8", Dependencies: "10", Cycles: "1", Stubs: "1", Cost: "0.7906" })) {
    await expect(jarlab.figure(title)).toHaveText(value);
  }
});

for (const way of ["dropped", "chosen"]) {
  test(`a ${way} project folder has its tests and libraries told apart`, async ({ jarlab, page }, info) => {
    const project = info.outputPath("shop");
    writeFolder(`${project}/target/classes`, sampleClasses("lending-library"));
    writeFolder(`${project}/target/test-classes`, sampleClasses("eight-classes"));
    writeFolder(project, { "lib/cli.jar": archive("", sampleClasses("commons-cli")).buffer, ".git/Broken.class": Buffer.from("no") });
    await (way === "dropped" ? jarlab.drop([project]) : page.locator("input[webkitdirectory]").setInputFiles(project));
    await expect(jarlab.figure("Classes")).toHaveText("19");
    await expect(jarlab.summary).not.toContainText("warning");
    await jarlab.show("Inputs");
    for (const [part, role] of Object.entries({ "target/classes": "application", "target/test-classes": "tests", "lib/cli.jar": "library" })) {
      await expect(page.getByLabel(`Role of shop/${part}`)).toHaveValue(role);
    }
  });
}

test("files are added to the open project by button or by drop, and any other drop replaces it", async ({ jarlab, page }) => {
  await jarlab.openSample("Eight classes");
  await jarlab.drop([samplePath("lending-library")], { x: 1100, y: 300 });
  await expect(jarlab.figure("Classes")).toHaveText("27");
  await jarlab.drop([samplePath("lending-library")]);
  await expect(jarlab.figure("Classes")).toHaveText("19");
  await jarlab.show("Inputs");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), jarlab.button("Add files").click()]);
  await chooser.setFiles(samplePath("eight-classes"));
  await expect(page.getByLabel("Role of eight-classes.jar")).toBeVisible();
  await jarlab.show("Overview");
  await expect(jarlab.figure("Classes")).toHaveText("27");
});

test("bad input gets its cause named, and the open project stays", async ({ jarlab }) => {
  await jarlab.openSample("Eight classes");
  const whole = archive("", sampleClasses("lending-library")).buffer;
  const nested = Array.from({ length: 12 }).reduce<Buffer>((inner) => archive("", { "inner.zip": inner }).buffer, whole);
  for (const [file, cause] of [
    [archive("empty.jar", {}), "empty.jar is empty"],
    [madeFile("cut.jar", whole.subarray(0, 20)), "cut.jar"],
    [madeFile("deep.zip", nested), "limit"],
    [madeFile("Main.kt", "class Main"), "only Java"],
    [madeFile("bad.json", '{"classes": ["A", "B"], "edges": [{"from": 0, "to": 1, "kind": "friendship"}]}'), "friendship"],
  ] as const) {
    await jarlab.choose([file]);
    await expect(jarlab.notice).toContainText(cause);
  }
  await jarlab.button("Dismiss").click();
  await expect(jarlab.notice).toBeHidden();
  await jarlab.show("Order");
  await expect(jarlab.steps.first()).toContainText("int sum(A)");
});

test("a damaged class is a located warning, and the rest loads", async ({ jarlab, page }) => {
  const classes = sampleClasses("eight-classes");
  await jarlab.open(archive("damaged.jar", { ...classes, "B.class": Buffer.from(classes["B.class"] ?? []).subarray(0, 40) }));
  await expect(jarlab.figure("Classes")).toHaveText("7");
  await page.getByRole("link", { name: "1 warning" }).click();
  await expect(page.getByText("damaged.jar!/B.class")).toBeVisible();
});

test("opening can be cancelled", async ({ jarlab, page }) => {
  await page.route(/samples\/commons-cli-\w+\.jar/, () => {});
  await page.getByRole("button", { name: "Apache Commons CLI" }).click();
  await jarlab.button("Cancel").click();
  await expect(page.getByText("Reading and analysing")).toBeHidden();
  await jarlab.openSample("Eight classes");
  await expect(jarlab.figure("Classes")).toHaveText("8");
});
