import { fenceFor, oneLine } from '@bowline/kit';
import TurndownService from 'turndown';
import { selectAll } from '../html.ts';

const converter = new TurndownService({ headingStyle: 'atx', bulletListMarker: '-' });
// Escape nothing: a model copies names such as max_connections from the text, and never renders it.
converter.escape = (text) => text;

converter.addRule('image', { filter: 'img', replacement: (_, image) => image.getAttribute('alt') ?? '' });

converter.addRule('code', {
  filter: 'pre',
  replacement(_, block) {
    for (const lineBreak of selectAll(block, 'br')) lineBreak.replaceWith('\n');
    for (const next of selectAll(block, 'code + code')) next.before('\n');
    const code = (block.textContent ?? '').trimEnd();
    const classes = `${block.className} ${block.querySelector('code')?.className}`;
    const language = /\blang(?:uage)?-(\w+)/.exec(classes)?.[1] ?? '';
    const fence = fenceFor(code);
    return `\n\n${fence}${language}\n${code}\n${fence}\n\n`;
  },
});

/**
 * Whether each table holds data. One that holds code, headings or tables is only layout, and makes no Markdown
 * table.
 */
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
    const columns = table.querySelector('tr')?.children.length ?? 1;
    const separator = `${'|---'.repeat(columns)}|`;
    const withSeparator = rows.replace(/^\|.*/m, (firstRow) => `${firstRow}\n${separator}`);
    return `\n\n${withSeparator}\n\n`;
  },
});

/**
 * Passes HTML text. Given an element, turndown would clone it, which throws on a stray tag such as
 * `<ops@example.com>`.
 */
export const toMarkdown = (content: HTMLElement): string => converter.turndown(content.innerHTML);
