import { Records, type RecordEntry } from '@bowline/agent';
import { EXIT_STATUS, indent, oneLine, plural, shorten, table } from '@bowline/kit';
import type { Command } from './command.ts';

const LISTED = 20;
const brief = (text: string, bytes = 160): string => shorten(oneLine(text), bytes);

async function overview(records: Records, id: string) {
  const row = { id, origin: '-', calls: 0, approved: 0, refused: 0, about: '' };
  for await (const entry of records.entries(id)) {
    if (entry.type === 'start') row.origin = entry.origin;
    else if (entry.type === 'message') row.about ||= brief(entry.text, 60);
    else if (entry.type === 'call') [row.calls, row.about] = [row.calls + 1, row.about || brief(entry.tool, 60)];
    else if (entry.type === 'decision' && (entry.outcome === 'approved' || entry.outcome === 'refused'))
      row[entry.outcome]++;
  }
  return row;
}

function describe(entry: RecordEntry, user: string): string | undefined {
  switch (entry.type) {
    case 'start':
    case 'resume': {
      const facts = [`${entry.origin} by ${entry.user} in ${entry.cwd}`, `mode ${entry.mode}`, entry.model];
      return `${entry.type}  ${[...facts, entry.guard === 'off' && '--no-guard'].filter(Boolean).join(', ')}`;
    }
    case 'message':
      return entry.text.trim() ? `${entry.role}  ${brief(entry.text, 400)}` : undefined;
    case 'call':
      return `call  ${entry.tool} ${brief(JSON.stringify(entry.arguments ?? {}), 300)}`;
    case 'decision': {
      const who = { user: ` by ${user}`, policy: ' by policy', nobody: ' with nobody to answer', host: '' }[entry.by];
      const shown = entry.preview ? `\n${indent(entry.preview, '            | ')}` : '';
      return `  ${entry.tool} ${entry.outcome}${who} (${entry.rule})${shown}`;
    }
    case 'result': {
      // A write's last line names its change.
      const lines = entry.text.trim().split('\n');
      const ends =
        lines.length > 1 ? `${brief(lines[0] ?? '', 100)} … ${brief(lines.at(-1) ?? '', 60)}` : brief(entry.text);
      return `  ${entry.tool} ${entry.failure ?? 'ok'} after ${entry.ms} ms: ${ends}`;
    }
    case 'mode':
      return `mode  ${entry.mode}`;
    case 'summary':
      return `summary  ${brief(entry.text)}`;
  }
}

async function verify(records: Records, ids: string[], print: (text: string) => void): Promise<number> {
  let status = 0;
  for (const id of ids) {
    const { entries, problems, notes } = await records.verify(id);
    if (problems.length > 0) status = EXIT_STATUS.failed;
    const verdict = problems.length > 0 ? 'ALTERED' : `ok, ${plural(entries, 'entry', 'entries')}`;
    print([`${id}  ${verdict}`, ...[...problems.slice(0, 20), ...notes].map((line) => indent(line))].join('\n'));
  }
  return status;
}

export const command: Command = {
  arity: [0, 1],
  flags: { verify: { type: 'boolean' }, all: { type: 'boolean' }, json: { type: 'boolean' } },
  async run({ args: [part], flags, print }) {
    const records = new Records();
    const ids = part === undefined ? await records.list() : [await records.find(part)];
    const [first] = ids;
    if (first === undefined) return print(flags.json ? '[]' : 'There are no conversations yet.');
    if (flags.verify) return verify(records, ids, print);

    if (part === undefined) {
      const rows = [];
      for (const id of flags.all ? ids : ids.slice(0, LISTED)) rows.push(await overview(records, id));
      if (flags.json) return print(JSON.stringify(rows, null, 2));
      print(table(rows, ['id', 'origin', 'calls', 'approved', 'refused', 'about']));
      if (ids.length > rows.length) print(`${ids.length - rows.length} older ones are left out. --all lists them.`);
      return;
    }
    if (!flags.json) print(`${records.pathOf(first)} (times in UTC)`);
    let user = 'the user';
    for await (const entry of records.entries(first)) {
      if ('user' in entry) user = entry.user;
      const line = flags.json ? JSON.stringify(entry) : describe(entry, user);
      if (line) print(flags.json ? line : `${entry.time.slice(11, 19)}  ${line}`);
    }
  },
};
