// Builds the page into dist/page. An asset's name holds a hash of its content, so that a browser can keep it for good.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { build } from 'rolldown';
import { noticesFor } from '../../../scripts/bundle/notices.js';

const SOURCE = 'src/page';
const TARGET = 'dist/page';
const read = (path) => readFileSync(path, 'utf8');

function writeCompressed(name, text) {
  writeFileSync(`${TARGET}/${name}`, text);
  writeFileSync(`${TARGET}/${name}.br`, brotliCompressSync(text));
  writeFileSync(`${TARGET}/${name}.gz`, gzipSync(text, { level: 9 }));
}

/** Gives the asset's address. */
function writeAsset(extension, text) {
  const hash = createHash('sha256').update(text).digest('hex').slice(0, 12);
  const name = `assets/bowline-${hash}.${extension}`;
  writeCompressed(name, text);
  return `/${name}`;
}

const { output } = await build({
  input: `${SOURCE}/main.tsx`,
  platform: 'browser',
  tsconfig: `${SOURCE}/tsconfig.json`,
  transform: { target: 'es2022' },
  // The page takes a few pure functions from kit and the agent. All that needs Node is shaken out, as is checked below.
  external: /^node:/,
  treeshake: { moduleSideEffects: false },
  checks: { ineffectiveDynamicImport: false },
  resolve: { conditionNames: ['bowline-source', 'browser', 'import', 'default'] },
  write: false,
  output: { format: 'esm', minify: true, comments: false },
});

const { code, imports } = output[0];
if (imports.length > 0) throw new Error(`The page uses code that needs ${imports.join(', ')}, which no browser has.`);

// In the order of their names, so base.css comes first of ours.
const ownStyles = readdirSync(`${SOURCE}/styles`).map((name) => `${SOURCE}/styles/${name}`);
const chartStyles = createRequire(import.meta.url).resolve('uplot/dist/uPlot.min.css');
const styles = [chartStyles, ...ownStyles.toSorted()].map(read).join('\n');

mkdirSync(`${TARGET}/assets`, { recursive: true });
const html = read(`${SOURCE}/index.html`)
  .replace('SCRIPT_URL', writeAsset('js', code))
  .replace('STYLES_URL', writeAsset('css', styles))
  .replace('ICON_URL', writeAsset('svg', read(`${SOURCE}/icon.svg`)));
writeCompressed('index.html', html);
writeFileSync(`${TARGET}/THIRD-PARTY-NOTICES.txt`, noticesFor(output));
