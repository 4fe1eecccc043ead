// `@path` in a message. Files are listed and read only by the workspace's own tools, through the policy, so that what
// is hidden or masked for the model is so here too, and the record has each call.
import type { Agent } from '@bowline/agent';
import { byteLength, fitLines, MAX_RESULT_BYTES, oneLine, plural, shorten } from '@bowline/kit';
import { remark, warn } from '../terminal/sentences.ts';
import type { TurnView } from '../terminal/turn-view.ts';
import type { Completion } from './completion-menu.ts';

const MOST_FILES = 20;
/** Of one file: about 10,000 tokens. */
const FILE_BYTES = 32 * 1024;
/** A note holds no more than a usual result, so a longer file takes several. */
const NOTE_BYTES = MAX_RESULT_BYTES - 600;
/** So does a longer line. This many characters always fit in one. */
const LINE_PIECE = /[^]{1,1500}/gu;
const LISTING_BYTES = 4 * 1024 * 1024;
/** The record need not keep the names that Tab was offered. */
const RECORDED_LISTING_BYTES = 200;
/** An @ that starts a word, unlike that of `user@host`. A path is in quotes, or has a backslash before each space. */
const MENTION = /(?<=^|[\s([])@(?:"((?:\\.|[^"\\\n])+)"|((?:\\ |[^\s"])+))/g;
const MENTION_BEING_TYPED = /(?<=^|[\s([])@(?:"((?:\\.|[^"\\\n])*)(?:(?<=\/)")?|((?:\\ |[^\s"])*))$/;
const CLOSING_PUNCTUATION = /(?:['’]s)?[.,;:!?)\]]*$/;

function pathOf([, quoted, bare = '']: RegExpMatchArray): string {
  return quoted === undefined ? bare.replaceAll('\\ ', ' ') : quoted.replace(/\\(["\\])/g, '$1');
}

/** The paths that a message names, once each. Text between backticks names none. */
export function mentionedPaths(message: string): string[] {
  const prose = message.replace(/```[^]*?```|`[^`\n]*`/g, ' ');
  const paths = [...prose.matchAll(MENTION)].map((found) => {
    const isQuoted = found[1] !== undefined;
    return isQuoted ? pathOf(found) : pathOf(found).replace(CLOSING_PUNCTUATION, '');
  });
  return [...new Set(paths)].filter(Boolean);
}

function mentionOf(path: string): string {
  const needsQuotes = /[\s"\\]/.test(path) || path.replace(CLOSING_PUNCTUATION, '') !== path;
  return needsQuotes ? `@"${path.replace(/["\\]/g, '\\$&')}"` : `@${path}`;
}

const escapeGlob = (path: string): string => path.replace(/[\\*?[\]{}()!+@|,"]/g, '\\$&');

async function hasWorkspaceTool(agent: Agent, name: string): Promise<boolean> {
  const tools = await agent.tools();
  return tools.some((tool) => tool.name === name && tool.source === 'workspace');
}

/** Tab never asks a question, so it lists nothing unless the policy allows that outright. */
async function listFiles(agent: Agent, pattern: string): Promise<string[]> {
  const { action } = await agent.decide('glob', { pattern });
  if (action !== 'allow') return [];
  const { data } = await agent.call(
    'glob',
    { pattern },
    { dataBytes: LISTING_BYTES, recordBytes: RECORDED_LISTING_BYTES },
  );
  return data?.paths ?? [];
}

/** The files and folders that start so. If there are none, the files at any depth whose names hold the text. */
async function pathsFor(typed: string, agent: Agent): Promise<string[]> {
  const files = await listFiles(agent, `./${escapeGlob(typed)}{*,*/**}`);
  const entries = files.map((path) => {
    const folderEnd = path.indexOf('/', typed.length);
    return folderEnd < 0 ? path : path.slice(0, folderEnd + 1);
  });
  if (entries.length > 0 || typed.includes('/')) return [...new Set(entries)];
  return listFiles(agent, `*${escapeGlob(typed)}*`);
}

/** The ways to complete the `@path` at the end of the text. It gives `undefined` if none is being typed. */
export async function completeMention(text: string, agent: Agent): Promise<Completion[] | undefined> {
  const found = MENTION_BEING_TYPED.exec(text);
  if (!found) return undefined;
  if (!(await hasWorkspaceTool(agent, 'glob'))) return [];
  const paths = await pathsFor(pathOf(found).replace(/^\.\//, ''), agent);
  const before = text.slice(0, found.index);
  return paths.map((path) => ({ label: path, text: before + mentionOf(path) + (path.endsWith('/') ? '' : ' ') }));
}

/** Splits a text between its lines, into parts that each fit in a note. */
function partsOf(text: string): string[] {
  const lines = text
    .split('\n')
    .flatMap((line) => (byteLength(line) < NOTE_BYTES ? line : (line.match(LINE_PIECE) ?? [])));
  const parts: string[] = [];
  while (lines.length > 0) parts.push(lines.splice(0, fitLines(lines, NOTE_BYTES).length).join('\n'));
  return parts;
}

/** Gives the model each file that the message names, as untrusted data. Of a folder, it gets the list of files. */
export async function attachFiles(message: string, agent: Agent, view: TurnView, signal: AbortSignal): Promise<void> {
  const paths = mentionedPaths(message);
  if (paths.length === 0) return;
  if (!(await hasWorkspaceTool(agent, 'read'))) return remark('No file is attached, since the workspace is off.');
  if (paths.length > MOST_FILES) warn(`Only the first ${MOST_FILES} files of a message are attached.`);

  for (const path of paths.slice(0, MOST_FILES)) {
    const [tool, args] = path.endsWith('/') ? ['glob', { pattern: `${escapeGlob(path)}**` }] : ['read', { path }];
    const result = await agent.call(tool, args, { signal, maxBytes: FILE_BYTES, dataBytes: FILE_BYTES });
    if (signal.aborted) return;
    if (result.failure) {
      remark(agent.redact(`@${path} is not attached: ${shorten(oneLine(result.text), 300)}`));
      continue;
    }
    view.results.show(agent.redact(mentionOf(path)), { tool, ...result });
    for (const part of partsOf(result.text)) agent.note(`${tool} ${mentionOf(path)}\n${part}`);
    const left = result.data?.lines_left ?? 0;
    if (left > 0)
      warn(`That file is long, so only its start is attached. The model can read the other ${plural(left, 'line')}.`);
  }
}
