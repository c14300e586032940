// Runs a laid-out suite on HotSpot, with the JUnit and the driver that Jarlab uses, and a fresh JVM for each class.

import { execFile, execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { promisify } from "node:util";

import { unzipSync } from "fflate";

export interface Verdict {
  outcome: string;
  message: string;
}

export const ROOT = resolve(import.meta.dirname, "../..");
export const WORK = join(ROOT, "target/conformance");
const CLASS_SECONDS = 600;

// Jarlab opens every package to the class path. These are the ones that the suites reach into.
const OPENED = ["lang", "lang.reflect", "lang.invoke", "util", "util.concurrent", "util.concurrent.atomic", "time", "time.chrono", "io", "net", "nio", "text"];
export const OPTIONS = [
  "-ea",
  "-XX:+UseSerialGC",
  "-Duser.language=en",
  "-Duser.country=US",
  "-Duser.timezone=UTC",
  "-Djava.awt.headless=true",
  // With a hosts file, no name is ever looked up on the network.
  `-Djdk.net.hosts.file=${join(WORK, "hosts")}`,
  ...OPENED.map((name) => `--add-opens=java.base/java.${name}=ALL-UNNAMED`),
];

/** The JARs of one of the runtime's packs. */
export function bundled(pack: string): string[] {
  const jars = Object.entries(unzipSync(readFileSync(join(ROOT, "public/runtime", `${pack}.zip`))));
  mkdirSync(join(WORK, pack), { recursive: true });
  return jars.map(([name, bytes]) => {
    writeFileSync(join(WORK, pack, name), bytes);
    return join(WORK, pack, name);
  });
}

/** A fresh copy of a suite, for tests to run in with `OPTIONS`. */
export function copyOf(suite: string): string {
  const copy = join(WORK, basename(suite));
  rmSync(copy, { recursive: true, force: true });
  cpSync(suite, copy, { recursive: true });
  writeFileSync(join(WORK, "hosts"), "127.0.0.1 localhost\n");
  return copy;
}

/** The driver's name for a suite's JUnit, and the pack that has it. */
function junitOf(suite: string): { framework: string; pack: string } {
  const has = (pattern: string): boolean => globSync(`target/dependency/${pattern}`, { cwd: suite }).length > 0;
  if (has("junit-[34]*") && !has("junit-jupiter-api-*")) return { framework: "junit4", pack: "junit4" };
  return { framework: "platform", pack: has("junit-jupiter-api-6*") ? "junit6" : "junit5" };
}

export const needsJUnit6 = (suite: string): boolean => junitOf(suite).pack === "junit6";

/** The driver's name for a suite's JUnit, and its JARs. */
export function frameworkOf(suite: string): { framework: string; jars: string[] } {
  const { framework, pack } = junitOf(suite);
  return { framework, jars: bundled(pack) };
}

/** A suite's libraries, without the parts of JUnit that work only beside others of their own version. */
export function librariesOf(suite: string): string[] {
  return globSync(join(suite, "target/dependency/*.jar")).filter((jar) => !/\/junit-(3|jupiter|platform)[^/]*$/.test(jar)).sort();
}

export function testClasses(suite: string): string[] {
  const files = globSync("**/{Test*,*Test,*Tests,*TestCase}.class", { cwd: join(suite, "target/test-classes") });
  const isAbstract = (listing: string): boolean => /^(public )?(abstract class|interface) /m.test(listing);
  const named = files.filter((file) => !file.includes("$")).sort();
  const listings = execFileSync("javap", named, { cwd: join(suite, "target/test-classes"), encoding: "utf8", maxBuffer: 1 << 28 }).split(/^}\n/m);
  return named.filter((_, index) => !isAbstract(listings[index] ?? "")).map((file) => file.slice(0, -".class".length).replaceAll("/", "."));
}

function parse(events: string, verdicts: Map<string, Verdict>): void {
  const uses = new Map<string, number>();
  for (const line of events.split("\n").filter(Boolean)) {
    const [outcome = "", owner, method, variant, , message = ""] = line.split(" ").map((part) => Buffer.from(part, "base64").toString());
    const name = `${owner}#${method}${variant}`;
    const use = (uses.get(name) ?? 0) + 1;
    uses.set(name, use);
    const id = use === 1 ? name : `${name} (${use})`;
    if (!verdicts.has(id)) verdicts.set(id, { outcome, message });
  }
}

/** `leftOut` names methods as `class#method`. Without `options`, a class that has run before is not run again. */
export async function runOnHotSpot(suite: string, leftOut: string[], options: string[] = []): Promise<Map<string, Verdict>> {
  const [copy, logs] = [copyOf(suite), `${suite}.hotspot`];
  mkdirSync(logs, { recursive: true });
  execFileSync("javac", ["-d", join(WORK, "host"), join(import.meta.dirname, "hotspot/jarlab/Host.java")]);

  const { framework, jars } = frameworkOf(copy);
  const own = ["target/test-classes", "target/classes", "target/dependency/*"];
  const classPath = [join(WORK, "host"), ...own, ...jars, ...bundled("runner")].join(":");
  const classes = testClasses(copy);
  const logOf = (name: string): string => {
    const bytes = readFileSync(join(copy, "target/test-classes", `${name.replaceAll(".", "/")}.class`));
    const skipped = leftOut.filter((method) => method.startsWith(name));
    return join(options.length > 0 ? copy : logs, `${name}-${createHash("sha1").update(bytes).update(skipped.join()).digest("hex")}`);
  };
  const pending = classes.filter((name) => !existsSync(logOf(name)));
  const work = async (): Promise<void> => {
    for (let name = pending.shift(); name !== undefined; name = pending.shift()) {
      const job = join(copy, `${name}.job`);
      writeFileSync(job, [name, leftOut.join(" "), ...classes].join("\n"));
      const files = [`-Djarlab.job=${job}`, `-Djarlab.events=${logOf(name)}`];
      const command = [...OPTIONS, ...options, ...files, "-cp", classPath, "jarlab.Main", framework];
      await promisify(execFile)("java", command, { cwd: copy, timeout: CLASS_SECONDS * 1000, maxBuffer: 1 << 30 });
    }
  };
  await Promise.all([work(), work()]);

  const verdicts = new Map<string, Verdict>();
  for (const name of classes) parse(readFileSync(logOf(name), "utf8"), verdicts);
  return verdicts;
}
