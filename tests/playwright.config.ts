import { defineConfig } from "@playwright/test";

import { contextOptions, launchOptions } from "./support/site.ts";

export default defineConfig({
  testDir: "browser",
  reporter: "list",
  forbidOnly: true,
  fullyParallel: true,
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: { launchOptions, ...contextOptions },
});
