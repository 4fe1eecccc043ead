import { selectAll } from '../html.ts';

const DEEPEST = 200;
const NOT_CONTENT = [
  'script, style, noscript, template, svg, iframe, nav, button, select, dialog',
  '[hidden], [aria-hidden=true], [role=navigation], [style*="display:none"], [style*="display: none"]',
].join(', ');
const SURROUNDINGS = [
  'header, footer, aside, [role=banner], [role=contentinfo], [role=complementary], [role=search]',
  ...'header footer sidebar nav navbar navigation menu breadcrumb breadcrumbs'
    .split(' ')
    .map((name) => `div#${name}, div.${name}`),
].join(', ');

function refuseDeepNesting(root: Element): void {
  for (let [level, depth] = [[root], 0]; level.length > 0; depth++) {
    if (depth > DEEPEST)
      throw new Error(`The page nests its elements more than ${DEEPEST} deep, which is not converted.`);
    level = level.flatMap((element) => Array.from(element.children));
  }
}

/** Links that lead to another page become whole URLs. The others become their text, and a heading's permalink goes. */
function resolveLinks(page: Document, url: URL): void {
  const baseHref = page.querySelector('base[href]')?.getAttribute('href') ?? '';
  const base = URL.canParse(baseHref, url.href) ? new URL(baseHref, url).href : url.href;
  for (const link of selectAll(page, 'a[href]')) {
    const href = link.getAttribute('href') ?? '';
    const target = !href.startsWith('#') && URL.canParse(href, base) ? new URL(href, base).href : '';
    const leadsAway = /^https?:/.test(target) && target.split('#')[0] !== url.href.split('#')[0];
    link.removeAttribute('title');
    if (leadsAway && link.textContent?.trim()) link.setAttribute('href', target);
    else if (/^[#¶§]$/.test(link.textContent ?? '')) link.remove();
    else link.removeAttribute('href');
  }
}

const textLength = (element: Element): number => element.textContent?.replace(/\s+/g, '').length ?? 0;

/** A part with most of the text is kept whatever it is called, and so is an article's own header. */
function dropSurroundings(body: HTMLElement): void {
  const half = textLength(body) / 2;
  for (const part of selectAll(body, SURROUNDINGS)) {
    if (!part.closest('article') && !part.querySelector('h1') && textLength(part) < half) part.remove();
  }
}

/** What the page marks as main, else all but its surroundings. Picking one best block would lose a thread's answers. */
export function mainContent(page: Document, url: URL): HTMLElement {
  refuseDeepNesting(page.documentElement);
  const body = page.querySelector('body') ?? page.createElement('body');
  for (const element of selectAll(body, NOT_CONTENT)) element.remove();
  resolveLinks(page, url);
  const marked = body.querySelector<HTMLElement>('main, [role=main]');
  if (marked && textLength(marked) > 0) return marked;
  dropSurroundings(body);
  return body;
}
