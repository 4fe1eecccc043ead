// Markdown in which text from logs, objects, alerts and models stays text: it makes no link, image, heading or HTML.
import { fenceFor, formatTime, indent, oneLine, visible } from '@bowline/kit';

/** What has a meaning within a line. An underscore inside a word has none. */
const MARKUP = /[\\`*[\]<>&|~#$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;
/** What begins a list or underlines a heading, at the start of a line. */
const LINE_MARKUP = /^(?:\d+(?=[.)])|(?=[-+=]))/;
/** Renderers make links and mentions of such words, and no backslash stops all of them. */
const LINK_LIKE = /\/\/|www\.|@/i;

/** A text as code within a line. Not for a cell of a table, which a `|` would end. */
export function markdownCode(text: string): string {
  const line = visible(oneLine(text));
  if (line === '') return '';
  const fence = fenceFor(line, 1);
  const padding = line.includes('`') ? ' ' : '';
  return `${fence}${padding}${line}${padding}${fence}`;
}

/** A text on one line, for a paragraph, a heading or an item of a list. An address in it is set as code. */
export function markdownText(text: string): string {
  const words = visible(oneLine(text)).split(' ');
  const escaped = words.map((word) => (LINK_LIKE.test(word) ? markdownCode(word) : word.replace(MARKUP, '\\$&')));
  return escaped.join(' ').replace(LINE_MARKUP, '$&\\');
}

/** A text of any number of lines, as a block of code. */
export function markdownBlock(text: string, language: 'text' | 'diff' | 'json' = 'text'): string {
  const lines = visible(text.replaceAll('\r\n', '\n')).trimEnd();
  const fence = fenceFor(lines, 3);
  return `${fence}${language}\n${lines}\n${fence}`;
}

export interface TimelineItem {
  /** In ISO 8601. */
  time: string;
  /** One line of Markdown. Pass what others wrote through `markdownText` or `markdownCode`. */
  line: string;
  /** To go below it, each from `markdownBlock`. */
  blocks?: readonly string[] | undefined;
}

/** The items as a list, oldest first, each with its date and time in UTC. */
export function markdownTimeline(items: readonly TimelineItem[]): string {
  const oldestFirst = items.toSorted((a, b) => Date.parse(a.time) - Date.parse(b.time));
  const listed = oldestFirst.map(({ time, line, blocks = [] }) => {
    const head = `- **${formatTime(Date.parse(time)).replace('T', ' ').replace('Z', '')}** ${line}`;
    return [head, ...blocks.map((block) => indent(block))].join('\n');
  });
  return listed.join('\n');
}
