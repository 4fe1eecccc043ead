import { People, Records, reportOn } from '@bowline/agent';
import { EXIT_STATUS, indent, plural, table, UsageError, type FlagValues } from '@bowline/kit';
import type { Command, Invocation } from './command.ts';
import { brief, showConversation } from './log-conversation.ts';
import { FILTER_NAMES, showChanges, showSearch } from './log-search.ts';

const LISTED = 20;

async function overview(records: Records, id: string) {
  const row = { id, origin: '-', caller: '-', calls: 0, approved: 0, refused: 0, about: '' };
  const people = new People();
  for await (const entry of records.entries(id)) {
    people.follow(entry);
    if (entry.type === 'start') {
      row.origin = entry.origin;
      row.caller = people.caller();
    }
    if (entry.type === 'message') row.about ||= brief(entry.text, 60);
    if (entry.type === 'call') {
      // The second half of a call whose question waited is not another call.
      if (entry.question === undefined) row.calls++;
      row.about ||= brief(entry.tool, 60);
    }
    if (entry.type === 'decision' && entry.outcome === 'approved') row.approved++;
    if (entry.type === 'decision' && entry.outcome === 'refused') row.refused++;
  }
  return row;
}

async function verify(records: Records, ids: string[], print: (text: string) => void): Promise<number> {
  let status = 0;
  for (const id of ids) {
    const { entries, problems, notes } = await records.verify(id);
    if (problems.length > 0) status = EXIT_STATUS.failed;
    const verdict = problems.length > 0 ? 'ALTERED' : `ok, ${plural(entries, 'entry', 'entries')}`;
    const details = [...problems.slice(0, 20), ...notes].map((line) => indent(line));
    print([`${id}  ${verdict}`, ...details].join('\n'));
  }
  return status;
}

async function listConversations(records: Records, ids: string[], { flags, print }: Invocation): Promise<void> {
  const listed = flags.all ? ids : ids.slice(0, LISTED);
  const rows = [];
  for (const id of listed) rows.push(await overview(records, id));
  if (flags.json) return print(JSON.stringify(rows, null, 2));
  print(table(rows, ['id', 'origin', 'caller', 'calls', 'approved', 'refused', 'about']));
  if (ids.length > rows.length) print(`${ids.length - rows.length} older ones are left out. --all lists them.`);
}

/** --verify and --report are about whole records, so a flag that narrows them would have to be ignored. */
function refuseClashes(flags: FlagValues): void {
  const whole = ['report', 'verify'].find((name) => flags[name]);
  if (!whole) return;
  const others = ['changes', ...FILTER_NAMES, ...(flags.report ? ['verify', 'json'] : [])];
  const clash = others.find((name) => flags[name] !== undefined);
  if (clash) throw new UsageError(`--${whole} cannot go with --${clash}.`);
}

export const command: Command = {
  arity: [0, 1],
  async run(invocation) {
    const { args, flags, print } = invocation;
    refuseClashes(flags);
    const [part] = args;
    const records = new Records();
    const id = part === undefined ? undefined : await records.find(part);
    if (flags.changes) return showChanges(records, id, invocation);
    if (FILTER_NAMES.some((name) => flags[name] !== undefined)) return showSearch(records, id, invocation);
    if (flags.report) {
      if (id === undefined) throw new UsageError('--report needs a conversation’s ID. "bowline log" lists them.');
      return print(await reportOn(records, id));
    }

    const ids = id === undefined ? await records.list() : [id];
    if (ids.length === 0) return print(flags.json ? '[]' : 'There are no conversations yet.');
    if (flags.verify) return verify(records, ids, print);
    if (id === undefined) return listConversations(records, ids, invocation);
    return showConversation(records, id, invocation);
  },
};
