// Builds the package in the working directory. Its `dependencies` stay outside; all else is bundled.
// The entries are its exports' sources and the files given as arguments.
import { readFileSync, rmSync } from 'node:fs';
import { build } from 'rolldown';

const SOURCE_CONDITION = 'bowline-source';
const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const exported = Object.values(manifest.exports ?? {}).flatMap((target) => target[SOURCE_CONDITION] ?? []);
const dependencies = Object.keys(manifest.dependencies ?? {});

rmSync('dist', { recursive: true, force: true });
await build({
  input: [...exported, ...process.argv.slice(2)],
  platform: 'node',
  external: (id) => /\.node$|^cpu-features$/.test(id) || dependencies.includes(id),
  resolve: { conditionNames: [SOURCE_CONDITION, 'node', 'default'], mainFields: ['module', 'main'] },
  output: { dir: 'dist', format: 'esm', chunkFileNames: 'chunk-[name]-[hash].js', comments: false },
});
