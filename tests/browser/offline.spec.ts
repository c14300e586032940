import { readdirSync } from "node:fs";
import { basename } from "node:path";

import { type BrowserContext, test as base, expect } from "@playwright/test";

import { filesIn, siteFiles } from "../../site/build/files.ts";
import { writeHosted } from "../../site/build/hosted.ts";
import { archive, FIXTURES } from "../support/inputs.ts";
import { JarlabPage } from "../support/jarlab-page.ts";
import { expectWorkingManual } from "../support/manual.ts";
import { runPipeline } from "../support/pipeline.ts";
import { COMPILED } from "../support/projects.ts";
import { DIST, serveSite, type Site } from "../support/site.ts";

const READY = "Ready for offline use.";
const SAMPLE = "samples/eight-classes.jar";

/** The number of classes that the first sample has in each version, which tells the versions apart. */
const [OLD, NEW] = ["8", "19"];

const test = base.extend<{ site: Site }, { versions: { old: string; new: string } }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from the pattern.
  site: async ({}, use) => {
    const site = await serveSite();
    await use(site);
    site.close();
  },
  versions: [
    // eslint-disable-next-line no-empty-pattern
    async ({}, use, { project, workerIndex }) => {
      const folder = `${project.outputDir}/versions-${workerIndex}`;
      const files = new Map([...siteFiles()].filter(([path]) => !/^runtime|^tester/.test(path)));
      writeHosted(files, `${folder}/old`);
      writeHosted(files.set(SAMPLE, files.get("samples/lending-library.jar") as Buffer), `${folder}/new`);
      await use({ old: `${folder}/old`, new: `${folder}/new` });
    },
    { scope: "worker" },
  ],
});
test.use({ serviceWorkers: "allow" });

async function visit(context: BrowserContext, address: string, status: string | RegExp = READY): Promise<JarlabPage> {
  const jarlab = new JarlabPage(await context.newPage(), address);
  await jarlab.visit();
  await expect(jarlab.offlineStatus).toHaveText(status);
  return jarlab;
}

async function goOffline(context: BrowserContext, site: Site): Promise<void> {
  site.close();
  const session = await context.newCDPSession(await context.newPage());
  await session.send("Network.clearBrowserCache");
}

async function expectVersion(jarlab: JarlabPage, classes: string): Promise<void> {
  await jarlab.openSample("Eight classes");
  await expect(jarlab.figure("Classes")).toHaveText(classes);
}

function storedFiles({ page }: JarlabPage): Promise<string[]> {
  return page.evaluate(async () => {
    const requests = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
    return requests.flat().map(({ url }) => url);
  });
}

const storedSamples = async (jarlab: JarlabPage) => (await storedFiles(jarlab)).filter((url) => /eight-classes-\w{16}\.jar/.test(url));

test("after one visit, everything works with the network off", async ({ context, site }) => {
  const first = await visit(context, site.address);
  const published = readdirSync(DIST, { recursive: true, encoding: "utf8" }).filter((path) => /-\w{16}\.\w+$/.test(path));
  expect((await storedFiles(first)).toSorted()).toEqual(["", ...published].map((path) => site.address + path).toSorted());
  await first.page.close();
  await goOffline(context, site);
  await context.setOffline(true);

  const jarlab = await visit(context, `${site.address}index.html?from=bookmark`);
  expect(await jarlab.licences()).toContain("CLASSPATH");
  await expectWorkingManual(await jarlab.openManual());
  await runPipeline(jarlab);
  expect([...first.faults, ...jarlab.faults]).toEqual([]);
});

