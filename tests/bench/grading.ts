// Grades made-up hand-ins for two exercises: one of five classes, and the shipped "Kill the mutants". No two hand-ins
// are alike. The arguments are the number of hand-ins, and perhaps the title of one exercise.

import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { strToU8, zipSync } from "fflate";

import { ROOT, WORK } from "../conformance/hotspot.ts";
import { builtProject, FIXTURES } from "../support/inputs.ts";
import type { JarlabPage } from "../support/jarlab-page.ts";
import { serveSite } from "../support/site.ts";
import { inNewBrowser, peakMemory, rounded } from "./visit.ts";

interface Workload {
  /** The folder of the given tests, and the path of the one that the students add to. */
  given: [string, string];
  /** The bodies of the tests that one student adds. */
  checks(student: number): string[];
  open(jarlab: JarlabPage): Promise<void>;
}

const FOLDER = join(WORK, "grading");

/** Each student has about twelve of these, with numbers of their own. */
function garageChecks(n: number): string[] {
  const all = [
    `assertEquals(1, new Vehicle("A", ${300 + (n % 200)}, false).bays());`,
    `assertEquals(2, new Vehicle("A", ${501 + n}, false).bays());`,
    `assertThrows(IllegalArgumentException.class, () -> new Vehicle(" ", ${n + 1}, true));`,
    `assertEquals(0, tariff.price(car, ${n % 16}));`,
    `assertEquals(400, tariff.price(car, ${61 + (n % 60)}));`,
    `assertEquals(800, tariff.price(van, ${61 + (n % 60)}));`,
    `assertEquals(1700, tariff.price(car, ${1441 + (n % 60)}));`,
    `assertEquals(180, tariff.price(new Vehicle("E", 400, true), ${16 + (n % 40)}));`,
    `garage.enter(van, ${n}); assertEquals(1, garage.free()); assertEquals(1, garage.vehicles());`,
    `garage.enter(car, ${n}); assertThrows(IllegalStateException.class, () -> garage.enter(car, ${n + 1}));`,
    `assertTrue(garage.leave(garage.enter(car, ${n}), ${n + 15})); assertEquals(3, garage.free());`,
    `assertFalse(garage.leave(garage.enter(car, ${n}), ${n + 16}));`,
    `assertEquals(${n}, till.pay(garage.enter(car, ${n}), ${200 + n}, ${n + 30})); assertEquals(200, till.takings());`,
    `assertThrows(IllegalArgumentException.class, () -> till.pay(garage.enter(car, ${n}), 199, ${n + 30}));`,
    `Ticket ticket = garage.enter(car, ${n}); till.pay(ticket, 200, ${n + 30}); assertEquals(200, till.due(ticket, ${n + 90}));`,
    `Ticket ticket = garage.enter(van, ${n}); till.pay(ticket, 400, ${n + 50}); assertTrue(ticket.letsOut(${n + 60})); assertEquals(1, till.payments());`,
  ];
  return all.filter((_, index) => (n * (index + 3) + index) % 4 !== 0);
}

async function makeGarageExercise(jarlab: JarlabPage): Promise<void> {
  const { page } = jarlab;
  await jarlab.drop([builtProject("garage", FOLDER)]);
  await jarlab.button("Project").click();
  await page.getByRole("link", { name: "Make an exercise" }).click();
  await jarlab.button("Make one of this project").click();
  await page.getByLabel("Title").fill("Garage");
  await page.getByRole("checkbox", { name: "GarageTest.java" }).check();
  await page.getByLabel("Adequacy, in percent").fill("80");
  for (const [file, line, fault] of [["Till", "payments++;", " takings++;"], ["Ticket", "paidUntil = minute;", " paidUntil++;"]] as const) {
    await page.getByLabel("Add a fault").selectOption(`garage/${file}.java`);
    await page.getByRole("textbox", { name: /^Faulty version/ }).getByText(line).click();
    await page.keyboard.press("End");
    await page.keyboard.insertText(fault);
  }
  const { name, buffer } = await jarlab.download("Save the exercise");
  writeFileSync(join(FOLDER, name), buffer);
  await jarlab.drop([join(FOLDER, name)]);
}

const WORKLOADS: Record<string, Workload> = {
  "Five classes": {
    given: [join(FIXTURES, "garage/src/test/java"), "garage/GarageTest.java"],
    checks: garageChecks,
    open: makeGarageExercise,
  },
  "Kill the mutants": {
    given: [join(ROOT, "tests/samples/lending-library/src/test/java"), "library/lending/ReservationTest.java"],
    checks(student) {
      const check = [`.daysWaited(${student}) == ${student}`, ".lastDayToCollect() == 5", ".work() == branch.book"][student % 3];
      return [`desk.lend(branch.adult, BOOK); assertTrue(desk.reserve(branch.neighbour, branch.book)${check});`];
    },
    open: (jarlab) => jarlab.page.getByRole("button", { name: "Kill the mutants" }).click(),
  },
};

function writeHandIns(workload: Workload, count: number): string {
  const given = readFileSync(join(...workload.given), "utf8");
  const entries = Array.from({ length: count }, (_, student) => {
    const tests = workload.checks(student).map((body, index) => `@Test void checks${student}_${index}() { ${body} }\n`);
    const text = given.replace(/\}\s*$/, `${tests.join("")}}\n`);
    return [`Student ${student}.zip`, zipSync({ [`src/${workload.given[1]}`]: strToU8(text) })] as const;
  });
  const archive = join(FOLDER, "hand-ins.zip");
  writeFileSync(archive, zipSync(Object.fromEntries(entries)));
  return archive;
}

const [handIns, chosen] = [Number(process.argv[2]), process.argv[3]];
const site = await serveSite();
const times: Record<string, { jarlab: number }> = {};
for (const [title, workload] of Object.entries(WORKLOADS).filter(([title]) => title === (chosen ?? title))) {
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(FOLDER, { recursive: true });
  const archive = writeHandIns(workload, handIns);
  await inNewBrowser(site, async (jarlab, browser) => {
    await jarlab.useWorkers(2);
    await workload.open(jarlab);
    await jarlab.page.getByText(/goals met/).waitFor();
    const start = performance.now();
    await jarlab.grade(archive);
    const ended = jarlab.page.getByText(/^\d+ hand-ins graded/).waitFor({ timeout: 0 });
    const megabytes = await peakMemory(browser, ended);
    const seconds = rounded((performance.now() - start) / 1000);
    console.log(`${title}: ${handIns} hand-ins in ${seconds} s, with ${megabytes} MB at the peak. The first row: ${await jarlab.rows.first().innerText()}`);
    times[`${title}, ${handIns} hand-ins`] = { jarlab: seconds };
  });
}
site.close();
console.log(JSON.stringify(times));
