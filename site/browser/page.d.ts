/** The script that wasm-bindgen writes for the page. */
declare module "jarlab:page" {
  export default function init(options: { module_or_path: Response | ArrayBuffer }): Promise<unknown>;
}
