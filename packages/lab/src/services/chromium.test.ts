import { expect, it } from 'vitest';
import { run } from '../process/run.ts';
import { describeWith } from '../testing/describe.ts';
import { chromiumIn, chromiumRoot } from './chromium.ts';

describeWith(chromiumRoot, 'Chromium', (root) => {
  it('takes no library from the machine but the C and C++ runtimes', async () => {
    const { program, libraryPath } = chromiumIn(root);
    const listed = await run('ldd', [program], { env: { PATH: process.env.PATH, LD_LIBRARY_PATH: libraryPath } });
    const libraries = listed.split('\n').filter((line) => line.includes('=>'));
    const runtime = /^\s*lib(?:c|m|mvec|dl|pthread|resolv|rt|gcc_s|stdc\+\+)\.so/;
    expect(libraries.length).toBeGreaterThan(30);
    expect(libraries.filter((line) => !line.includes(root) && !runtime.test(line))).toEqual([]);
  });
});
