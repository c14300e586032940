import { execSync } from "node:child_process";
import { serveSite } from "./support/site.ts";
import { visit } from "./bench/visit.ts";
const site = await serveSite();
const C = process.env.HOME + "/.cache/jarlab";
for (let i = 0; i < 2; i++) console.log((await visit(site, [`${C}/jars/commons-cli/commons-cli-1.11.0-sources.jar`, "/tmp/x/commons-cli-1.11.0-test-sources.jar", `${C}/suites/cli/target/dependency`], {watchMemory: i == 1})));
site.close();
for (let i = 0; i < 2; i++) { const t = performance.now(); execSync(`javac -g -nowarn -proc:none -cp "$(ls ${C}/suites/cli/target/dependency/*.jar ${C}/jars/org.junit.jupiter/*5.14.5.jar ${C}/jars/org.junit.platform/*1.14.5.jar ${C}/jars/org.opentest4j/* ${C}/jars/org.apiguardian/* | paste -sd:)" -d o1 @list 2>/dev/null`, {cwd: "/tmp/x"}); console.log(performance.now() - t); }
