// Installs and starts build tools.

import { execFileSync, spawnSync } from "node:child_process";
import { closeSync, existsSync, openSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";

import type { ReportedTest } from "../reports.ts";

const BUILD_SECONDS = 900;
/** As conda-forge has them. */
const JDKS: Record<string, string | undefined> = { 8: "8", 11: "11", 17: "17", 21: "21", 25: process.env.JDK_VERSION };

/** One try at a project's build. */
export interface Attempt {
  /** The copy that is built. */
  folder: string;
  /** For logs and other files beside the copy. */
  work: string;
  jdk: string;
}

export interface BuildTool {
  name: string;
  /** The releases of Java to try, in this order. */
  jdks: string[];
  /** Compiles, and fetches all that the tests need, but runs none. Gives what failed. */
  fetch(attempt: Attempt): string[];
  /** Runs the tests without a network. Gives what failed, other than tests. */
  test(attempt: Attempt): string[];
  /** By the folder of their module, from the project's. */
  reports(attempt: Attempt): Record<string, ReportedTest[]>;
}

export function shell(script: string): string {
  return execFileSync("bash", ["-ec", script], { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();
}

export function install(name: string, version: string, options = ""): string {
  return shell(`from_conda ${name} ${version} ${options}; echo "$PREFIX"`);
}

export function jdkHome(release: string): string {
  const prefix = install("openjdk", JDKS[release] ?? release);
  return existsSync(join(prefix, "lib/jvm")) ? join(prefix, "lib/jvm") : prefix;
}

/** The machine's Java knows the local certificates, and an installed one does not. */
export function trustOptions(): string[] {
  const java = shell('PATH=$MACHINE_PATH type -aP java | grep -vF "$CACHE/" | head -n 1');
  const store = java === "" ? "" : join(realpathSync(java), "../../lib/security/cacerts");
  return existsSync(store) ? [`-Djavax.net.ssl.trustStore=${store}`] : [];
}

/** Gives its output, which is also kept as a log. Offline, it has only loopback, and nothing that it starts outlives it. */
export function runBuild(attempt: Attempt, command: string[], network: "online" | "offline"): string {
  const log = join(attempt.work, `${network}-${attempt.jdk}.log`);
  const isolation = ["unshare", "--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc", "sh", "-c", 'ip link set lo up && "$@"', "sh"];
  const [program = "", ...options] = network === "offline" ? [...isolation, ...command] : command;
  const home = jdkHome(attempt.jdk);
  const env = { ...process.env, JAVA_HOME: home, PATH: `${home}/bin:${process.env.PATH}`, LC_ALL: "C.UTF-8", TZ: "UTC" };
  const output = openSync(log, "w");
  const run = spawnSync(program, options, { cwd: attempt.folder, env, stdio: ["ignore", output, output], timeout: BUILD_SECONDS * 1000, killSignal: "SIGKILL" });
  closeSync(output);
  if (run.error) throw new Error(`The build did not end: ${run.error.message}`);
  return readFileSync(log, "utf8");
}
