import { readFileSync } from 'node:fs';
import { repositoryPath } from '../paths.ts';

/** The `jsonc` blocks of a page under docs/, by the heading above each, so that tests run what users paste. */
export function configSnippets(page: string): Record<string, string> {
  const text = readFileSync(new URL(`../../../../docs/${page}`, import.meta.url), 'utf8');
  const snippets = text.split(/^##+ /m).flatMap((section) => {
    const snippet = /^```jsonc\n(.*?)^```/ms.exec(section)?.[1];
    return snippet === undefined ? [] : [[section.slice(0, section.indexOf('\n')), snippet] as const];
  });
  return Object.fromEntries(snippets);
}

/** The code blocks in one language of a Markdown file, which is named by its path from the repository's root. */
export function codeBlocks(path: string, language: string): string[] {
  const text = readFileSync(repositoryPath(path), 'utf8');
  const blocks = [...text.matchAll(/^```(\w*)\n(.*?)^```/gms)];
  return blocks.filter(([, name]) => name === language).map(([, , code = '']) => code);
}

/** The first line of a file's `sh` blocks that matches. */
export function commandIn(path: string, pattern: RegExp): string {
  const lines = codeBlocks(path, 'sh').flatMap((block) => block.split('\n'));
  const command = lines.find((line) => pattern.test(line));
  if (command === undefined) throw new Error(`${path} shows no command that matches ${pattern}.`);
  return command;
}
