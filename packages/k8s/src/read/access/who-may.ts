import { byteLength, columns, fitLines, groupBy, listSome, oneLine, plural } from '@bowline/kit';
import type { Binding } from '../../objects/kinds.ts';
import { bindingTitleOf, formatSubject, roleTitleOf, subjectsOf } from '../../relations/grants.ts';

/** For the line that counts the rows that were left out. */
const SPARE_BYTES = 100;

const COMPONENT = /^user system:|^service account kube-system\//;
const MOST_COMPONENTS = 40;

/** Kubernetes' own controllers share one line, since they are many and seldom what is asked about. */
const isComponent = ({ who, binding }: { who: string; binding: Binding }): boolean =>
  COMPONENT.test(who) && binding.metadata.name.startsWith('system:');

export interface Holders {
  action: string;
  bindings: readonly Binding[];
  unread: readonly string[];
}

/** One row a subject, and then `footer`, all within `maxBytes`. */
export function formatWhoMay(
  { action, bindings, unread }: Holders,
  footer: readonly string[],
  maxBytes: number,
): string {
  const pairs = bindings.flatMap((binding) =>
    subjectsOf(binding).map((bound) => ({ who: formatSubject(bound), binding })),
  );
  const bySubject = [...groupBy(pairs, ({ who }) => who)];
  const components = bySubject.filter(([, own]) => own.every(isComponent)).map(([who]) => who.replace(COMPONENT, ''));
  const others = bySubject.filter(([, own]) => !own.every(isComponent));
  const rows = others.map(([who, own]) => {
    const through = own.map(({ binding }) => `${bindingTitleOf(binding)} (${roleTitleOf(binding)})`);
    return [oneLine(who), oneLine(listSome(through, 3))];
  });

  const subjects = plural(bySubject.length, 'subject');
  const heading =
    unread.length > 0
      ? `Partly known: ${subjects} may ${action}, but ${listSome(unread, 3)} could not be read.`
      : `${subjects} may ${action}.`;
  const table = rows.length > 0 ? columns([['SUBJECT', 'THROUGH'], ...rows]) : [];
  const ownLine = oneLine(`Kubernetes' own components: ${listSome(components, MOST_COMPONENTS)}.`);
  const ending = components.length > 0 ? [ownLine, ...footer] : footer;
  const shown = fitLines(table, maxBytes - byteLength([heading, ...ending].join('\n')) - SPARE_BYTES);
  const leftOut = table.length - shown.length;
  const more = leftOut > 0 ? [`and ${leftOut} more. Ask about one subject to check it.`] : [];
  return [heading, ...shown, ...more, ...ending].join('\n');
}
