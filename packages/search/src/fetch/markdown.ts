import { oneLine } from '@bowline/kit';
import TurndownService from 'turndown';
import { selectAll } from '../html.ts';

const converter = new TurndownService({ headingStyle: 'atx', bulletListMarker: '-' });
// The reader copies names such as max_connections from the text, and does not render it.
converter.escape = (text) => text;

converter.addRule('image', { filter: 'img', replacement: (_, image) => image.getAttribute('alt') ?? '' });

converter.addRule('code', {
  filter: 'pre',
  replacement(_, block) {
    for (const lineBreak of selectAll(block, 'br')) lineBreak.replaceWith('\n');
    for (const next of selectAll(block, 'code + code')) next.before('\n');
    const code = (block.textContent ?? '').trimEnd();
    const classes = `${block.className} ${block.querySelector('code')?.className}`;
    const longestRun = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
    const fence = '`'.repeat(longestRun + 1);
    return `\n\n${fence}${/\blang(?:uage)?-(\w+)/.exec(classes)?.[1] ?? ''}\n${code}\n${fence}\n\n`;
  },
});

/** A table that lays out code or other tables is left as its blocks. */
const dataTables = new WeakMap<Element, boolean>();
function isInDataTable(node: HTMLElement, ...names: string[]): boolean {
  const table = names.includes(node.nodeName) ? node.closest('table') : null;
  if (!table) return false;
  if (!dataTables.has(table)) dataTables.set(table, !table.querySelector('table, pre, h1, h2, h3'));
  return dataTables.get(table) === true;
}

const cellOf = (content: string): string => `| ${oneLine(content).replaceAll('|', '\\|')} `;

converter.addRule('cell', { filter: (node) => isInDataTable(node, 'TD', 'TH'), replacement: cellOf });
converter.addRule('row', { filter: (node) => isInDataTable(node, 'TR'), replacement: (cells) => `\n${cells}|\n` });
converter.addRule('rows', {
  filter: (node) => isInDataTable(node, 'THEAD', 'TBODY', 'TFOOT'),
  replacement: (rows) => rows,
});
converter.addRule('table', {
  filter: (node) => isInDataTable(node, 'TABLE'),
  replacement(rows, table) {
    const rule = `${'|---'.repeat(table.querySelector('tr')?.children.length ?? 1)}|`;
    return `\n\n${rows.replace(/^\|.*/m, (first) => `${first}\n${rule}`)}\n\n`;
  },
});

/** Given an element, turndown clones it, which throws on a stray tag such as `<ops@example.com>`. */
export const toMarkdown = (content: HTMLElement): string => converter.turndown(content.innerHTML);
