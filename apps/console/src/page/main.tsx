import { render } from 'preact';
import { followAddress } from './data/address.ts';
import { checkSession, followSession, session } from './data/session.ts';
import { useStore } from './data/store.ts';
import { SignedIn } from './frame/signed-in.tsx';
import { SignIn } from './frame/sign-in.tsx';
import { ActionButton } from './parts/controls.tsx';
import { Empty } from './parts/states.tsx';

function Page() {
  const { person, methods, problem } = useStore(session);
  if (person) return <SignedIn key={person.name} />;
  if (methods) return <SignIn methods={methods} problem={problem} />;
  if (!problem) return null;
  return (
    <main class="sign-in">
      <Empty icon="alert" tone="bad" title="Bowline cannot be reached">
        <p>{problem}</p>
        <ActionButton work={checkSession}>Try again</ActionButton>
      </Empty>
    </main>
  );
}

followAddress();
followSession();
render(<Page />, document.body);
