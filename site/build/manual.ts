// Renders `docs/` as one page that needs no script and no other file. `docs/README.md` is its index.

import { existsSync, globSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

import Slugger from "github-slugger";
import { Marked, Renderer, type Token, type Tokens } from "marked";

import { iconLink } from "./document.ts";
import { ROOT } from "./files.ts";

const INDEX = "README.md";
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

interface Heading {
  id: string;
  depth: number;
  html: string;
}

interface Page {
  file: string;
  html: string;
  headings: Heading[];
  /** The id that each link leads to, by its address in the Markdown. */
  links: Map<string, string>;
}

/** A part of the table of contents. */
interface Group {
  title: string;
  files: string[];
}

/** Every page has its own anchors, so an id starts with the page's name. */
function idOf(file: string, anchor?: string): string {
  const page = file === INDEX ? "index" : basename(file, ".md");
  return anchor ? `${page}/${anchor}` : page;
}

function plainText(tokens: Token[]): string {
  return tokens.map((token) => ("tokens" in token && token.tokens ? plainText(token.tokens) : "text" in token ? String(token.text) : "")).join("");
}

function renderPage(folder: string, file: string): Page {
  const headings: Heading[] = [];
  const links = new Map<string, string>();
  // GitHub makes its anchors in the same way, so one link works there and here.
  const slugger = new Slugger();
  const marked = new Marked({
    walkTokens(token) {
      if (token.type === "html") throw new Error(`docs/${file} has raw HTML: ${token.raw}`);
      if (token.type === "image") {
        const path = join(folder, (token as Tokens.Image).href);
        if (!path.endsWith(".png") || !existsSync(path)) throw new Error(`docs/${file} shows ${token.href}, which is no PNG file in docs/.`);
        token.href = `data:image/png;base64,${readFileSync(path, "base64")}`;
      }
      if (token.type === "link" && !(token as Tokens.Link).href.startsWith("https://")) {
        const { href } = token as Tokens.Link;
        const [target, anchor] = href.split("#");
        const id = target && !/^[\w-]+\.md$/.test(target) ? "" : idOf(target || file, anchor);
        links.set(href, id);
        token.href = `#${id}`;
      }
    },
    renderer: {
      heading({ tokens, depth }) {
        const anchor = slugger.slug(plainText(tokens));
        const heading = { id: idOf(file, depth > 1 ? anchor : undefined), depth, html: this.parser.parseInline(tokens) };
        headings.push(heading);
        return `<h${depth} id="${heading.id}">${heading.html}</h${depth}>\n`;
      },
      // What is wider than the screen scrolls by itself, also by keyboard.
      table(token) {
        return `<div class="wide" tabindex="0">${Renderer.prototype.table.call(this, token)}</div>\n`;
      },
      code(token) {
        return `<div class="wide" tabindex="0">${Renderer.prototype.code.call(this, token)}</div>\n`;
      },
    },
  });
  const html = marked.parse(readFileSync(join(folder, file), "utf8"), { async: false });
  if (headings[0]?.depth !== 1) throw new Error(`docs/${file} does not start with its title.`);
  return { file, html, headings, links };
}

/** Each table of the index is a group, with a link to one page at the start of each row. */
function groupsOf(index: string): Group[] {
  let title = "";
  return new Marked().lexer(index).flatMap((token) => {
    if (token.type === "heading") title = (token as Tokens.Heading).text;
    if (token.type !== "table") return [];
    const starts = (token as Tokens.Table).rows.map(([cell]) => cell?.tokens[0]);
    const files = starts.flatMap((start) => (start?.type === "link" ? [(start as Tokens.Link).href] : []));
    return files.length > 0 ? [{ title, files }] : [];
  });
}

function checkLinks(pages: Page[]): void {
  const ids = new Set(pages.flatMap(({ headings }) => headings.map(({ id }) => id)));
  const broken = pages.flatMap(({ file, links }) => [...links].filter(([, id]) => !ids.has(id)).map(([href]) => `docs/${file} links to ${href}`));
  if (broken.length > 0) throw new Error(`These links lead to no page or heading of the manual:\n${broken.join("\n")}`);
}

function linkList(headings: Heading[]): string {
  return `<ul>${headings.map(({ id, html }) => `<li><a href="#${id}">${html}</a></li>`).join("")}</ul>`;
}

/** The page, with links to its sections below its title. */
function article({ html, headings }: Page): string {
  const sections = headings.filter(({ depth }) => depth === 2);
  return `<article>${html.replace("</h1>", () => `</h1><div class="sections">${linkList(sections)}</div>`)}</article>`;
}

/** It throws if a link is broken, or if the index leaves a page out. */
export function manual(folder = join(ROOT, "docs")): string {
  const groups = groupsOf(readFileSync(join(folder, INDEX), "utf8"));
  const listed = [INDEX, ...groups.flatMap(({ files }) => files)];
  const present = globSync("*.md", { cwd: folder });
  const unlisted = present.filter((file) => !listed.includes(file));
  if (unlisted.length > 0) throw new Error(`No table of docs/${INDEX} lists ${unlisted.join(", ")}.`);
  const pages = listed.filter((file) => present.includes(file)).map((file) => renderPage(folder, file));
  checkLinks(pages);

  const titles = (files: string[]) => pages.filter(({ file }) => files.includes(file)).flatMap(({ headings }) => headings.slice(0, 1));
  const styles = ["theme.css", "manual.css"].map((file) => readFileSync(join(ROOT, "style", file), "utf8"));
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8" />
<meta name="viewport" content="width=device-width, initial-scale=1" />
<meta name="color-scheme" content="light dark" />
<meta http-equiv="Content-Security-Policy" content="${POLICY}" />
${iconLink()}
<title>Jarlab manual</title>
<style>${styles.join("")}</style>
<header><a href="#${idOf(INDEX)}">Jarlab manual</a><a href="#contents">Contents</a></header>
<nav id="contents" aria-label="Contents">${groups.map(({ title, files }) => `<strong>${title}</strong>${linkList(titles(files))}`).join("")}</nav>
<main>${pages.map(article).join("\n")}</main>
`;
}
