import { extname } from 'node:path';
import { UsageError } from '@bowline/kit';
import type { Outline, Redact } from '../outline.ts';
import { OTHER_TYPE } from '../skipped-files.ts';
import { alertRulesOutline } from './alert-rules.ts';
import { maskTableCells } from './asciidoc-tables.ts';
import { asciidocOutline } from './asciidoc.ts';
import { htmlOutline } from './html.ts';
import { markdownOutline, plainTextOutline } from './markdown.ts';

/** Each masks the whole document before it is split, since a passage alone may not show that it holds a secret. */
const FORMATS: { extensions: string[]; read: (document: string, redact: Redact) => Outline }[] = [
  { extensions: ['.md', '.markdown', '.mdx'], read: (document, redact) => markdownOutline(redact(document)) },
  { extensions: ['.txt', '.text', '.rst'], read: (document, redact) => plainTextOutline(redact(document)) },
  {
    extensions: ['.adoc', '.asciidoc'],
    read: (document, redact) => asciidocOutline(maskTableCells(redact(document), redact)),
  },
  { extensions: ['.html', '.htm', '.xhtml'], read: htmlOutline },
  { extensions: ['.yaml', '.yml', '.rules'], read: alertRulesOutline },
];

export const DOCUMENT_TYPES = '.md, .txt, .rst, .adoc, .html or alert-rule .yaml';

function formatOf(path: string) {
  const extension = extname(path).toLowerCase();
  return FORMATS.find(({ extensions }) => extensions.includes(extension));
}

export const isDocument = (path: string): boolean => formatOf(path) !== undefined;

/** Reads a document by its file's type. If it cannot, it throws a `UsageError` with the reason in a few words. */
export function outlineOf(path: string, document: string, redact: Redact): Outline {
  const format = formatOf(path);
  if (!format) throw new UsageError(OTHER_TYPE);
  return format.read(document, redact);
}
