import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, it } from 'vitest';
import { repositoryPath } from '../paths.ts';
import { manualPages } from './files.ts';

const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

it('every link in the manual leads to a file, and to a heading in it', () => {
  const pages = new Map(manualPages().map(({ path, text }) => [path, text.replace(/^```.*?^```/gms, '')]));
  const links = [...pages].flatMap(([page, text]) =>
    [...text.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, file, anchor]) => ({ page, file, anchor })),
  );
  const broken = links.filter(({ page, file, anchor }) => {
    const target = file ? posix.join(posix.dirname(page), file) : page;
    const anchors = [...(pages.get(target) ?? '').matchAll(/^#+ (.*)/gm)].map(([, heading]) => anchorOf(heading));
    return !existsSync(repositoryPath(target)) || (anchor !== '' && !anchors.includes(anchor));
  });
  expect(links.length).toBeGreaterThan(50);
  expect(broken).toEqual([]);
});
