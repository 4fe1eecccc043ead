import { posix } from 'node:path';
import { expect, it } from 'vitest';
import { filesMatching } from './files.ts';

const SDK = /^@modelcontextprotocol\/sdk/;
const SDK_USERS = /^packages\/(?:kit\/src\/serve|agent\/src\/mcp)\//;
/** Beside kit, which all may import. The app reads only the servers' light entries. */
const MAY_IMPORT = {
  'apps/cli': /^@bowline\/(?:agent|guard|\w+\/config)$/,
  'packages/agent': /^@bowline\/guard$/,
  'packages/workspace': /^@bowline\/guard(?:\/config)?$/,
};

function isAllowed(path, specifier) {
  const home = path.split('/', 2).join('/');
  if (specifier.startsWith('.')) {
    const target = posix.join(posix.dirname(path), specifier);
    return target.startsWith(`${home}/`) && !target.includes('/testing/');
  }
  if (SDK.test(specifier)) return SDK_USERS.test(path);
  return (
    !specifier.startsWith('@bowline/') ||
    /^@bowline\/kit(?!\/testing)/.test(specifier) ||
    (MAY_IMPORT[home]?.test(specifier) ?? false)
  );
}

it('imports run one way', () => {
  const sources = filesMatching(/^(?:apps|packages)\/(?!lab\/)\w+\/src\/(?!.*(?:testing\/|\.test\.ts$)).*\.ts$/);
  const imports = sources.flatMap(({ path, text }) =>
    [...text.matchAll(/(?:\bfrom |\bimport\(|^import )'([^']+)'/gm)].map(([, specifier]) => [path, specifier]),
  );
  expect(imports.length).toBeGreaterThan(1000);
  expect(imports.filter(([path, specifier]) => !isAllowed(path, specifier))).toEqual([]);
});

it.each([
  ['packages/agent/src/agent.ts', '@bowline/k8s/config'],
  ['packages/k8s/src/server.ts', '@bowline/ssh/config'],
  ['packages/k8s/src/server.ts', '../../ssh/src/server.ts'],
  ['packages/k8s/src/server.ts', '@modelcontextprotocol/sdk/types.js'],
  ['packages/kit/src/index.ts', '@bowline/guard'],
  ['apps/cli/src/main.ts', '@bowline/lab'],
])('%s may not import %s', (path, specifier) => {
  expect(isAllowed(path, specifier)).toBe(false);
});
