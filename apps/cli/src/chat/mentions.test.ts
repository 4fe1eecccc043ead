import { expect, it } from 'vitest';
import { mentionedPaths } from './mentions.ts';

it.each([
  ['@a.yaml and (@b/c.yaml), or @a.yaml?', ['a.yaml', 'b/c.yaml']],
  ['@"my notes.md" and @my\\ plan.md.', ['my notes.md', 'my plan.md']],
  ['what is in @deploy/ and @web.yaml’s probe', ['deploy/', 'web.yaml']],
  ['mail ops@example.com, ssh root@web1, image@sha256:ab, meet @ 5', []],
  ['run `curl -d @body.json` or\n```\ncat @x\n```', []],
])('finds the files of %j', (message, paths) => {
  expect(mentionedPaths(message)).toEqual(paths);
});
