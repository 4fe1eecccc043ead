// Buttons that only open a question. Nothing changes until an approver has seen its diff and said yes.
import type { ComponentChildren } from 'preact';
import type { Asked, AskForUndo } from '../../api/types.ts';
import { navigate } from '../data/address.ts';
import { path, request } from '../data/request.ts';
import { usePerson } from '../data/session.ts';
import { ActionButton } from '../parts/controls.tsx';
import type { IconName } from '../parts/icon.tsx';

interface Props {
  url: string;
  body: object;
  icon?: IconName;
  /** By default the page goes to the question. */
  onAsked?: () => void;
  children: ComponentChildren;
}

export function AskButton({ url, body, onAsked, ...button }: Props) {
  if (usePerson().role === 'viewer') return null;
  async function ask(): Promise<void> {
    const { question } = await request<Asked>('POST', url, body);
    if (onAsked) onAsked();
    else navigate(path`/questions/${question.id}`);
  }
  return <ActionButton {...button} work={ask} />;
}

export function UndoButton(body: AskForUndo) {
  return (
    <AskButton url="/api/changes/undo" body={body} icon="undo">
      Undo…
    </AskButton>
  );
}
