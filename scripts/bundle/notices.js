import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;
const NOTICE_FILE = /^(?:licen[cs]e|copying|notice)/i;

function noticeOf(folder) {
  const { name, version, license, licenses, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder, { withFileTypes: true }).filter(
    (file) => file.isFile() && NOTICE_FILE.test(file.name),
  );
  const texts = files.map((file) => readFileSync(join(folder, file.name), 'utf8').trim());
  const terms = license ?? licenses?.map(({ type }) => type).join(', ');
  if (!terms && texts.length === 0) throw new Error(`${name} names no licence, so it cannot be bundled.`);
  const by = author ? `, by ${author.name ?? author}` : '';
  return [`${name} ${version}${terms ? ` (${terms})` : ''}${by}`, ...texts].join('\n\n');
}

/** The licences of the other packages whose code is in these chunks. */
export function noticesFor(chunks) {
  const modules = chunks.flatMap((chunk) => chunk.moduleIds ?? []);
  const folders = new Set(modules.flatMap((id) => PACKAGE_FOLDER.exec(id)?.[0] ?? []));
  const notices = [...new Set([...folders].map(noticeOf))].sort();
  return `${['This folder holds code of these packages.', ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
