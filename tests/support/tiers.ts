// For comparing the interpreter with the compiler.

import { execFileSync } from "node:child_process";

import type { Page } from "@playwright/test";

import { builtProject } from "./inputs.ts";
import type { JarlabPage } from "./jarlab-page.ts";

export const TIERS = ["never", "always", "when hot"] as const;

/** Opens the page anew, with its compiler set. */
export async function visitWithCompiler(jarlab: JarlabPage, tier: (typeof TIERS)[number]): Promise<void> {
  await jarlab.page.goto(tier === "when hot" ? jarlab.address : `${jarlab.address}?compiler=${tier}`);
  await jarlab.button("Open files").waitFor();
}

/** Runs in a worker. It names no inner function, since tsx would wrap that in a call which the worker lacks. */
function announceModules(): void {
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(Instance, [module, imports]: [WebAssembly.Module, WebAssembly.Imports]) {
      const instance = new Instance(module, imports);
      if ("jvm" in imports) {
        WebAssembly.Instance = Instance;
        console.debug("Java was compiled");
      }
      return instance;
    },
  });
}

/** Gives a function that says whether a worker has loaded compiled Java since it was last asked. */
export function watchCompiler(page: Page): () => boolean {
  const sightings: unknown[] = [];
  // A worker can end before it is reached.
  page.on("worker", (worker) => void worker.evaluate(announceModules).catch(() => undefined));
  page.on("console", (message) => message.text() === "Java was compiled" && sightings.push(message));
  return () => sightings.splice(0).length > 0;
}

/** Builds `tests/fixtures/tiers` with so many generated programs, whose tests expect what HotSpot computes. */
export function generatedProject(programs: number, folder: string): string {
  const project = builtProject("tiers", folder);
  // The option keeps the trace of an exception that is thrown often.
  execFileSync("java", ["-XX:-OmitStackTraceInFastThrow", "-cp", "target/classes", "generator/Generator.java", String(programs)], { cwd: project });
  return project;
}
