// Badges and notices. A tone has a colour and an icon, and never stands in for words.
import type { ComponentChildren } from 'preact';
import type { Severity } from '../../api/types.ts';
import { Icon, type IconName } from './icon.tsx';

export type Tone = 'bad' | 'warn' | 'good' | 'busy' | 'info' | 'plain';

/** How a state is shown. */
export interface Look {
  tone: Tone;
  label: string;
  icon?: IconName;
}

const ICONS: Record<Tone, IconName> = {
  bad: 'alert',
  warn: 'alert',
  good: 'check',
  busy: 'busy',
  info: 'info',
  plain: 'info',
};

export const SEVERITY_LOOKS: Record<Severity, Look> = {
  critical: { tone: 'bad', label: 'Critical' },
  error: { tone: 'bad', label: 'Error' },
  warning: { tone: 'warn', label: 'Warning' },
};

export function Badge({ tone, label, icon }: Look) {
  const shown = icon ?? (tone === 'busy' ? 'busy' : undefined);
  return (
    <span class={`badge tone-${tone}`}>
      {shown && <Icon name={shown} />}
      {label}
    </span>
  );
}

interface NoticeProps {
  tone: Tone;
  icon?: IconName | undefined;
  children: ComponentChildren;
}

export function Notice({ tone, icon, children }: NoticeProps) {
  return (
    <div class={`notice tone-${tone}`}>
      <Icon name={icon ?? ICONS[tone]} />
      <div>{children}</div>
    </div>
  );
}

/** What went wrong with something that a person just did. A screen reader says it at once. */
export function Failure({ message }: { message: string | undefined }) {
  if (message === undefined) return null;
  return (
    <div role="alert">
      <Notice tone="bad">{message}</Notice>
    </div>
  );
}
