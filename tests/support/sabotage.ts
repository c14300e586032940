import type { Page } from "@playwright/test";

/** From now on, the worker that is handed a task dies or hangs, after `skip` tasks and `times` times. The first task is the clean run. */
export async function sabotage(page: Page, how: "die" | "hang", skip: number, times: number): Promise<void> {
  await page.evaluate(
    ({ how, skip, times }) => {
      const post = Reflect.get(Worker.prototype, "postMessage") as (this: Worker, message: object) => void;
      let tasks = 0;
      Worker.prototype.postMessage = function (this: Worker, message: object) {
        const isTask = typeof message === "object" && "Judge" in message;
        if (!isTask || ++tasks <= skip || tasks > skip + times) return post.call(this, message);
        document.body.dataset.sabotaged = String(tasks - skip);
        this.terminate();
        if (how === "die") setTimeout(() => this.dispatchEvent(new ErrorEvent("error")));
      };
    },
    { how, skip, times },
  );
}
