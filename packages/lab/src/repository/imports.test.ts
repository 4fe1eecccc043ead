import { posix } from 'node:path';
import { expect, it } from 'vitest';
import { filesMatching } from './files.ts';

const SDK = /^@modelcontextprotocol\/sdk/;
const SDK_USERS = /^packages\/(?:kit\/src\/serve|agent\/src\/mcp)\//;
/** Beside kit, which all may import. The app reads only the servers' light entries, and what `init` needs of them. */
const MAY_IMPORT = {
  'apps/cli': /^@bowline\/(?:agent|console|guard|\w+\/(?:config|setup))$/,
  'apps/console': /^@bowline\/agent$/,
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

const sources = filesMatching(/^(?:apps|packages)\/\w+\/src\/(?!.*(?:testing\/|\.test\.ts$)).*\.tsx?$/);
/** Each as the importing file and what it names. Imports of types count. */
const imports = sources.flatMap(({ path, text }) =>
  [...text.matchAll(/(?:\bfrom |\bimport\(|^import )'([^']+)'/gm)].map(([, specifier]) => [path, specifier]),
);
/** Those within a package, each as two paths. */
const links = imports
  .filter(([, specifier]) => specifier.startsWith('.'))
  .map(([path, specifier]) => [path, posix.join(posix.dirname(path), specifier)]);

/** The Kubernetes server's rooms, from the top. A room may import only those in the rows below its own. */
const K8S_ROOMS = [
  ['main.ts'],
  ['server.ts', 'setup.ts'],
  ['tools', 'doctor.ts'],
  ['read', 'diagnose', 'change'],
  ['relations'],
  ['cluster'],
  ['objects', 'config.ts'],
];
const K8S = 'packages/k8s/src/';

function runsDownwards(from, to) {
  const [fromRoom, toRoom] = [from, to].map((path) => path.slice(K8S.length).split('/')[0]);
  const [fromRow, toRow] = [fromRoom, toRoom].map((room) => K8S_ROOMS.findIndex((row) => row.includes(room)));
  // `relations/` is pure, so it reaches no cluster.
  if (fromRow < 0 || (fromRoom === 'relations' && toRoom === 'cluster')) return false;
  return fromRoom === toRoom || fromRow < toRow;
}

/** An import of one file by another is an import between two entries of the deepest folder that holds both. */
function betweenEntries([from, to]) {
  const [fromParts, toParts] = [from.split('/'), to.split('/')];
  const depth = fromParts.findIndex((part, index) => part !== toParts[index]) + 1;
  return [fromParts.slice(0, depth).join('/'), toParts.slice(0, depth).join('/')];
}

/** The imports that lie on a cycle among the files and folders of one folder. */
function cyclesIn(pairs) {
  const edges = pairs.map(betweenEntries);
  function reachableFrom(start) {
    const reached = new Set([start]);
    for (const entry of reached) for (const [from, to] of edges) if (from === entry) reached.add(to);
    return reached;
  }
  const reach = new Map([...new Set(edges.map(([, to]) => to))].map((entry) => [entry, reachableFrom(entry)]));
  return pairs.filter((_, index) => reach.get(edges[index][1]).has(edges[index][0])).map((pair) => pair.join(' → '));
}

it('imports between packages run one way', () => {
  const ofProduct = imports.filter(([path]) => !path.startsWith('packages/lab/'));
  expect(ofProduct.length).toBeGreaterThan(1000);
  expect(ofProduct.filter(([path, specifier]) => !isAllowed(path, specifier))).toEqual([]);
});

it("imports between the Kubernetes server's rooms run downwards", () => {
  const inK8s = links.filter(([from, to]) => from.startsWith(K8S) && to.startsWith(K8S));
  expect(inK8s.length).toBeGreaterThan(500);
  expect(inK8s.filter(([from, to]) => !runsDownwards(from, to))).toEqual([]);
});

it.each([
  ['read/a.ts', 'change/b.ts'],
  ['cluster/a.ts', 'relations/b.ts'],
  ['relations/a.ts', 'cluster/b.ts'],
  ['elsewhere/a.ts', 'objects/b.ts'],
  ['tools/a.ts', 'elsewhere/b.ts'],
])('in the Kubernetes server, %s may not import %s', (from, to) => {
  expect(runsDownwards(K8S + from, K8S + to)).toBe(false);
});

it('no files or folders import each other, in any package', () => {
  expect(cyclesIn(links)).toEqual([]);
});

it('finds a cycle through three folders, whichever of their files make it', () => {
  const pairs = [
    ['s/a/1.ts', 's/b/1.ts'],
    ['s/b/2.ts', 's/c/1.ts'],
    ['s/c/2.ts', 's/a/2.ts'],
    ['s/d.ts', 's/a/1.ts'],
  ];
  expect(cyclesIn(pairs)).toEqual(['s/a/1.ts → s/b/1.ts', 's/b/2.ts → s/c/1.ts', 's/c/2.ts → s/a/2.ts']);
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
