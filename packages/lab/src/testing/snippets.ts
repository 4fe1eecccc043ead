import { readFileSync } from 'node:fs';

/** The `jsonc` blocks of a page under docs/, by the heading above each, so that tests run what users paste. */
export function configSnippets(page: string): Record<string, string> {
  const text = readFileSync(new URL(`../../../../docs/${page}`, import.meta.url), 'utf8');
  const snippets = text.split(/^##+ /m).flatMap((section) => {
    const snippet = /^```jsonc\n(.*?)^```/ms.exec(section)?.[1];
    return snippet === undefined ? [] : [[section.slice(0, section.indexOf('\n')), snippet] as const];
  });
  return Object.fromEntries(snippets);
}
