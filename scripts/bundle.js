// Builds the package in the working directory. Its `dependencies` stay outside; all else is bundled, as is
// whatever it imports from a sibling, on which it depends only for the sibling's program.
// The entries are its exports' sources and the files given as arguments.
// `--commonjs FILE` adds a program that must start quickly, and so does without Node's loader for ES modules.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { build } from 'rolldown';
import { noticesFor } from './bundle/notices.js';

const SOURCE_CONDITION = 'bowline-source';
const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const exported = Object.values(manifest.exports ?? {}).flatMap((target) => target[SOURCE_CONDITION] ?? []);
const dependencies = Object.keys(manifest.dependencies ?? {}).filter((name) => !name.startsWith('@bowline/'));

const { values, positionals } = parseArgs({ allowPositionals: true, options: { commonjs: { type: 'string' } } });

const bundle = (input, format, extension) =>
  build({
    input,
    platform: 'node',
    external: (id) => /\.node$|^cpu-features$/.test(id) || dependencies.includes(id),
    resolve: { conditionNames: [SOURCE_CONDITION, 'node', 'default'], mainFields: ['module', 'main'] },
    output: {
      dir: 'dist',
      format,
      entryFileNames: `[name].${extension}`,
      chunkFileNames: `chunk-[name]-[hash].${extension}`,
      comments: false,
      // V8 keeps a file's source in memory, at two bytes a character if even one of them is beyond Latin-1.
      charset: 'ascii',
    },
  });

rmSync('dist', { recursive: true, force: true });
const builds = [await bundle([...exported, ...positionals], 'esm', 'js')];
if (values.commonjs) builds.push(await bundle(values.commonjs, 'cjs', 'cjs'));
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', noticesFor(builds.flatMap(({ output }) => output)));
