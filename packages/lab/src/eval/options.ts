import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { repositoryPath } from '../paths.ts';
import { type Case, CASES, PARTS, partOf } from './cases.ts';
import { type Toolset, TOOLSETS } from './toolsets.ts';

export const USAGE = `Usage: npm run eval -- [OPTION...] [CASE...]

  --tools NAME   ${Object.keys(TOOLSETS).join(', ')}. Repeat it to compare. Default: bowline
  --only PART    tuning or held-out
  --first N      Only the first N cases of each part
  --local        Use the lab's model, even if another is configured
  --out FOLDER   Where the results go, and where a run resumes from. Default: eval-results
  --list         List the cases, and run nothing`;

export interface Options {
  cases: Case[];
  toolsets: Toolset[];
  folder: string;
  isLocal: boolean;
  onlyLists: boolean;
  wantsHelp: boolean;
}

function requireKnown(what: string, given: readonly string[], known: readonly string[]): void {
  const unknown = given.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`There is no ${what} "${unknown}".`);
}

/** Throws if the command line is wrong. */
export function parseOptions(args: string[]): Options {
  const { values, positionals: names } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      tools: { type: 'string', multiple: true, default: ['bowline'] },
      only: { type: 'string' },
      first: { type: 'string' },
      local: { type: 'boolean', default: false },
      out: { type: 'string', default: repositoryPath('eval-results') },
      list: { type: 'boolean', default: false },
      help: { type: 'boolean', default: false },
    },
  });
  const parts = values.only === undefined ? PARTS : [values.only];
  requireKnown('toolset', values.tools, Object.keys(TOOLSETS));
  requireKnown('part', parts, PARTS);
  requireKnown(
    'case',
    names,
    CASES.map(({ name }) => name),
  );
  if (values.first !== undefined && !/^[1-9]\d*$/.test(values.first)) throw new Error('--first takes a number from 1.');

  const named = CASES.filter(({ name }) => names.length === 0 || names.includes(name));
  const cases = parts.flatMap((part) => {
    const ofPart = named.filter(({ name }) => partOf(name) === part);
    return ofPart.slice(0, Number(values.first ?? Infinity));
  });
  if (cases.length === 0) throw new Error(`None of those cases is in the part "${values.only}".`);
  return {
    cases,
    toolsets: [...new Set(values.tools)] as Toolset[],
    folder: resolve(values.out),
    isLocal: values.local,
    onlyLists: values.list,
    wantsHelp: values.help,
  };
}
