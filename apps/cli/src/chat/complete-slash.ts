// What Tab offers for a line that begins with a slash.
import { MODES } from '@bowline/agent';
import type { App } from '../app.ts';
import { pairOf, parametersOf } from '../commands/call-arguments.ts';
import { SLASH_COMMANDS, SLASH_NAMES } from './commands/index.ts';
import { readyModels } from './commands/model.ts';
import { listPlaces } from './commands/place.ts';

/** A key must not wait long for a cluster. */
const PATIENCE_MS = 3000;

/** A tool's name, then its keys that are not given yet, or the values that the key being typed can have. */
async function callWords(app: App, [toolName, ...given]: string[], typed: string): Promise<string[]> {
  const tools = (await (await app.agent()).tools()).filter(({ denied }) => !denied);
  if (toolName === undefined) return tools.map(({ name }) => name);
  const parameters = parametersOf(tools.find(({ name }) => name === toolName)?.inputSchema ?? {});
  const [key] = pairOf(typed) ?? [];
  if (key === undefined) {
    const givenKeys = new Set(given.map((word) => pairOf(word)?.[0]));
    return [...parameters.keys()].filter((name) => !givenKeys.has(name)).map((name) => `${name}=`);
  }
  const parameter = parameters.get(key);
  const values = parameter?.type === 'boolean' ? [true, false] : parameter?.enum;
  return Array.isArray(values) ? values.map((value) => `${key}=${String(value)}`) : [];
}

async function wordsAfter(app: App, name: string, earlier: string[], typed: string): Promise<readonly string[]> {
  if (typed.startsWith('-')) return Object.keys(SLASH_COMMANDS.get(name)?.flags ?? {}).map((flag) => `--${flag}`);
  if (name === 'call' || name === 'policy') return callWords(app, earlier, typed);
  if (earlier.length > 0) return [];
  if (name === 'mode') return MODES;
  if (name === 'model') return readyModels(app);
  if (name === 'help') return [...SLASH_COMMANDS.keys()];
  if (name !== 'context' && name !== 'namespace') return [];
  const { names } = await listPlaces(app, name, AbortSignal.timeout(PATIENCE_MS));
  return names;
}

/** The whole lines that this one could become by finishing its last word. It never throws. */
export async function completeSlash(line: string, app: App): Promise<string[]> {
  if (!line.startsWith('/')) return [];
  const [first = '', ...words] = line.split(/\s+/);
  const typed = words.pop();
  if (typed === undefined) return SLASH_NAMES.filter((name) => name.startsWith(first.toLowerCase()));
  const candidates = await wordsAfter(app, first.slice(1).toLowerCase(), words, typed).catch(() => []);
  const before = line.slice(0, line.length - typed.length);
  const fitting = candidates.filter((word) => word.startsWith(typed));
  return fitting.map((word) => before + (/\s/.test(word) ? JSON.stringify(word) : word));
}
