// One entry of a record, as a moment on a timeline.
import type { ComponentChildren } from 'preact';
import type { RecordEntry } from '../../api/types.ts';
import type { Moment } from '../changes/timeline.tsx';
import { Disclosure, Facts } from '../parts/layout.tsx';
import { PlainText, Preview } from '../parts/lines.tsx';
import type { Tone } from '../parts/notice.tsx';
import { personOf } from '../parts/words.ts';

interface Shown {
  head: string;
  facts?: ComponentChildren[];
  body?: ComponentChildren;
  tone?: Tone;
}

const MOST_OPEN_CHARACTERS = 300;
const SPEAKERS = { user: 'The user wrote', assistant: 'The model wrote', note: 'A note', reminder: 'A reminder' };

function folded(title: string, text: string): ComponentChildren {
  if (text.trim() === '') return null;
  const lines = <PlainText text={text} />;
  return text.length > MOST_OPEN_CHARACTERS ? <Disclosure title={title}>{lines}</Disclosure> : lines;
}

function showDecision(entry: Extract<RecordEntry, { type: 'decision' }>): Shown {
  const { tool, outcome, by, approver, route, reason, preview } = entry;
  const decider = { user: ` by ${personOf(approver)}`, policy: ' by policy', nobody: '', host: '' }[by];
  return {
    head: `${tool}: ${outcome}${outcome === 'waiting' ? ' for a yes' : decider}`,
    facts: [route && `through the ${route}`, reason],
    body: preview && <Preview text={preview} />,
    tone: outcome === 'approved' ? 'good' : 'plain',
  };
}

function showResult(entry: Extract<RecordEntry, { type: 'result' }>): Shown {
  const { tool, text, failure, question, ms, change, userReason } = entry;
  const facts = [`${ms} ms`, change && `change ${change}`, userReason && `“${userReason}”`];
  const body = folded('The answer', text);
  if (question) return { head: `${tool} said that it waits`, facts, body };
  if (failure === 'refused') return { head: `${tool} was refused`, facts, body };
  return failure ? { head: `${tool} failed`, facts, body, tone: 'bad' } : { head: `${tool} answered`, facts, body };
}

function show(entry: RecordEntry): Shown {
  switch (entry.type) {
    case 'start':
    case 'resume':
      return {
        head: `${entry.type === 'start' ? 'Started' : 'Resumed'} through ${entry.origin}`,
        facts: [
          `as the account ${entry.user}`,
          `mode ${entry.mode}`,
          entry.model,
          entry.guard === 'off' && 'guard off',
        ],
      };
    case 'message':
      return { head: SPEAKERS[entry.role], body: folded('The text', entry.text) };
    case 'call':
      if (entry.question) return { head: `${entry.tool} went on, its question having ended` };
      return {
        head: `${personOf(entry.caller)} called ${entry.tool}`,
        body: folded('The arguments', JSON.stringify(entry.arguments ?? {})),
        tone: 'info',
      };
    case 'decision':
      return showDecision(entry);
    case 'result':
      return showResult(entry);
    case 'mode':
      return { head: `The mode became ${entry.mode}` };
    case 'summary':
      return { head: 'The conversation was summarised', body: folded('The summary', entry.text) };
    default:
      return { head: 'An entry of an unknown kind', body: folded('The entry', JSON.stringify(entry)) };
  }
}

export function entryMoment(entry: RecordEntry, index: number): Moment {
  const { head, facts = [], body, tone = 'plain' } = show(entry);
  const content = (
    <>
      <div>
        <strong>{head}</strong>
        <Facts facts={facts} />
      </div>
      {body}
    </>
  );
  return { key: String(index), at: entry.time, tone, content };
}
