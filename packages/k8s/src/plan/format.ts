import { byteLength, fairShares, fitLines, listSome, oneLine, plural, shorten, type Redactor } from '@bowline/kit';
import type { Identity } from '../clusters/identity.ts';
import { knowingSecretsAmong, showable } from '../masking/show.ts';
import { changeLines, prefixLines } from '../objects/change-lines.ts';
import { contentOf } from '../objects/content.ts';
import { isLastApplied } from '../objects/changes.ts';
import { formatYaml } from '../yaml/format.ts';
import type { Plan, PlannedStep } from './plan.ts';
import { titleOfSubject, verbOf } from './step.ts';

/** For the first lines, the last ones, and the notes on what was left out. */
const FRAME_BYTES = 700;
const LEAST_BYTES_AN_OBJECT = 200;
const TITLES_A_LINE = 4;
const UNDO_IN_MEMORY = 'the undo holds secret values, so it stays in memory only, and ends with this process';

export const contextLine = ({ context, server }: Pick<Identity, 'context' | 'server'>): string =>
  `context: ${oneLine(context)}  server: ${server}`;

function diffLines(step: PlannedStep, redactor: Redactor): string[] {
  const { before, after, changes } = step;
  if (before && after) {
    const shown = changes.filter((change) => !isLastApplied(change));
    const lines = changeLines(shown, before, after, redactor);
    return shown.length === 0 && changes.length > 0 ? ["  only kubectl's last-applied annotation"] : lines;
  }
  const object = before ?? after;
  return object ? prefixLines(before ? '- ' : '+ ', formatYaml(showable(contentOf(object), redactor))) : [];
}

function warningsOf({ steps, warnings, sequel }: Plan): string[] {
  const titles = new Map<string, string[]>();
  const note = (warning: string, { intent }: PlannedStep): void => {
    if (!titles.has(warning)) titles.set(warning, []);
    titles.get(warning)?.push(titleOfSubject(intent.subject));
  };
  // The gravest first, since a result may have no room for all.
  for (const step of steps) if (step.undo.irreversible) note(`cannot be undone: ${step.undo.irreversible}`, step);
  for (const step of steps) if (step.obstacle) note(`cannot be undone from here: ${step.obstacle}`, step);
  for (const step of steps) for (const warning of step.warnings) note(warning, step);
  for (const step of steps) if (step.undo.isSecret) note(UNDO_IN_MEMORY, step);
  for (const step of steps) if (step.unchecked) note(`not fully checked: ${step.unchecked}`, step);
  const ofSteps = [...titles].flatMap(([warning, all]) =>
    Array.from(
      { length: Math.ceil(all.length / TITLES_A_LINE) },
      (_, line) => `${all.slice(line * TITLES_A_LINE, (line + 1) * TITLES_A_LINE).join(', ')}: ${warning}`,
    ),
  );
  const ofSequel = sequel?.irreversible ? [`${sequel.irreversible} cannot be undone`] : [];
  return [...ofSequel, ...warnings, ...ofSteps].map((warning) => `! ${oneLine(warning)}`);
}

function undoLine({ steps, sequel }: Plan): string {
  const writes = steps.filter((step) => verbOf(step) !== 'leave');
  const reversible = writes.filter(({ undo, obstacle }) => !undo.irreversible && !obstacle);
  if (writes.length === 0 && !sequel?.irreversible) return 'Nothing would change.';
  if (reversible.length === writes.length && !sequel?.irreversible) return 'This can be undone.';
  return reversible.length === 0 ? 'This cannot be undone.' : 'Part of this cannot be undone.';
}

function fit(lines: readonly string[], maxBytes: number, noun = 'line'): string[] {
  if (byteLength(lines.join('\n')) < maxBytes) return [...lines];
  const shown = fitLines(
    lines.map((line) => shorten(line, 400)),
    maxBytes - 40,
  );
  return shown.length < lines.length ? [...shown, `  [${plural(lines.length - shown.length, `more ${noun}`)}]`] : shown;
}

function fitBlocks(blocks: readonly string[][], maxBytes: number): string[] {
  const sizeOf = (lines: readonly string[]): number => byteLength(lines.join('\n')) + 2;
  if (blocks.reduce((sum, block) => sum + sizeOf(block), 0) <= maxBytes) return blocks.flat();
  const shown = blocks.slice(0, Math.floor(maxBytes / LEAST_BYTES_AN_OBJECT));
  const shares = fairShares(shown.map(sizeOf), maxBytes);
  const objects = shown.length < blocks.length ? `, as are ${plural(blocks.length - shown.length, 'more object')}` : '';
  return [
    ...shown.flatMap((block, index) => fit(block, shares[index] ?? 0)),
    `[Lines are left out${objects}. Plan fewer objects to see them. The question before the write shows all.]`,
  ];
}

/** Whole for a person; with `maxBytes`, the diffs give way before the warnings and the ID. */
export function formatPlan(plan: Plan, redactor: Redactor, maxBytes = Infinity): string {
  const { steps, sequel } = plan;
  const left = steps.filter((step) => verbOf(step) === 'leave').map(({ intent }) => titleOfSubject(intent.subject));
  const knowing = knowingSecretsAmong(
    steps.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()),
    redactor,
  );
  const blocks = [
    ...steps
      .filter((step) => verbOf(step) !== 'leave')
      .map((step) => ['', `${verbOf(step)} ${titleOfSubject(step.intent.subject)}`, ...diffLines(step, knowing)]),
    ...(sequel ? [['', ...sequel.lines]] : []),
    ...(left.length > 0 ? [['', `unchanged: ${listSome(left)}`]] : []),
  ];
  const heading = [contextLine(plan.identity), oneLine(plan.summary)];
  const room = maxBytes - FRAME_BYTES - byteLength(heading.join('\n'));
  const warnings = fit(warningsOf(plan), room / 2, 'warning');
  const diffs = fitBlocks(blocks, room - byteLength(warnings.join('\n')));
  return [...heading, ...diffs, '', ...warnings, undoLine(plan), `plan: ${plan.id}`].join('\n');
}
