// The page as a signed-in person has it: the top bar, the banners, and the view that the address names.
import { useEffect, useErrorBoundary, useLayoutEffect, useRef } from 'preact/hooks';
import type { ComponentChildren } from 'preact';
import { messageOf } from '@bowline/kit';
import type { Status } from '../../api/types.ts';
import { ChangesView } from '../changes/changes-view.tsx';
import { address } from '../data/address.ts';
import { connection, listen } from '../data/live.ts';
import { checkSession } from '../data/session.ts';
import { useStore } from '../data/store.ts';
import { useResource } from '../data/use-resource.ts';
import { IncidentView } from '../incident/incident-view.tsx';
import { NowView } from '../now/now-view.tsx';
import { ViewHead } from '../parts/layout.tsx';
import { Failure, Notice } from '../parts/notice.tsx';
import { clockOf } from '../parts/time.tsx';
import { QuestionView } from '../questions/question-view.tsx';
import { ConversationView } from '../record/conversation-view.tsx';
import { RecordView } from '../record/record-view.tsx';
import { TopBar } from './top-bar.tsx';

const STATUS_SECONDS = 30;

/** The server gives the page only for these paths. An ID needs no decoding, since it is letters, digits and dashes. */
function viewAt(pathname: string, status: Status | undefined): ComponentChildren {
  const [, view, id = ''] = pathname.split('/');
  if (view === 'incidents') return <IncidentView id={id} status={status} />;
  if (view === 'questions') return <QuestionView id={id} />;
  if (view === 'changes') return <ChangesView status={status} />;
  if (view === 'record') return id ? <ConversationView id={id} /> : <RecordView />;
  return <NowView status={status} />;
}

/** A view that cannot be drawn, as for a record that was edited by hand, leaves the rest of the page working. */
function Guarded({ children }: { children: ComponentChildren }) {
  const error: unknown = useErrorBoundary()[0];
  if (!error) return <>{children}</>;
  return (
    <div class="stack">
      <ViewHead title="This view cannot be shown" />
      <Failure message={messageOf(error)} />
    </div>
  );
}

function Banners({ status }: { status: Status | undefined }) {
  const link = useStore(connection);
  return (
    <div class="banners" role="alert">
      {link.state === 'lost' && (
        <Notice tone="warn">
          <strong>Lost the server.</strong> This is how things stood at {clockOf(link.lastHeard)} UTC. Trying again…
        </Notice>
      )}
      {status?.fault && <Notice tone="bad">{status.fault}</Notice>}
    </div>
  );
}

export function SignedIn() {
  const { pathname } = useStore(address);
  const { data: status } = useResource<Status>('/api/status', { everySeconds: STATUS_SECONDS });
  // A stream cannot say why it failed. It may be that the session has ended.
  useEffect(() => listen(() => void checkSession()), []);

  const main = useRef<HTMLElement>(null);
  const focusMain = (): void => main.current?.focus({ preventScroll: true });
  const shownPath = useRef(pathname);
  useLayoutEffect(() => {
    if (shownPath.current !== pathname) focusMain();
    shownPath.current = pathname;
  }, [pathname]);

  return (
    <>
      <button class="button skip" onClick={focusMain}>
        Skip to the content
      </button>
      <TopBar />
      <Banners status={status} />
      <main ref={main} tabIndex={-1}>
        <Guarded key={pathname}>{viewAt(pathname, status)}</Guarded>
      </main>
    </>
  );
}
