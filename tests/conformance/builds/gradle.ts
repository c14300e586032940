// Runs `gradle test`, and the further test tasks that `check` depends on.

import { existsSync, globSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

import { methodOf, readReport, type ReportedTest } from "../reports.ts";
import { type Attempt, type BuildTool, install, jdkHome, runBuild, trustOptions } from "./tools.ts";

/** The newest that conda-forge has of each major release, and the releases of Java that it runs on. */
const RELEASES = [
  { version: "6.8.2", jdks: ["11", "8"] },
  { version: "7.4.2", jdks: ["17", "11"] },
  { version: "8.11.1", jdks: ["21", "17", "11"] },
  { version: "9.3.1", jdks: ["21", "25", "17"] },
];
const TOOLCHAINS = ["8", "11", "17", "21", "25"];

/** In the major release that the project's wrapper asks for. */
export function gradleFor(project: string): BuildTool {
  const wrapper = join(project, "gradle/wrapper/gradle-wrapper.properties");
  const wanted = parseInt((existsSync(wrapper) ? /gradle-(\d+)\./.exec(readFileSync(wrapper, "utf8"))?.[1] : undefined) ?? "8");
  const release = RELEASES.find((it) => parseInt(it.version) >= wanted) ?? RELEASES.reduce((_, newer) => newer);

  function gradle(attempt: Attempt, options: string[], network: "online" | "offline"): string[] {
    const settings = [
      `java.installations.paths=${TOOLCHAINS.map(jdkHome).join()}`,
      "java.installations.auto-download=false",
      "configuration-cache=false",
      "unsafe.configuration-cache=false",
      "caching=false",
      "warning.mode=none",
      `jvmargs=-Xmx2g -XX:TieredStopAtLevel=1 -Dfile.encoding=UTF-8 ${trustOptions().join(" ")}`,
    ];
    const common = ["--no-daemon", "--continue", "--console=plain", "--init-script", join(import.meta.dirname, "init.gradle"), ...settings.flatMap((it) => [`-Dorg.gradle.${it}`, `-Porg.gradle.${it}`])];
    const log = runBuild(attempt, [join(install("gradle", release.version, "--no-deps"), "bin/gradle"), ...common, ...options, ":checkedTests"], network);
    const failures = [...log.matchAll(/^\* What went wrong:\n(.*(?:\n.+)?)/gm)].map(([, message = ""]) => message.replace("\n", " "));
    return failures.length > 0 || log.includes("BUILD SUCCESSFUL") ? failures : [log.trim().split("\n")[0] ?? ""];
  }

  return {
    name: `Gradle ${release.version}`,
    jdks: release.jdks,
    fetch: (attempt) => gradle(attempt, [], "online"),
    test: (attempt) => gradle(attempt, ["--offline"], "offline"),

    // A method that several tasks run counts once, with its outcome in `test` if that is one of them.
    reports({ folder }) {
      const modules: Record<string, ReportedTest[]> = {};
      const files = globSync("**/checked-tests/*.xml", { cwd: folder });
      for (const file of files.sort((one, other) => Number(basename(other) === "test.xml") - Number(basename(one) === "test.xml"))) {
        const tests = (modules[dirname(file).replace(/checked-tests$/, "")] ??= []);
        const known = new Set(tests.map(methodOf));
        for (const test of readReport(join(folder, file))) if (!known.has(methodOf(test))) tests.push(test);
      }
      return modules;
    },
  };
}