test("offline, a ZIP that uses Lombok, Mockito and AssertJ and has no JAR goes from drop to score", async ({ context, site }) => {
  test.slow();
  await (await visit(context, site.address)).page.close();
  await goOffline(context, site);
  await context.setOffline(true);

  const jarlab = await visit(context, site.address);
  await jarlab.choose([archive("bakery.zip", Object.fromEntries(filesIn(FIXTURES, ["hand-in/**/*.{java,xml}"])))]);
  await expect(jarlab.verdict).toHaveText("proved optimal", COMPILED);
  await expect(jarlab.page.getByRole("region", { name: "Compilation" })).toBeHidden();
  await jarlab.show("Mutants");
  await jarlab.chooseFamilies("Classic");
  await jarlab.judgeMutants(120_000);
  const { files } = await jarlab.mutationReport();
  const verdicts = Object.entries(files).flatMap(([path, { mutants }]) => mutants.map(({ location, status }) => `${basename(path)}:${location.start.line} ${status}`));
  expect(new Set(verdicts)).toEqual(new Set(["Till.java:12 Killed"]));
  expect(jarlab.faults).toEqual([]);
});

test("an update fetches only what changed, and an old tab keeps its own files", async ({ context, site, versions }) => {
  const oldTab = await visit(context, site.deploy(versions.old));
  const fetched: string[] = [];
  site.onRequest = (path) => fetched.push(path);
  const newTab = await visit(context, site.deploy(versions.new));
  expect(fetched.filter((path) => /\.(jar|wasm)$/.test(path))).toEqual([expect.stringContaining("eight-classes")]);

  await goOffline(context, site);
  await expectVersion(oldTab, OLD);
  await expectVersion(newTab, NEW);
  await oldTab.page.close();
  const later = await visit(context, site.address);
  await expectVersion(later, NEW);
  expect(await storedSamples(later)).toHaveLength(1);
});

test("a deployment in the middle of saving leaves the earlier copy whole", async ({ context, site, versions }) => {
  await (await visit(context, site.deploy(versions.old))).page.close();
  site.onRequest = (path) => path.includes("eight-classes") && site.deploy(versions.old);
  const overtaken = await visit(context, site.deploy(versions.new), /Not saved.*newer version/);
  await overtaken.page.getByRole("button", { name: "Eight classes" }).click();
  await expect(overtaken.notice).toContainText("Jarlab has been updated");

  await goOffline(context, site);
  await expectVersion(await visit(context, site.address), OLD);
});

test("a damaged download is not stored, and saving goes on when the network is back", async ({ context, site, versions }) => {
  site.onRequest = (path, response) => path.includes("eight-classes") && response.writeHead(200, { "Cache-Control": "max-age=600" }).end("Sign in");
  const jarlab = await visit(context, site.deploy(versions.old), /Not saved.*broke off/);
  expect(await storedSamples(jarlab)).toEqual([]);
  site.onRequest = undefined;
  await context.setOffline(true);
  await context.setOffline(false);
  await expect(jarlab.offlineStatus).toHaveText(READY);
  await expectVersion(jarlab, OLD);
});

test("a network that never answers only delays the start", async ({ context, site, versions }) => {
  await visit(context, site.deploy(versions.old));
  site.onRequest = (_, response) => response.writeHead(200);
  await expectVersion(await visit(context, site.address), OLD);
});

test("sites under one origin leave each other alone, even one inside the other", async ({ context, site, versions }) => {
  const [outer, inner] = [site.deploy(versions.old, "/course/"), site.deploy(versions.new, "/course/next/")];
  for (const address of [outer, inner, outer]) await (await visit(context, address)).page.close();
  await goOffline(context, site);
  await expectVersion(await visit(context, outer), OLD);
  await expectVersion(await visit(context, inner), NEW);
});

test("a full quota is said, leaves nothing behind and breaks nothing", async ({ context, page, site }) => {
  const session = await context.newCDPSession(page);
  await session.send("Storage.overrideQuotaForOrigin", { origin: new URL(site.address).origin, quotaSize: 6e6 });
  const jarlab = await visit(context, site.address, /Not saved.*storage is full/);
  expect(await storedFiles(jarlab)).toEqual([]);
  await expectVersion(jarlab, OLD);
  expect(jarlab.faults).toEqual([]);
});
