import { AxeBuilder } from "@axe-core/playwright";
import { strToU8 } from "fflate";

import { archive, samplePath } from "../support/inputs.ts";
import { madeFile } from "../support/jarlab-page.ts";
import { COMPILED } from "../support/projects.ts";
import { expect, test } from "../support/test.ts";

const POM = `<project><dependencies><dependency>
  <groupId>commons-cli</groupId><artifactId>commons-cli</artifactId><version>1.11.0</version>
</dependency></dependencies><build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId>
  <configuration><systemPropertyVariables><total>3</total></systemPropertyVariables></configuration>
</plugin></plugins></build></project>`;
const PLAIN = "package shop; public class Till { int total() { return 3; } }";
const TEST = `package shop;
class TillTest {
  @org.junit.jupiter.api.Test void adds() { assert new Till().total() == Integer.getInteger("total") && new org.apache.commons.cli.Options() != null; }
}`;

const project = (till: string) =>
  archive("shop-main.zip", {
    "shop-main/pom.xml": strToU8(POM),
    "shop-main/src/main/java/shop/Till.java": strToU8(till),
    "shop-main/src/test/java/shop/TillTest.java": strToU8(TEST),
  });

test("a syntax error shows at its line, as text, and nothing opens", async ({ jarlab, page }) => {
  await jarlab.choose([madeFile("Till.java", 'class Till {\r\n  String s = "<img src=x>";\r\n\tint total() { return 3 }\r\n}\r\n')]);
  const panel = page.getByRole("region", { name: "Compilation" });
  await expect(panel.getByRole("alert")).toHaveText("The sources do not compile. They were not opened.", COMPILED);
  await expect(panel.locator(".place")).toHaveText("Till.java, line 3");
  await expect(panel.locator(".message")).toHaveText("';' expected");
  await expect(panel.locator(".faulty")).toHaveText("3\tint total() { return 3 }");
  await expect(panel.locator(".excerpt")).toContainText("<img src=x>");
  await expect(jarlab.verdict).toBeHidden();
  expect((await new AxeBuilder({ page }).include(".compilation").analyze()).violations).toEqual([]);
  await jarlab.button("Dismiss").click();
  await expect(panel).toBeHidden();
});

test("an application that lacks a library names it, and compiles when that is dropped", async ({ jarlab, page }) => {
  await jarlab.choose([project(PLAIN.replace("int total", "org.apache.commons.cli.Options options; int total"))]);
  const panel = page.getByRole("region", { name: "Compilation" });
  await expect(panel).toContainText("commons-cli:commons-cli:1.11.0", COMPILED);
  await expect(panel.locator("code").first()).toHaveText(".m2");
  await jarlab.drop([samplePath("commons-cli")]);
  await expect(jarlab.figure("Classes")).toHaveText("1", COMPILED);
  await expect(panel).toBeHidden();
});

test("tests that lack a library leave the order, run once it is dropped, and need no compiler after a reload", async ({ jarlab, page }) => {
  await jarlab.choose([project(PLAIN)]);
  const panel = page.getByRole("region", { name: "Compilation" });
  await expect(jarlab.verdict).toHaveText("proved optimal", COMPILED);
  await expect(panel.getByRole("alert")).toContainText("The tests’ sources do not compile");
  await panel.getByText("1 error").click();
  await expect(panel.locator(".place")).toHaveText("shop-main.zip!/shop-main/src/test/java/shop/TillTest.java, line 3");

  await jarlab.drop([samplePath("commons-cli")]);
  await expect(panel).toBeHidden(COMPILED);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("shop-main.zip");
  await jarlab.kept();
  await page.route(/javac/, (route) => route.abort());
  await page.reload();
  await jarlab.runTests();
  const { tests } = await jarlab.testResults<{ tests: { outcome: string }[] }>();
  expect(tests.map(({ outcome }) => outcome)).toEqual(["passed"]);
});
