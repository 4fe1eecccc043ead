import { expect, it } from 'vitest';
import { markdownOutline } from './formats/markdown.ts';
import { PassageIndex } from './passage-index.ts';

it('names the limit that it has passed, and not once the file is gone', () => {
  const limits = { terms: 20, passages: 3 };
  const index = new PassageIndex();
  index.add('kept.md', markdownOutline('# One\napple\n# Two\nlemon'));
  index.add('ids.txt', markdownOutline(Array.from({ length: 20 }, (_, id) => id).join(' ')));
  expect(index.exceededLimit(limits)).toContain('20 different words');
  index.remove('ids.txt');
  expect(index.exceededLimit(limits)).toBeUndefined();
  index.add('more.md', markdownOutline('# One\n# Two'));
  expect(index.exceededLimit(limits)).toBe('3 passages');
});
