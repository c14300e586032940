import type { Page } from "@playwright/test";

/** A message's first byte is the place of its variant, here that of `Judge` in `TesterRequest`. */
const JUDGE = 6;

/** From now on, the worker that is handed a task dies or hangs, after `skip` tasks and `times` times. The first task is the clean run. */
export async function sabotage(page: Page, how: "die" | "hang", skip: number, times: number): Promise<void> {
  await page.evaluate(
    ({ how, skip, times, judge }) => {
      const post = Reflect.get(Worker.prototype, "postMessage") as (this: Worker, message: object) => void;
      const readiness = new WeakMap<Worker, Promise<unknown>>();
      let tasks = 0;
      Worker.prototype.postMessage = function (this: Worker, message: object) {
        if (message instanceof WebAssembly.Module) readiness.set(this, new Promise((ready) => this.addEventListener("message", ready)));
        const isTask = "bytes" in message && (message.bytes as Uint8Array)[0] === judge;
        if (!isTask || ++tasks <= skip || tasks > skip + times) return post.call(this, message);
        document.body.dataset.sabotaged = String(tasks - skip);
        // A new worker is handed its task at once, but comes to it only after it has said that it is ready.
        void Promise.resolve(readiness.get(this)).then(() => {
          this.terminate();
          if (how === "die") setTimeout(() => this.dispatchEvent(new ErrorEvent("error")));
        });
      };
    },
    { how, skip, times, judge: JUDGE },
  );
}
