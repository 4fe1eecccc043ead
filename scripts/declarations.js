// Writes dist/index.d.ts for the package in the working directory. The siblings that are bundled into it are not
// installed beside it, so the declarations that it reaches of theirs are copied in too.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';

const emitted = resolve('dist/emitted');
const compilerOptions = {
  noEmit: false,
  noCheck: true,
  declaration: true,
  emitDeclarationOnly: true,
  rootDir: '../..',
  outDir: emitted,
  paths: { '@bowline/*': ['../../*/src/index.ts'] },
};
const project = { extends: '../tsconfig.json', compilerOptions, include: ['../src/index.ts'] };
writeFileSync('dist/tsconfig.json', JSON.stringify(project));
execFileSync('tsc', ['--project', 'dist'], { stdio: 'inherit' });

const { dependencies = {} } = JSON.parse(readFileSync('package.json', 'utf8'));

/** A library that is only bundled is not installed either, so a user's program could not compile against it. */
function refuseBundledLibraries(name, text) {
  for (const [, library] of text.matchAll(/(?:^(?:import|export) .* from |import\()["']([^."'][^"']*)/gm)) {
    if (library.startsWith('node:') || library in dependencies) continue;
    throw new Error(`The public types reach ${name}.ts, whose types import "${library}", which users do not have.`);
  }
}

const entry = join(basename(process.cwd()), 'src/index');
const reached = new Set([entry]);
for (const name of reached) {
  const text = readFileSync(join(emitted, `${name}.d.ts`), 'utf8').replace(
    /(?<=from |import\()["'](?:@bowline\/(\w+)|(\.[^"']+)\.ts)["']/g,
    (_, sibling, file) => {
      const target = sibling ? join(sibling, 'src/index') : join(dirname(name), file);
      reached.add(target);
      return `'./${relative(dirname(name), target)}.js'`;
    },
  );
  refuseBundledLibraries(name, text);
  mkdirSync(join('dist/types', dirname(name)), { recursive: true });
  writeFileSync(join('dist/types', `${name}.d.ts`), text);
}
writeFileSync('dist/index.d.ts', `export * from './types/${entry}.js';\n`);
for (const path of [emitted, 'dist/tsconfig.json']) rmSync(path, { recursive: true });
